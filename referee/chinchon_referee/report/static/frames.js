// Unpacks a recording (see recording.py) into the positions that the viewer steps through.
// It only moves cards where the recording says: melds, points and totals are the engine's.
"use strict";

const Frames = (() => {
  const cardsOf = (text) => text.match(/../g) ?? [];

  function handOf([text, points]) {
    const groups = text.split(" ").map(cardsOf);
    return { melds: groups.slice(0, -1), loose: groups.at(-1), points };
  }

  /** Each frame is whole: `kind` and its details say what has just happened. */
  function of(match) {
    const frames = [];
    const dealtIn = match.rounds[0]?.hands ?? [];
    let now = {
      round: 0,
      totals: match.seats.map(() => 0),
      hands: match.seats.map(() => null),
      known: match.seats.map(() => []),
      gone: match.seats.map((seat, number) => (seat.fault && !dealtIn[number] ? "forfeit" : null)),
      pile: [],
      stock: 0,
    };
    const add = (changes, details) => {
      now = { ...now, ...changes };
      const previous = frames.at(-1);
      frames.push({ ...now, ...details, step: previous?.round === now.round ? previous.step + 1 : 0 });
    };
    const put = (field, seat, value) => ({ [field]: now[field].map((old, n) => (n === seat ? value : old)) });

    function addTurn([seat, source, drawn, action, card, hand, known, stock, reshuffled], index) {
      const details = { seat, source, drawn, card, turn: index + 1 };
      if (source) {
        const left = source === "pile" ? { pile: now.pile.slice(0, -1) } : { stock: now.stock - 1 };
        add(left, { kind: "draw", ...details });
      }
      const changes = { stock, ...put("known", seat, cardsOf(known)) };
      if (hand) Object.assign(changes, put("hands", seat, handOf(hand)));
      if (action === "forfeit") Object.assign(changes, put("hands", seat, null), put("gone", seat, action));
      if (action === "close") changes.closed = { seat, card };
      else if (card) changes.pile = reshuffled ? [card] : [...now.pile, card];
      add(changes, { kind: action, ...details, reshuffled });
    }

    match.rounds.forEach(({ dealer, totals, hands, top, stock, turns, showdown }, index) => {
      const fresh = { round: index + 1, dealer, totals, pile: [top], stock, closed: null, showdown: null };
      const known = hands.map(() => []);
      add({ ...fresh, known, hands: hands.map((hand) => hand && handOf(hand)) }, { kind: "deal" });
      turns.forEach(addTurn);
      if (showdown) {
        const gone = now.gone.map((why, seat) => (showdown.out.includes(seat) ? "out" : why));
        add({ showdown, gone, totals: showdown.totals }, { kind: "showdown" });
      }
    });
    add({}, { kind: "result" });
    return frames;
  }

  /** `at` is "ROUND.STEP", "ROUND.end", "end" or "forfeitSEAT". Anything else is the start. */
  function find(frames, at) {
    const [, seat] = /^forfeit(\d)$/.exec(at) ?? [];
    if (seat) return Math.max(0, frames.findIndex((f) => f.kind === "forfeit" && f.seat === +seat));
    if (at === "end") return frames.length - 1;
    const [, round, step] = /^(\d+)\.(\d+|end)$/.exec(at) ?? [];
    const reached = (f) => f.round < +round || (f.round === +round && (step === "end" ? f.kind !== "result" : f.step <= +step));
    return Math.max(0, frames.findLastIndex(reached));
  }

  return { of, find };
})();
