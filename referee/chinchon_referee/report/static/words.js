// A position in words. `scene` is { match, frame, view }, and `view` a seat or null for all hands.
"use strict";

const SETTINGS = JSON.parse(document.getElementById("settings").textContent);

const Words = (() => {
  const cardName = (card) => SETTINGS.names[document.documentElement.dataset.dress][card];
  const chip = (card) => Cards.chip(card, cardName(card));
  const badge = (seat) => html("span", { class: `badge seat${seat}`, title: `Seat ${seat}` }, String(seat));
  const who = ({ match }, seat) => html("b", { class: "name" }, match.seats[seat].name);
  const sees = ({ view }, seat) => view === null || view === seat;
  const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);
  const listed = (items) => items.map((item, n) => [n && (n + 1 < items.length ? ", " : " and ") || "", item]);
  const winners = ({ seats }) => seats.flatMap((seat, number) => (seat.place === 1 ? [number] : []));

  function draw(scene, { seat, source, drawn }) {
    if (source === "pile") return ["takes ", chip(drawn), " from the pile"];
    return sees(scene, seat) ? ["draws ", chip(drawn), " from the stock"] : "draws from the stock";
  }

  function ending(scene, { kind, seat, card }) {
    if (kind === "discard") return ["discards ", chip(card)];
    if (kind === "close") return sees(scene, seat) ? ["closes with ", chip(card)] : "closes";
    return `forfeits (${scene.match.seats[seat].fault.kind})`;
  }

  function showdown(scene, { reason, closer, hands, out, reentered, totals }, inFull) {
    const about = (seats, one, several) => seats.length && [listed(seats.map((seat) => who(scene, seat))), seats.length > 1 ? several : one];
    const layers = hands.filter((hand) => inFull && hand.laid_off.length);
    const opening =
      closer === null
        ? "Nobody has closed by the turn limit, so every hand is scored"
        : [who(scene, closer), reason === "chinchon" ? " shows a chinchón" : ` closes for ${signed(hands[0].points)}`];
    const sentences = [
      opening,
      ...layers.map((hand) => [who(scene, hand.seat), " lays off ", hand.laid_off.map(chip)]),
      about(reentered, ` re-enters at ${totals[reentered[0]]}`, ` re-enter at ${totals[reentered[0]]}`),
      about(out, " is out", " are out"),
    ];
    return sentences.filter(Boolean).map((sentence) => [sentence, ". "]);
  }

  function result(scene) {
    const first = winners(scene.match);
    const how = { chinchon: " with a chinchón", round_limit: " on the lowest total at the round limit" };
    if (!first.length) return "Nobody wins: every seat has forfeited.";
    const verb = first.length > 1 ? " tie" : " wins";
    return [listed(first.map((seat) => who(scene, seat))), verb, how[scene.match.reason], "."];
  }

  /** Unless `inFull`, it is kept to about a line, so that the controls under it stay still. */
  function telling(scene, inFull = false) {
    const { frame } = scene;
    if (frame.kind === "deal") return [who(scene, frame.dealer), " deals, and turns up ", chip(frame.pile[0]), "."];
    if (frame.kind === "showdown") return showdown(scene, frame.showdown, inFull);
    if (frame.kind === "result") return result(scene);
    const action = frame.kind === "draw" ? draw(scene, frame) : ending(scene, frame);
    return [who(scene, frame.seat), " ", action, ".", frame.reshuffled ? " The pile is shuffled into a new stock." : ""];
  }

  /** A line of the list of moves: a turn, as far as it has got. */
  function move(scene, frame) {
    const { seat, source, drawn, kind, card } = frame;
    const hidden = () => html("span", { class: "chip hidden", role: "img", "aria-label": "a hidden card" });
    const verb = { discard: "discards", close: "closes", forfeit: "forfeits" }[kind];
    return [
      badge(seat),
      who(scene, seat),
      html("span", { class: "verb" }, source),
      html("span", {}, source && (source === "pile" || sees(scene, seat) ? chip(drawn) : hidden())),
      html("span", { class: `verb ${kind}` }, verb),
      html("span", {}, verb && card && (kind !== "close" || sees(scene, seat) ? chip(card) : hidden())),
    ];
  }

  /** What was sent and answered holds the seat's cards, so another seat's view leaves it out. */
  function fault(scene, seat) {
    const { kind, rule, advice, request, reply, exit_status, log } = scene.match.seats[seat].fault;
    const tag = html("span", { class: "tag fault" }, kind);
    if (!sees(scene, seat)) return html("p", {}, tag, " ", who(scene, seat), " forfeits. Show all hands to see why.");
    const exchange = Object.entries({ Sent: request, Got: reply, "Exit status": exit_status, Log: log })
      .filter(([, text]) => text !== undefined)
      .map(([label, text]) => [html("dt", {}, label), html("dd", {}, html("pre", {}, text))]);
    return [
      html("p", {}, tag, " ", who(scene, seat), ` forfeits: ${rule}`),
      advice && html("p", { class: "advice" }, html("b", {}, "Likely fix. "), advice.split("`").map((text, n) => (n % 2 ? html("code", {}, text) : text))),
      html("dl", { class: "exchange" }, exchange),
    ];
  }

  return { cardName, badge, who, sees, signed, winners, telling, move, fault };
})();
