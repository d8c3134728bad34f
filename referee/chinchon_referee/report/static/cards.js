// Elements and playing cards. The art is in templates/cards.svg.
"use strict";

/** An element. Children that are strings become text, and never markup. */
function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const Cards = (() => {
  const JOKER = "XX";
  const INK = {
    french: { s: "#20242c", h: "#c62f33", d: "#c62f33", c: "#20242c", X: "#6b3fa0" },
    spanish: { s: "#2a5fa8", h: "#c62f33", d: "#a86400", c: "#2c7038", X: "#6b3fa0" },
  };
  const SPANISH_RANKS = { A: "1", J: "10", Q: "11", K: "12" };
  const FIGURES = {
    french: { J: "page", Q: "queen", K: "king" },
    spanish: { J: "page", Q: "horse", K: "king" },
  };
  // The gaps in a Spanish card's frame, which tell its suit from the edge alone.
  const FRAME_GAPS = { d: [], h: [50], s: [42, 58], c: [38, 50, 62] };

  const sides = (...rows) => rows.flatMap((y) => [[-1, y], [1, y]]);
  const middle = (...rows) => rows.map((y) => [0, y]);
  const PIPS = {
    2: middle(-0.8, 0.8),
    3: middle(-1, 0, 1),
    4: sides(-1, 1),
    5: [...sides(-1, 1), ...middle(0)],
    6: sides(-1, 0, 1),
    7: [...sides(-1, 0, 1), ...middle(-0.5)],
    8: [...sides(-1, 0, 1), ...middle(-0.5, 0.5)],
    9: [...sides(-1.1, -0.42, 0.42, 1.1), ...middle(0)],
  };

  const dress = () => document.documentElement.dataset.dress;
  const rankText = ([rank]) => (dress() === "spanish" && SPANISH_RANKS[rank]) || rank;
  const suitArt = (card) => (card === JOKER ? "star" : `${dress()}-${card[1]}`);
  const use = (art, x, y, scale, turn = 0) =>
    svg("use", { href: `#${art}`, transform: `translate(${x} ${y}) rotate(${turn}) scale(${scale})` });
  const upsideDown = (...parts) => svg("g", { transform: "rotate(180 50 70)" }, parts);

  function corner(card) {
    if (card === JOKER) return use("star", 16, 19, 0.22);
    const text = rankText(card);
    const narrow = text.length > 1 ? { textLength: 24, lengthAdjust: "spacingAndGlyphs" } : {};
    return [svg("text", { x: 16, y: 29, ...narrow }, text), use(suitArt(card), 16, 43, 0.17)];
  }

  function frame(suit) {
    const ends = [4, ...FRAME_GAPS[suit].flatMap((x) => [x - 3, x + 3]), 96];
    const edge = (y) => ends.map((x, index) => `${index % 2 ? "L" : "M"}${x} ${y}`).join("");
    return svg("path", { class: "frame", d: `M4 4V136M96 4V136${edge(4)}${edge(136)}` });
  }

  function picture(card) {
    const [rank] = card;
    const art = suitArt(card);
    const french = dress() === "french";
    const figure = FIGURES[dress()][rank];
    if (card === JOKER) return use("figure-jester", 51, 108, 0.95);
    if (rank === "A") return use(art, 50, 70, french ? 0.46 : "sc".includes(card[1]) ? 0.8 : 0.52);
    if (figure && french) {
      const half = () => use(`figure-${figure}`, 50, 70, 0.82);
      return [half(), upsideDown(half())];
    }
    if (figure) return [use(`figure-${figure}`, 54, 135.5, 1.25), use(art, 72, 27, 0.33)];
    const scale = (rank <= 3 ? 0.28 : rank <= 6 ? 0.23 : 0.2) * (french ? 1 : 1.1);
    return PIPS[rank].map(([x, y]) => use(art, 50 + 13 * x, 70 + 40 * y, scale, french && y > 0 ? 180 : 0));
  }

  const blank = (attributes, ...parts) =>
    svg("svg", { class: "card", viewBox: "0 0 100 140", role: "img", ...attributes }, parts);

  /** `wild` marks a natural card that these rules make a joker. */
  function face(card, label = card, wild = false) {
    const framed = dress() === "spanish" && card !== JOKER;
    return blank(
      { "data-card": card, "aria-label": label, color: INK[dress()][card[1]] },
      framed && frame(card[1]),
      picture(card),
      corner(card),
      !(framed && FIGURES.spanish[card[0]]) && upsideDown(corner(card)),
      wild && card !== JOKER && svg("g", { class: "wild", color: INK.french.X }, use("star", 16, 67, 0.2), use("star", 80, 20, 0.2)),
    );
  }

  const back = () => blank({ "aria-label": "a hidden card" }, svg("use", { href: "#card-back" }));

  /** A card small enough for a line of text. */
  function chip(card, label) {
    const suit = svg("svg", { viewBox: "-56 -56 112 112" }, use(suitArt(card), 0, 0, 1));
    const attributes = { class: "chip", role: "img", "aria-label": label, title: label, "data-card": card };
    return html("span", { ...attributes, style: `color:${INK[dress()][card[1]]}` }, card !== JOKER && rankText(card), suit);
  }

  return { face, back, chip };
})();
