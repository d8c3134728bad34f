import hashlib
import sqlite3
from contextlib import closing

import pytest

from chinchon_referee.tournament.store import reveal_seed
from tests.support.cli import export, rows, run, run_json, write_bot


def test_results_are_the_same_for_any_number_of_workers(cup):
    cup.set(bots=["greedy", "random", "ana.py"], deals=12)
    results = [cup.play("-j", jobs, "--out", cup.folder / str(jobs)) for jobs in (1, 2)]
    assert results[0]["matches"] == results[0]["played"] == 72
    assert export(cup.folder / "1") == export(cup.folder / "2")
    assert rows(results[0])["greedy"]["rank"] == 1


def test_only_what_is_new_is_played(cup):
    assert cup.play()["played"] == 18
    first = export(cup.results)
    assert cup.set(bots=["bea.py", "ana.py", "greedy"]).play()["played"] == 0
    cup.set(bots=["bea.py", "ana.py", "greedy", "random"], deals=4)
    assert cup.play("--dry-run")["to_play"] == 48 - 18
    assert cup.play()["played"] == 48 - 18
    grown = export(cup.results)
    assert all(match in grown for match in first)
    cup.play("--out", cup.folder / "at once")
    assert export(cup.folder / "at once") == grown


def test_a_changed_bot_replays_its_own_tables_on_fresh_deals(cup):
    cup.play()
    before = export(cup.results, "--full")
    write_bot(cup.folder / "ana.py", "# only this comment has changed")
    assert cup.play()["played"] == 12
    after = export(cup.results, "--full")
    for old, new in zip(before, after, strict=True):
        assert (old["moves"] != new["moves"]) == (old["id"] != new["id"]) == ("ana" in old["bots"])
    replaced = export(cup.results, "--full", "--replaced")
    assert sorted(replaced, key=str) == sorted((m for m in before if "ana" in m["bots"]), key=str)
    assert run_json("verify", cup.results)["matches"] == 30


def test_dropping_a_bot_only_recomputes_and_loses_nothing(cup):
    whole = cup.play()
    fewer = cup.set(bots=["greedy", "ana.py"], deals=2).play()
    assert (fewer["played"], fewer["matches"], set(rows(fewer))) == (0, 4, {"greedy", "ana"})
    again = cup.set(bots=["greedy", "ana.py", "bea.py"], deals=3).play()
    assert (again["played"], again["standings"]) == (0, whole["standings"])


def test_other_terms_are_refused_by_name(cup):
    cup.play()
    before = export(cup.results)
    refusal = cup.refusal("--set", "limit=70", "--move-ms", 50, "--seed", "other")
    for change in ("rules.limit was 100 and is now 70", "clock.move_ms was 100", "seed differs"):
        assert change in refusal
    assert cup.settings["seed"] not in refusal
    assert (
        "chinchon tournament"
        in run("match", "greedy", "random", "--out", cup.results, code=2).stderr
    )
    assert export(cup.results) == before


def test_a_secret_seed_is_kept_privately_and_only_its_hash_is_shown(cup):
    del cup.settings["seed"]
    shown = run(*cup.set().words)
    store = cup.results / "results.sqlite"
    with closing(sqlite3.connect(store)) as db:
        (seed,) = db.execute("SELECT json_extract(info, '$.seed') FROM event").fetchone()
    assert len(seed) == 32 and store.stat().st_mode & 0o077 == 0
    assert hashlib.sha256(seed.encode()).hexdigest() in shown.stderr
    assert seed not in shown.stdout + shown.stderr + str(cup.set(deals=4).play())
    cup.play("--seed", seed, "--out", cup.folder / "again")
    assert export(cup.folder / "again") == export(cup.results)


def test_a_revealed_seed_ends_play(cup):
    cup.play()
    reveal_seed(cup.results)
    assert cup.play()["played"] == 0
    assert "revealed" in cup.set(deals=4).refusal()
    assert run_json("standings", cup.results)["scheduled"] == 18


def test_a_dry_run_starts_and_stores_nothing(cup):
    plan = cup.play("--dry-run", "-j", 1)
    assert (plan["tables"], plan["matches"]) == (3, 18)
    assert 18 * 10 < plan["seconds_at_full_clock"] < 18 * 60
    assert not cup.results.exists()


def test_a_gauntlet_is_ranked_by_rating(cup):
    result = cup.set(format="gauntlet", bots=["greedy", "ana.py", "random"]).play()
    assert (result["matches"], result["ranked_by"]) == (12, "rating")
    assert all("greedy" in match["bots"] for match in export(cup.results))


@pytest.mark.parametrize(
    ("new", "old", "flags", "code"),
    [
        ("greedy", "random", [], 0),
        ("greedy", "greedy", [], 1),
        ("greedy", "random", ["--max-deals", 5], 3),
    ],
)
def test_sprt_gives_the_same_verdict_for_any_number_of_workers(new, old, flags, code):
    results = [run_json("sprt", new, old, "--seed", 1, "-j", j, *flags, code=code) for j in (1, 2)]
    assert len({(r["verdict"], r["deals"], r["llr"], r["matches"]) for r in results}) == 1
    assert results[0]["matches"] == 2 * results[0]["deals"] < 200


def test_a_design_stays_as_it_is_when_the_command_is_repeated(cup):
    bots = [{"name": f"b{n}", "run": "random"} for n in range(6)]
    cup.set(bots=bots, deals=1, rules={"max_rounds": 1, "max_turns": 1}, tables_per_bot=4).play()
    lowered = cup.set(tables_per_bot=2).play()["matches"]
    assert lowered == cup.play()["matches"] == 12
    for result in (cup.set(bots=bots[1:]).play(), cup.play()):
        assert (result["played"], result["matches"]) == (0, 8)
    result = cup.set(bots=bots).play()
    assert (result["played"], result["matches"]) == (0, 12)


def test_a_bot_that_never_started_plays_anew_once_its_set_up_is_mended(cup):
    write_bot(cup.folder / "ana.py", f"os.stat({str(cup.folder / 'model')!r})")
    assert rows(cup.set(bots=["greedy", "ana.py"]).play())["ana"]["faults"] == {"start": 6}
    assert cup.play()["played"] == 0
    (cup.folder / "model").touch()
    result = cup.play()
    assert (result["played"], rows(result)["ana"]["faults"]) == (6, {})
    assert cup.play()["played"] == 0
