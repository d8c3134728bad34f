// A Chinchón bot: one JSON object a line on stdin, and one on stdout for each request.
// Debug with console.error, and read it with `chinchon match ... --logs`.

// ---- YOUR STRATEGY ----
// A card is a string such as "7h". Points are what the cards outside your melds would cost.
// The points are hints, which an event may turn off: they are then undefined.

// request: hand, top, stock, events, points, points_if_taken
function draw(request) {
  const saved = request.points - request.points_if_taken;
  return { action: "draw", from: saved >= 4 ? "pile" : "stock" };
}

// request: hand, drawn, can_discard, can_close, points_after
function discard(request) {
  const closing = request.can_close.length > 0;
  const cards = closing ? request.can_close : request.can_discard;
  const left = (card) => request.points_after?.[card] ?? -"A23456789JQK".indexOf(card[0]);
  const best = cards.reduce((a, b) => (left(b) < left(a) ? b : a));
  return { action: closing ? "close" : "discard", card: best };
}

// ---- END OF STRATEGY ----

const hello = () => ({ action: "ready", hints: true });
const requests = { hello, draw, discard };

// import() works whether or not a package.json makes this file a module.
import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    const answer = requests[message.type]; // Anything else is a notice, and gets no reply.
    if (answer) console.log(JSON.stringify(answer(message)));
  });
});
