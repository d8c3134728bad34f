// The totals after each round. Every line ends in its seat's number, so colour is never the key.
"use strict";

const Chart = (() => {
  const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 220, 34, 30, 12, 22];
  const LABEL_GAP = 15;

  /** A seat's [round, total] pairs. A re-entry is two in one round: past the limit, then back. */
  function history(match, seat) {
    const points = [[0, 0]];
    match.rounds.forEach(({ totals, showdown }, index) => {
      const shown = showdown?.hands.find((hand) => hand.seat === seat);
      if (!shown) return;
      if (showdown.reentered.includes(seat)) points.push([index + 1, totals[seat] + shown.points]);
      points.push([index + 1, showdown.totals[seat]]);
    });
    return points;
  }

  /** Moves labels down, then back up from the floor, until none covers another. */
  function spaced(labels) {
    labels.sort((a, b) => a.y - b.y);
    let floor = -Infinity;
    for (const label of labels) floor = label.y = Math.max(label.y, floor + LABEL_GAP);
    floor = HEIGHT - BOTTOM + LABEL_GAP;
    for (const label of labels.reverse()) floor = label.y = Math.min(label.y, floor - LABEL_GAP);
    return labels;
  }

  function draw({ match, frame }, goToRound) {
    const lines = match.seats.map((_, seat) => history(match, seat));
    const totals = lines.flat().map(([, total]) => total);
    const [low, high] = [Math.min(...totals), Math.max(SETTINGS.limit, ...totals)];
    const rounds = Math.max(1, match.rounds.length);
    const column = (WIDTH - LEFT - RIGHT) / rounds;
    const x = (round) => LEFT + column * round;
    const y = (total) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - total)) / (high - low);
    const scored = frame.showdown ? frame.round : frame.round - 1;
    const path = (points) => points.map(([round, total]) => `${x(round)},${y(total)}`).join(" ");

    const level = (total, kind) => [
      svg("line", { class: kind, x1: LEFT, x2: x(rounds), y1: y(total), y2: y(total) }),
      svg("text", { x: LEFT - 6, y: y(total) + 4, "text-anchor": "end" }, String(total)),
    ];
    const bands = match.rounds.map((_, index) => {
      const box = { x: x(index), y: TOP, width: column, height: HEIGHT - TOP - BOTTOM };
      const kind = index + 1 === frame.round ? "band current" : "band";
      const labelled = (index + 1) % Math.ceil(rounds / 12) === 0;
      return [
        svg("rect", { ...box, class: kind, click: () => goToRound(index + 1) }, svg("title", {}, `Round ${index + 1}`)),
        labelled && svg("text", { x: x(index + 0.5), y: HEIGHT - 6, "text-anchor": "middle" }, String(index + 1)),
      ];
    });
    const series = lines.map((points, seat) => {
      const past = points.filter(([round]) => round <= Math.max(0, scored));
      const [round, total] = past.at(-1);
      return svg(
        "g",
        { class: `series seat${seat}` },
        svg("polyline", { class: "future", points: path(points) }),
        svg("polyline", { points: path(past) }),
        svg("circle", { cx: x(round), cy: y(total), r: 3.5 }),
      );
    });
    const ends = lines.map((points, seat) => ({ seat, end: points.at(-1), y: y(points.at(-1)[1]) }));
    const labels = [...new Set(ends.map(({ end }) => end[0]))]
      .flatMap((round) => spaced(ends.filter(({ end }) => end[0] === round)))
      .map(({ seat, end, y: top }) =>
        svg(
          "g",
          { class: `label seat${seat}`, transform: `translate(${x(end[0]) + 13} ${top})` },
          svg("circle", { r: 7.5 }),
          svg("text", { y: 3.5, "text-anchor": "middle" }, String(seat)),
        ),
      );
    const summary = match.seats.map(({ name }, seat) => `${name} ${frame.totals[seat]}`).join(", ");
    return svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Totals: ${summary}` },
      bands,
      level(0, "zero"),
      level(SETTINGS.limit, "limit"),
      svg("text", { x: LEFT + 4, y: y(SETTINGS.limit) + 13 }, "limit"),
      series,
      labels,
    );
  }

  return { draw };
})();
