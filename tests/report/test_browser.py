"""The pages in headless Chromium, compared with the engine. Any error or request fails a test."""

import shutil
from functools import partial
from itertools import combinations

import pytest
from msgspec.structs import replace

from chinchon_protocol.messages import Forfeited, RoundStart
from chinchon_protocol.rules import CLASSIC, SPANISH
from chinchon_protocol.tracker import Tracker
from chinchon_referee.bots.faults import Fault
from chinchon_referee.report.single import write_match
from chinchon_referee.report.site import Contents, write_site
from chinchon_referee.tournament.results import read_results
from chinchon_referee.tournament.stored import Entrant
from tests.report.events import MARKUP, Failing, Hunter, one_match, store_event
from tests.support.cli import require

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
OFFLINE += ["--disable-background-networking", "--disable-component-update"]

PHONE = {"width": 360, "height": 480}
HOUSE = replace(
    CLASSIC, deck=48, wild_ace=True, lay_off="always", reentries=1, limit=30, close_at=25
)
# The rules, the seats, and what the match must contain.
TABLES = {
    "spanish": (replace(SPANISH, limit=15, close_at=10), 2, {"lay-off", "out"}),
    "house rules, two decks": (replace(HOUSE, max_rounds=2), 6, {"lay-off", "re-entry"}),
    "forfeits": (
        replace(CLASSIC, max_rounds=1, close_at=15),
        6,
        {"absent", "Forfeited", "drew and left"},
    ),
    "stalemate": (
        replace(CLASSIC, close_at=0, max_turns=4, max_rounds=1),
        4,
        {"Reshuffle", "turn_limit"},
    ),
}

# Presses "forward" to the end, and gives what the table shows at each step.
WALK = """() => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const cards = (root, part) => all(root, `${part} .card[data-card]`).map((c) => c.dataset.card);
  const text = (root, selector) => root.querySelector(selector)?.textContent ?? null;
  const steps = [];
  for (let left = +document.getElementById("scrub").max; left >= 0; left--) {
    steps.push({
      seats: all(document, ".seat").map((seat) => ({
        cards: cards(seat, "").sort(),
        count: all(seat, ".card").length,
        melded: cards(seat, ".meld"),
        laid_off: cards(seat, ".laid-off"),
        loose: text(seat, ".loose-points"),
        points: text(seat, ".points"),
        marks: text(seat, ".marks"),
        total: +text(seat, ".total"),
      })),
      top: cards(document, "#pile").at(-1) ?? null,
      stacks: [text(document, "#stock b"), text(document, "#pile b")].map(Number),
      table: cards(document, "#lay-offs").sort(),
      told: all(document, "#telling [data-card], #closing [data-card]").map((c) => c.dataset.card),
      result: all(document, "#result li").map((li) => [text(li, ".name"), text(li, "i")[0]]),
    });
    document.getElementById("forward").click();
  }
  return steps;
}"""


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True, reduced_motion="reduce", viewport=PHONE)
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith("file:") or problems.append(sent.url))
    yield page
    page.close()
    assert not problems


def open_match(page, folder, match, address=""):
    with read_results(folder) as results:
        write_match(results, match, folder / "match.html")
    page.goto((folder / "match.html").as_uri() + address)


def positions(match):
    """What the engine holds after the deal and each decision, and again for each showdown."""
    seen = []

    def watch(state, now):
        seen.append((now.copy(), None))
        if now.showdown:
            seen.append((now, state.copy()))

    match.replay(watch)
    return seen


def happenings(match):
    for now, settled in positions(match):
        yield from (type(event).__name__ for event in now.events)
        yield any(isinstance(e, Forfeited) and e.discard for e in now.events) and "drew and left"
        if settled:
            yield now.showdown.reason
            yield any(hand.laid_off for hand in now.showdown.hands) and "lay-off"
            yield bool(settled.just_reentered) and "re-entry"
            yield bool(settled.just_out) and "out"
    yield not all(trace.dealt_in for trace in match.record.play.traces) and "absent"


@pytest.mark.parametrize("name", TABLES)
def test_every_step_shows_what_the_engine_held(page, tmp_path, name):
    rules, players, wanted = TABLES[name]
    for seed in range(50):
        match = one_match(tmp_path / str(seed), rules, players, seed, forfeits="absent" in wanted)
        if wanted <= set(happenings(match)):
            break
    else:
        pytest.fail(f"no match has {wanted}")
    open_match(page, tmp_path / str(seed), match)
    *steps, result = page.evaluate(WALK)
    for step, (now, settled) in zip(steps, positions(match), strict=True):
        if settled:
            check_showdown(step, now.showdown, settled)
            continue
        assert [seat["cards"] for seat in step["seats"]] == list(map(sorted, now.hands))
        assert [seat["total"] for seat in step["seats"]] == now.totals
        assert step["top"] == (now.pile[-1] if now.pile else None)
        assert step["stacks"] == [len(now.stock), len(now.pile)]
        for seat, hand in zip(step["seats"], now.hands, strict=True):
            if len(hand) == 7:
                best = now.solver.arrange(hand)
                assert seat["loose"] == f"{best.points} loose"
                assert seat["melded"] == [card for meld in best.melds for card in meld]
    places = [str(seat.place) for seat in match.record.outcome.seats]
    assert dict(result["result"]) == dict(zip(match.bots, places, strict=True))


def check_showdown(step, showdown, settled):
    assert [seat["total"] for seat in step["seats"]] == settled.totals
    for hand in showdown.hands:
        seat = step["seats"][hand.seat]
        assert seat["melded"] == [card for meld in hand.melds for card in meld]
        assert seat["laid_off"] == hand.laid_off
        assert seat["cards"] == sorted([*seat["melded"], *hand.laid_off, *hand.loose])
        assert int(seat["points"].replace("\N{MINUS SIGN}", "-")) == hand.points
        assert ("re-enters" in seat["marks"]) == (hand.seat in settled.just_reentered)
        assert ("out" in seat["marks"]) == (hand.seat in settled.just_out)
    laid_off = [card for hand in showdown.hands for card in hand.laid_off]
    closers = step["seats"][showdown.closer]["melded"] if laid_off else []
    assert step["table"] == sorted(closers + laid_off)


def test_a_seats_view_shows_only_what_it_knew(page, tmp_path):
    match = one_match(tmp_path, replace(SPANISH, max_rounds=1, close_at=12), 3)
    open_match(page, tmp_path, match, "#seat=1")
    known = 0
    for step, (now, settled) in zip(page.evaluate(WALK)[:-1], positions(match), strict=True):
        if settled:
            continue
        if not now.events and not now.drawn:
            start = RoundStart(now.number, now.dealer, now.playing, now.totals, [], now.pile[0])
        public = Tracker(now.rules, 3, 1, start)
        public.observe(now.events)
        if now.took:
            public.take(now.seat)
        assert step["seats"][1]["cards"] == sorted(now.hands[1])
        for rival in (0, 2):
            seat = step["seats"][rival]
            assert seat["count"] == len(now.hands[rival]) and seat["loose"] is None
            if not now.over:
                assert seat["cards"] == sorted(public.held[rival])
            known += len(seat["cards"])
        if now.seat != 1 and (now.over or (now.drawn and not now.took)):
            assert not step["told"]
    assert known


NAMES = [MARKUP, "../../x\" onclick='alert(1)", "{{ 7 * 7 }} 张三 " + "w" * 40]


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cup")
    bots = dict(zip(NAMES, [Failing, Failing, partial(Failing, "timeout", 9)], strict=True))
    entrants = [Entrant(name, "hash", "", team=MARKUP) for name in NAMES]
    entrants.append(Entrant("<b>late</b>", "", "", rejected=Fault("start", MARKUP, log=MARKUP)))
    tables, rules = list(combinations(NAMES, 2)), replace(CLASSIC, limit=40)
    matches = store_event(folder, bots, tables, rules, 2, name=MARKUP, entrants=entrants)
    with read_results(folder) as results:
        write_site(results, folder / "report", Contents(with_logs=True, dress="spanish"))
        return folder / "report", matches, results.standings()


def test_names_stay_text_and_pages_fit_a_phone(page, cup):
    site, matches, _ = cup
    pages = [path.as_uri() for path in site.rglob("*.html") if path.name != "replay.html"]
    pages.append(f"{(site / 'replay.html').as_uri()}#match={matches[-1].id}&at=end")
    for address in pages:
        page.goto(address)
        expect(page.locator("h1")).not_to_be_empty()
        assert page.inner_text(".brand") == MARKUP
        assert page.locator("img, [onclick]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
    assert MARKUP in page.inner_text("#fault")


def test_from_the_standings_to_a_fault(page, cup):
    site, _, standings = cup
    page.goto((site / "index.html").as_uri())
    rows = standings.standings
    assert page.locator("#standings tbody .who").all_text_contents() == [row.name for row in rows]
    scores = page.locator("#standings tbody .value b").all_text_contents()
    assert scores == [f"{row.score:.1%}" for row in rows]
    duels = [duel for rivals in standings.head_to_head.values() for duel in rivals.values()]
    cells = page.locator("#heat td a").all_text_contents()
    assert cells == [f"{100 * duel.score:.0f}" for duel in duels]
    assert "<b>late</b>" in page.inner_text("#rejected")
    page.locator("#standings").get_by_text(NAMES[2]).click()
    page.locator(".examples a").first.click()
    expect(page.locator("#telling")).to_have_text(f"{NAMES[2]} forfeits (timeout).")
    assert "cannot run '…/timeout'" in page.inner_text("#fault")

    page.goto((site / "replays.html").as_uri())
    page.select_option("[name=bot]", NAMES[0])
    page.select_option("[name=kind]", "fault")
    expect(page.locator("#deals li:visible")).to_have_count(2)


def test_keys_links_and_swapped_seats(page, cup):
    site, (match, swapped, *_), _ = cup
    page.emulate_media(reduced_motion="no-preference")
    page.goto(f"{(site / 'replay.html').as_uri()}#match={match.id}")
    position, felt = page.locator("#position"), page.locator("#felt")
    rounds = len(match.record.play.rounds)
    expect(position).to_have_text(f"Round 1 of {rounds} deal")
    dealt = page.locator("[data-seat='0'] .hand").inner_html()
    assert "#spanish-" in dealt
    page.keyboard.press("s")
    expect(page.locator("[data-seat='0'] .name")).to_have_text(swapped.bots[0])
    assert page.locator("[data-seat='0'] .hand").inner_html() == dealt
    page.go_back()
    expect(page.locator("[data-seat='0'] .name")).to_have_text(match.bots[0])

    for key in ["End", "Home", "Shift+ArrowRight"]:
        page.keyboard.press(key)
    expect(position).to_have_text(f"Round 1 of {rounds} showdown")
    for key in ["Shift+ArrowLeft", *["ArrowRight"] * 4, "ArrowLeft", "v", "c"]:
        page.keyboard.press(key)
    page.wait_for_url("**/*at=1.3&seat=0&cards=french")
    shown = felt.inner_html()
    page.reload()
    expect(position).to_have_text(f"Round 1 of {rounds} turn 2")
    assert felt.inner_html() == shown and "#french-" in shown

    page.locator("#scrub").fill(str(int(page.get_attribute("#scrub", "max")) - 2))
    page.select_option("#speed", "8")
    page.click("#play")
    expect(position).to_have_text("Result")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")

    page.goto(f"{(site / 'replay.html').as_uri()}#match=../assets/cards")
    expect(page.locator("#problem")).to_contain_text("no replay of that match")


def test_a_chinchon_is_on_the_first_page_and_leads_to_its_showdown(page, tmp_path):
    bots = {suit: partial(Hunter, suit) for suit in "sh"}
    store_event(tmp_path, bots, [tuple(bots)], CLASSIC)
    with read_results(tmp_path) as results:
        page.goto(write_site(results, tmp_path / "report", Contents()).page.as_uri())
    first = page.locator(".highlights a").first
    suit = first.locator("b").inner_text()
    cards = first.locator(".card").evaluate_all("cards => cards.map((card) => card.dataset.card)")
    assert cards == [rank + suit for rank in "A234567"]
    first.click()
    expect(page.locator("#telling")).to_contain_text(f"{suit} shows a chinchón.")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#telling")).to_have_text(f"{suit} wins with a chinchón.")


def test_a_match_that_nobody_started(page, tmp_path):
    bots = dict.fromkeys("ab", partial(Failing, "start", 0))
    (match,) = store_event(tmp_path, bots, [("a", "b")], CLASSIC, matches_per_table=1)
    open_match(page, tmp_path, match)
    expect(page.locator("#telling")).to_contain_text("Nobody wins")
    expect(page.locator("#fault .tag")).to_have_text(["start", "start"])
