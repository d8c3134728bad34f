// Draws the card table for one scene.
"use strict";

const Table = (() => {
  const HAND_SIZE = 7;
  const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th"];
  const face = (card) => Cards.face(card, Words.cardName(card), card === SETTINGS.wild);

  /** `groups` are { kind, cards, owners }, and a null card is face down. */
  function spread(groups, place) {
    const seen = {};
    const slots = groups.flatMap(({ kind, cards, owners }) =>
      cards.map((card, index) => {
        const last = index + 1 === cards.length ? " last" : "";
        const key = `${place}:${card}:${(seen[card] = (seen[card] ?? 0) + 1)}`;
        const picture = card ? face(card) : Cards.back();
        picture.dataset.key = key;
        const owner = owners?.[index] ?? null;
        return html("span", { class: `slot ${kind}${last}` }, picture, owner !== null && Words.badge(owner));
      }),
    );
    return html("div", { class: "hand" }, slots);
  }

  const arranged = ({ melds, loose }) => [
    ...melds.map((cards) => ({ kind: "meld", cards })),
    { kind: "loose", cards: loose },
  ];

  function hand(scene, seat, shown) {
    const { frame } = scene;
    if (shown) return spread([...arranged(shown), { kind: "laid-off", cards: shown.laid_off }], seat);
    const open = Words.sees(scene, seat);
    const known = frame.known[seat];
    const groups = open
      ? arranged(frame.hands[seat])
      : [{ kind: "unseen", cards: Array(HAND_SIZE - known.length).fill(null) }, { kind: "known", cards: known }];
    const drawing = frame.kind === "draw" && frame.seat === seat;
    if (drawing) groups.push({ kind: "drawn", cards: [open || frame.source === "pile" ? frame.drawn : null] });
    const cards = spread(groups, seat);
    if (!drawing) cards.append(html("span", { class: "slot last" })); // So that a draw moves nothing else.
    return cards;
  }

  function remarks(scene, seat, shown) {
    const { frame } = scene;
    const tag = (kind, text) => html("span", { class: `mark ${kind}` }, text);
    if (!shown) {
      const held = frame.hands[seat];
      return held && Words.sees(scene, seat) && tag("loose-points", `${held.points} loose`);
    }
    const { closer, reason, out, reentered } = frame.showdown;
    return [
      closer === seat && tag("good", reason === "chinchon" ? "chinchón" : "closed"),
      reentered.includes(seat) && tag("bad", "re-enters"),
      out.includes(seat) && tag("bad", "out"),
      tag("points", Words.signed(shown.points)),
    ];
  }

  function seatBox(scene, seat) {
    const { frame, match } = scene;
    const shown = frame.showdown?.hands.find((one) => one.seat === seat);
    const won = frame.kind === "result" && Words.winners(match).includes(seat);
    const empty = !frame.hands[seat];
    const absence = { out: "Out", forfeit: `Forfeited: ${match.seats[seat].fault?.kind}` }[frame.gone[seat]];
    const classes = ["seat", (frame.seat === seat || won) && "active", empty && "empty"].filter(Boolean);
    return html(
      "section",
      { class: classes.join(" "), style: `grid-area:s${seat}`, "data-seat": seat },
      html(
        "header",
        {},
        Words.badge(seat),
        Words.who(scene, seat),
        frame.dealer === seat && html("span", { class: "dealer", title: "Dealer" }, "D"),
        html("span", { class: "marks" }, remarks(scene, seat, shown)),
        html("span", { class: "total", title: "Total" }, frame.totals[seat]),
      ),
      empty ? html("div", { class: "hand" }, absence ?? "Not dealt") : hand(scene, seat, shown),
    );
  }

  function stack(id, label, count, cards) {
    const caption = html("figcaption", {}, label, " ", html("b", {}, count));
    return html("figure", { id }, html("div", { class: "stack" }, cards), caption);
  }

  function centre(scene) {
    const { frame, match } = scene;
    if (frame.kind === "result") {
      const order = match.seats.map((seat, number) => ({ ...seat, number })).sort((a, b) => a.place - b.place);
      const line = ({ place, number, total, fault }) =>
        html("li", {}, html("i", {}, PLACES[place - 1]), Words.badge(number), Words.who(scene, number), html("span", {}, fault ? "forfeit" : total));
      return html("ol", { id: "result" }, order.map(line));
    }
    if (frame.showdown?.table.length) {
      const groups = frame.showdown.table.map((meld) => ({
        kind: "meld",
        cards: meld.map(([card]) => card),
        owners: meld.map(([, seat]) => (seat === frame.showdown.closer ? null : seat)),
      }));
      return html("figure", { id: "lay-offs" }, spread(groups, "table"), html("figcaption", {}, "The closer's melds, with lay-offs"));
    }
    const { closed, pile, stock } = frame;
    const faceDown = closed && (Words.sees(scene, closed.seat) ? face(closed.card) : Cards.back());
    return [
      stack("stock", "Stock", stock, Array.from({ length: Math.min(stock, 3) }, Cards.back)),
      stack("pile", "Pile", pile.length, pile.slice(-3).map(face)),
      closed && stack("closing", "Face down", "", faceDown),
    ];
  }

  /** Where the card that has just moved came from, and where it is now. */
  function journey(scene) {
    const { kind, seat, source, card } = scene.frame;
    const box = `[data-seat="${seat}"]`;
    if (kind === "draw") return [`#${source} .stack`, `${box} .drawn .card`];
    if (!card) return [];
    const from = Words.sees(scene, seat) ? `${box} [data-card="${card}"]` : `${box} .drawn .card`;
    return [from, `#${kind === "close" ? "closing" : "pile"} .card:last-child`];
  }

  function slide(card, from, duration) {
    if (!card || !from) return;
    const to = card.getBoundingClientRect();
    const [x, y] = [from.x - to.x, from.y - to.y];
    if (x || y) card.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { duration, easing: "ease-out" });
  }

  /** With a `duration`, the felt holds the scene before this one, and cards slide on from it. */
  function draw(felt, scene, duration) {
    const keyed = () => [...felt.querySelectorAll("[data-key]")];
    const [from, to] = duration ? journey(scene) : [];
    const origin = from && felt.querySelector(from)?.getBoundingClientRect();
    const before = new Map(duration ? keyed().map((card) => [card.dataset.key, card.getBoundingClientRect()]) : []);
    felt.dataset.seats = scene.match.seats.length;
    felt.replaceChildren(
      ...scene.match.seats.map((_, seat) => seatBox(scene, seat)),
      html("div", { class: "centre" }, centre(scene)),
    );
    for (const card of keyed()) slide(card, before.get(card.dataset.key), duration);
    if (to) slide(felt.querySelector(to), origin, duration);
  }

  return { draw };
})();
