"""What a report holds, what it must not, and how it replaces the last one."""

import html
import re
from functools import partial
from itertools import combinations

import pytest
from msgspec.structs import replace

from chinchon_protocol.rules import CLASSIC
from chinchon_referee.errors import InputError
from chinchon_referee.report import pages, site
from chinchon_referee.report.secrecy import without_paths
from chinchon_referee.report.single import write_match
from chinchon_referee.report.site import Contents, write_site
from chinchon_referee.report.stamp import is_current
from chinchon_referee.tournament.event import seed_hash
from chinchon_referee.tournament.results import read_results
from tests.report.events import SEED, Failing, store_event
from tests.support.cli import ANY_KERNEL, run, run_json

SHORT = replace(CLASSIC, limit=20)
BOTS = {"ana": Failing, "luis": Failing, "eva": Failing, "cheat": partial(Failing, "illegal", 4)}


def cup(folder, deals=2, **more):
    return store_event(folder, BOTS, list(combinations(BOTS, 2)), SHORT, deals, **more)


def report(folder, **contents):
    with read_results(folder) as results:
        return write_site(results, folder / "report", Contents(**contents))


def files(folder):
    paths = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def everything(folder):
    return "".join(files(folder / "report").values())


def deals_with_replays(folder):
    return {path.stem for path in (folder / "report/replays").iterdir()}


def test_secrets_are_published_only_on_request_and_go_with_the_next_report(tmp_path):
    cup(tmp_path)
    run("report", tmp_path, "--reveal-seed", "--with-logs")
    text = everything(tmp_path)
    assert SEED in text and "private words" in text
    assert "ana maria" not in text
    with read_results(tmp_path) as results:
        assert results.info.seed_revealed

    report(tmp_path, replays=2)
    text = everything(tmp_path)
    assert seed_hash(SEED) in text and "9s is not in the hand" in text
    for secret in (SEED, "private words", "/srv/cup", "--key", str(tmp_path)):
        assert secret not in text
    assert len(deals_with_replays(tmp_path)) == 1


def test_an_unfinished_deal_shows_none_of_its_cards(tmp_path):
    matches = cup(tmp_path, deals=1, unplayed=[1])
    assert report(tmp_path, replays=1000).replays == 0
    text = everything(tmp_path)
    assert "6 of 12 matches so far" in text and "3 illegal" in text
    assert "9s is not" not in text and "the hand that it held" not in text
    with read_results(tmp_path) as results, pytest.raises(InputError, match="still to be played"):
        write_match(results, matches[0], tmp_path / "match.html")
    assert "still to play" in run("report", tmp_path, "--reveal-seed", code=2).stderr
    with read_results(tmp_path) as results:
        assert not results.info.seed_revealed
    with pytest.raises(InputError, match="revealed"):
        report(tmp_path, with_seed=True)


def test_finished_deals_beside_unfinished_ones_have_replays(tmp_path):
    matches = cup(tmp_path, deals=3, unplayed=[0, 3])
    report(tmp_path)
    assert deals_with_replays(tmp_path) == {f"{match.table.key}-3" for match in matches}


def test_an_event_with_no_matches_yet(tmp_path):
    cup(tmp_path, deals=1, unplayed=[0, 1])
    assert "no matches yet" in report(tmp_path).page.read_text()


def test_a_gauntlet_draws_ratings(tmp_path):
    store_event(tmp_path, BOTS, [("ana", "luis"), ("ana", "cheat")], SHORT, format="gauntlet")
    page = report(tmp_path).page.read_text()
    with read_results(tmp_path) as results:
        *played, waiting = results.standings().standings
    drawn = re.findall(r'class="value"><b>(\d+)</b>', page)
    assert drawn == [f"{row.rating:.0f}" for row in played]
    assert waiting.name == "eva" and "no matches yet" in page


def test_a_class_makes_no_pages(tmp_path):
    (match, *_) = cup(tmp_path, deals=1, kind="grade")
    with pytest.raises(InputError, match="same deals"):
        report(tmp_path)
    with read_results(tmp_path) as results, pytest.raises(InputError, match="same deals"):
        write_match(results, match, tmp_path / "match.html")
    assert not (tmp_path / "report").exists()


def test_a_small_selection_has_the_first_fault_and_then_every_pairing(tmp_path):
    matches = cup(tmp_path, deals=4)
    report(tmp_path, replays=3)
    (only,) = deals_with_replays(tmp_path)
    assert any(match.id.startswith(only) and "cheat" in match.bots for match in matches)
    assert report(tmp_path, replays=12).replays == 12
    assert len({deal.split("-")[0] for deal in deals_with_replays(tmp_path)}) == 6
    assert run_json("report", tmp_path, "--replays", "all")["replays"] == len(matches)


def test_every_link_leads_somewhere(tmp_path):
    cup(tmp_path, deals=3)
    report(tmp_path, replays=8)
    folder, replays = tmp_path / "report", 0
    for page in folder.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"]*)"', page.read_text()):
            target, _, address = html.unescape(link).partition("#")
            assert (page.parent / target).is_file(), link
            if deal := re.match(r"match=(\w+-\d+)", address):
                assert deal[1] in deals_with_replays(tmp_path)
                replays += 1
    assert replays > 8


def test_a_failed_report_leaves_the_last_one(tmp_path, monkeypatch):
    cup(tmp_path)
    report(tmp_path)
    before = files(tmp_path / "report")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(site, "_pages", full_disk)
    with pytest.raises(InputError, match="No space left"):
        report(tmp_path, with_logs=True)
    assert files(tmp_path / "report") == before


def test_files_that_are_not_the_reports_are_kept(tmp_path):
    cup(tmp_path, deals=1)
    mine = tmp_path / "report/bots/mine.py"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(InputError, match="not part of a report"):
        report(tmp_path)
    mine.parent.rename(tmp_path / "report/own")
    report(tmp_path)
    report(tmp_path)
    assert (tmp_path / "report/own/mine.py").read_text() == "mine"


def test_a_report_is_current_until_the_results_change(tmp_path):
    cup(tmp_path, deals=1, matches_per_table=4, unplayed=[2, 3])
    report(tmp_path)
    with read_results(tmp_path) as results:
        assert is_current(results, tmp_path / "report")
    cup(tmp_path, deals=2, unplayed=[0, 1])
    with read_results(tmp_path) as results:
        assert not is_current(results, tmp_path / "report")


def test_names_make_safe_and_distinct_files():
    names = ["ana", "Ana", "aná", "../../x", "con", "张三", "李四", "a#b?c", "x" * 300, "."]
    paths = [pages.bot_file(name) for name in names]
    assert len(set(paths)) == len(names)
    assert all(re.fullmatch(r"bots/[a-z0-9-]{1,40}\.html", path) for path in paths)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("cannot run '/opt/my bots/a': denied", "cannot run '…/a': denied"),
        ("at file:///tmp/x/bot.js:3", "at file://…/bot.js:3"),
        ("no folder /home/ana", "no folder ~"),
        ("src/main.c: 1/2 and/or 3/4", "src/main.c: 1/2 and/or 3/4"),
    ],
)
def test_paths_are_cut(text, public, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ana")
    assert without_paths(text) == public


def test_a_tournament_keeps_its_report_up_to_date(tmp_path):
    event = tmp_path / "cup.yaml"
    event.write_text("bots: [greedy, random]\ndeals: 1\n")
    index = tmp_path / "cup.results/report/index.html"
    play = partial(run, "tournament", event, "-j", 1, *ANY_KERNEL)
    play("--no-report")
    assert not index.parent.exists()

    index.parent.write_text("in the way")
    failed = play()
    assert "greedy" in failed.stdout and "No report was written" in failed.stderr
    index.parent.unlink()

    done = play("--json")
    assert done.stdout.count("\n") == 1 and str(index) in done.stderr
    written = index.stat().st_ino
    assert str(index) in play().stderr
    assert index.stat().st_ino == written


def test_match_and_replay_write_the_same_page(tmp_path):
    first, second, out = tmp_path / "a.html", tmp_path / "b.html", tmp_path / "out"
    run("match", "greedy", "random", "--seed", SEED, "--out", out, "--html", first)
    run("replay", out, "--html", second)
    assert first.read_text() == second.read_text()
    assert SEED not in first.read_text()
    assert ".html" in run("match", "--html", "bot.py", "greedy", "random", code=2).stderr
