// The viewer's state, its controls, and the address that names a position.
"use strict";

const deals = new Map();

/** Called by each file in replays/, with the rotations of one deal. */
function receiveDeal(matches) {
  deals.set(dealOf(matches[0].id), matches);
}

function dealOf(matchId) {
  return matchId.replace(/-\d$/, "");
}

(() => {
  const STEP_MS = { draw: 700, deal: 1400, close: 1400, showdown: 3200, forfeit: 2400, discard: 800 };
  const SLIDE_MS = 280;
  const ADDRESS_DELAY_MS = 150; // Safari refuses rapid changes of address.
  const part = (id) => document.getElementById(id);
  const root = document.documentElement;
  const startingDress = root.dataset.dress;
  const still = matchMedia("(prefers-reduced-motion: reduce)");

  let match, frames, playTimer, addressTimer, shownHash;
  let index = 0;
  let view = null;

  function fill(id, ...children) {
    part(id).replaceChildren();
    return filled(part(id), {}, children);
  }

  function loadDeal(id) {
    return new Promise((resolve) => {
      if (deals.has(id) || !/^[0-9a-f]+-\d+$/.test(id)) return resolve();
      document.head.append(html("script", { src: `replays/${id}.js`, load: resolve, error: resolve }));
    });
  }

  async function openAddress() {
    clearTimeout(addressTimer);
    setPlaying(false);
    const hash = location.hash;
    const wanted = new URLSearchParams(hash.slice(1));
    const id = SETTINGS.embedded?.[0].id ?? wanted.get("match") ?? "";
    await loadDeal(dealOf(id));
    if (location.hash !== hash) return;
    match = deals.get(dealOf(id))?.find((one) => one.id === id);
    part("viewer").hidden = !match;
    part("problem").hidden = Boolean(match);
    if (!match) {
      fill("problem", "This report has no replay of that match. ", html("a", { href: "replays.html" }, "See those that it has."));
      return;
    }
    const seat = wanted.get("seat");
    view = /^\d$/.test(seat) && seat < match.seats.length ? Number(seat) : null;
    root.dataset.dress = Object.hasOwn(SETTINGS.names, wanted.get("cards")) ? wanted.get("cards") : startingDress;
    frames = Frames.of(match);
    drawMatch();
    shownHash = hash;
    show(Frames.find(frames, wanted.get("at")));
    clearTimeout(addressTimer);
  }

  function address(id = match.id, at = `${frames[index].round}.${frames[index].step}`) {
    const query = new URLSearchParams({ match: id, at });
    if (view !== null) query.set("seat", view);
    if (root.dataset.dress !== startingDress) query.set("cards", root.dataset.dress);
    return `#${query}`;
  }

  function saveAddress() {
    clearTimeout(addressTimer);
    if (location.hash !== shownHash) return; // Another address is about to be opened.
    history.replaceState(null, "", address());
    shownHash = location.hash;
  }

  function drawMatch() {
    const names = match.seats.map((seat) => seat.name);
    const rotations = deals.get(dealOf(match.id)).length;
    document.title = `${names.join(" v ")} · Replay`;
    fill("title", match.seats.map(({ name, page }, seat) => [seat > 0 && html("i", {}, " v "), html("a", { class: "name", href: !SETTINGS.embedded && page }, name)]));
    fill("subtitle", "Match ", html("code", {}, match.id));
    fill("view", html("option", { value: "" }, "All hands"), names.map((name, seat) => html("option", { value: seat }, `As ${name} saw it`)));
    fill("swap", rotations > 2 ? "Rotate seats" : "Swap seats").hidden = rotations < 2;
    part("scrub").max = frames.length - 1;
    const lengths = match.rounds.map(() => 0);
    for (const { round } of frames) if (round) lengths[round - 1] += 1;
    fill("rounds", lengths.map((length, n) => html("span", { style: `flex-grow:${length}` }, lengths.length <= 16 && n + 1)));
    const logOf = ({ name, log }) => html("details", { class: "panel padded explained" }, html("summary", {}, html("bdi", {}, name), " printed"), html("pre", {}, log));
    fill("logs", match.seats.filter((seat) => seat.log).map(logOf));
  }

  function drawMoves(scene) {
    const { frame } = scene;
    const lines = [];
    for (let at = index - frame.step; at <= index; at += 1) {
      const past = frames[at];
      if (past.kind === "draw" && at < index) continue;
      const words = past.turn ? Words.move(scene, past) : html("span", {}, Words.telling({ ...scene, frame: past }, true));
      lines.push(html("li", { class: past.turn ? "turn" : past.kind, "aria-current": at === index && "step", click: () => jump(at) }, words));
      if (past.reshuffled) lines.push(html("li", { class: "reshuffle" }, "The pile becomes a new stock"));
    }
    fill("moves-title", frame.round ? `Round ${frame.round}` : "No cards were dealt");
    const list = fill("moves", lines);
    list.scrollTop = list.scrollHeight;
  }

  function show(wanted) {
    const target = Math.max(0, Math.min(frames.length - 1, wanted));
    const frame = frames[target];
    const slides = target === index + 1 && frame.kind !== "deal" && !still.matches;
    index = target;
    const scene = { match, frame, view };
    Table.draw(part("felt"), scene, slides ? SLIDE_MS / Math.max(1, part("speed").value / 2) : 0);
    fill("telling", html("span", {}, Words.telling(scene)));
    fill("chart", Chart.draw(scene, (round) => jump(Frames.find(frames, `${round}.end`))));
    drawMoves(scene);
    const absent = index === 0 || frame.kind === "result" ? frame.gone.flatMap((why, seat) => (why === "forfeit" ? [seat] : [])) : [];
    const faulty = frame.kind === "forfeit" ? [frame.seat] : absent;
    fill("fault", faulty.map((seat) => Words.fault(scene, seat))).hidden = !faulty.length;
    const position = frame.kind === "result" ? "Result" : `Round ${frame.round} of ${match.rounds.length}`;
    const stage = frame.turn ? `turn ${frame.turn}` : frame.kind !== "result" && frame.kind;
    fill("position", html("b", {}, position), " ", stage);
    part("scrub").value = index;
    part("scrub").setAttribute("aria-valuetext", part("position").textContent);
    part("rounds").style.setProperty("--played", `${(100 * index) / Math.max(1, frames.length - 1)}%`);
    part("view").value = view ?? "";
    part("dress").value = root.dataset.dress;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(saveAddress, ADDRESS_DELAY_MS);
  }

  function jump(wanted) {
    setPlaying(false);
    show(wanted);
  }

  function setPlaying(playing) {
    clearTimeout(playTimer);
    playing &&= index < frames.length - 1;
    part("play").setAttribute("aria-pressed", playing);
    part("telling").setAttribute("aria-live", playing ? "off" : "polite");
    if (playing) playTimer = setTimeout(playOn, STEP_MS[frames[index].kind] / part("speed").value);
  }

  function playOn() {
    show(index + 1);
    setPlaying(true);
  }

  function togglePlay() {
    if (part("play").getAttribute("aria-pressed") === "true") return setPlaying(false);
    if (index === frames.length - 1) index = -1;
    playOn();
  }

  const isLandmark = ({ kind }) => ["deal", "showdown", "result"].includes(kind);

  function swapSeats() {
    const rotations = deals.get(dealOf(match.id));
    if (rotations.length < 2) return;
    saveAddress();
    const next = rotations[(rotations.indexOf(match) + 1) % rotations.length];
    location.hash = address(next.id, `${frames[index].round}.0`);
  }

  async function copyLink() {
    saveAddress();
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    if (!copied) return prompt("A link to this position:", location.href);
    fill("link", "Copied");
    setTimeout(() => fill("link", "Copy link"), 1500);
  }

  function cycle(id) {
    part(id).selectedIndex = (part(id).selectedIndex + 1) % part(id).length;
    part(id).dispatchEvent(new Event("change"));
  }

  const BUTTONS = {
    back: () => jump(index - 1),
    forward: () => jump(index + 1),
    "previous-round": () => jump(frames.findLastIndex((frame, at) => at < index && isLandmark(frame))),
    "next-round": () => jump(frames.findIndex((frame, at) => frame.kind === "result" || (at > index && isLandmark(frame)))),
    play: togglePlay,
    swap: swapSeats,
    link: copyLink,
  };
  const KEYS = {
    arrowleft: ({ shiftKey }) => BUTTONS[shiftKey ? "previous-round" : "back"](),
    arrowright: ({ shiftKey }) => BUTTONS[shiftKey ? "next-round" : "forward"](),
    home: () => jump(0),
    end: () => jump(Infinity),
    " ": togglePlay,
    s: swapSeats,
    v: () => cycle("view"),
    c: () => cycle("dress"),
  };

  for (const [id, action] of Object.entries(BUTTONS)) part(id).addEventListener("click", action);
  part("scrub").addEventListener("input", ({ target }) => jump(Number(target.value)));
  part("view").addEventListener("change", ({ target }) => {
    view = target.value === "" ? null : Number(target.value);
    show(index);
  });
  part("dress").addEventListener("change", ({ target }) => {
    root.dataset.dress = target.value;
    show(index);
  });
  addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    const pressesControl = event.key === " " && event.target.closest("button, select, summary");
    if (!match || !action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
  addEventListener("hashchange", openAddress);
  if (SETTINGS.embedded) receiveDeal(SETTINGS.embedded);
  openAddress();
})();
