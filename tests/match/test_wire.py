"""What real bot processes are sent."""

import json
from collections import Counter

import jsonschema
import pytest

from tests.support.cli import ANY_KERNEL, export, run, run_json, write_bot


def traffic(*words):
    lines = run("match", *words, "--trace", "--json").stderr.splitlines()
    return [line.split(" ", 2) for line in lines if line.split()[1] in "<>"]


def test_real_traffic_validates_against_the_schema(tmp_path):
    schema = json.loads(run("schema", "protocol").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validators = {
        direction: jsonschema.Draft202012Validator(
            schema | {"anyOf": [{"$ref": f"#/$defs/{kind}"}]}
        )
        for direction, kind in ((">", "Message"), ("<", "Reply"))
    }
    hinted = write_bot(tmp_path / "hinted.py", "def hello(m): say(action='ready', hints=True)")
    quits = write_bot(tmp_path / "quits.py", "def discard(m): sys.exit(1)")
    rules = "--rules", "spanish", "--set", "reentries=1", "--set", "close_at=0"
    lines = traffic(hinted, "greedy", "random", quits, *rules, "--seed", 3)
    for _, direction, line in lines:
        validators[direction].validate(json.loads(line))
    everything = "".join(line for *_, line in lines)
    for part in (
        "forfeit",
        "reshuffle",
        "close",
        "table",
        "reentered",
        "points_after",
        "match_end",
    ):
        assert f'"{part}"' in everything
    assert not validators["<"].is_valid({"action": "discard", "card": "Zz"})
    assert not validators[">"].is_valid({"type": "draw", "hand": []})


def test_lines_are_compact_with_keys_in_the_documented_order():
    keys = {}
    for _, direction, line in traffic("greedy", "random", "--seed", 1):
        if direction == ">":
            assert " " not in line and "random" not in line and "greedy" not in line
            keys[json.loads(line)["type"]] = " ".join(json.loads(line))
    assert keys == {
        "hello": "type protocol",
        "match_start": "type seat players seed rules clock",
        "round_start": "type round dealer playing scores hand top",
        "draw": "type hand top stock events time_ms",
        "discard": "type hand drawn can_discard can_close time_ms",
        "round_end": "type round reason closer events hands scores out",
        "match_end": "type reason places scores",
    }


@pytest.mark.parametrize("allowed", [True, False])
def test_hints_go_to_bots_that_ask_where_the_event_allows(tmp_path, allowed):
    hinted = write_bot(tmp_path / "hinted.py", "def hello(m): say(action='ready', hints=True)")
    (tmp_path / "terms.yaml").write_text(f"hints: {allowed}")
    lines = traffic(hinted, "random", "--config", tmp_path / "terms.yaml")
    hints = {name for name, _, line in lines if "points_if_taken" in line or "points_after" in line}
    assert hints == ({"hinted"} if allowed else set())


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_deal_is_played_once_per_rotation_and_no_process_sees_it_twice(tmp_path, jobs):
    witness = """
        def round_start(m):
            m["round"] == 1 and print(os.getpid(), m["top"], *sorted(m["hand"]), file=sys.stderr)
    """
    for name in "abcd":
        write_bot(tmp_path / f"{name}.py", witness)
    (tmp_path / "cup.yaml").write_text(
        "deals: 7\ntable_size: 3\nbots: [a.py, b.py, c.py, d.py]\n"
        "rules: {max_rounds: 1, first_turn_close: false}"
    )
    assert run_json("tournament", tmp_path / "cup.yaml", "-j", jobs, *ANY_KERNEL)["matches"] == 84
    sightings, seatings, cards = Counter(), Counter(), {}
    for match in export(tmp_path / "cup.results", "--full"):
        for seat, (name, log) in enumerate(zip(match["bots"], match["logs"], strict=True)):
            process, hand = log.split(" ", 1)
            sightings[process, match["deal"]] += 1
            seatings[match["deal"], name, seat] += 1
            assert cards.setdefault((match["deal"], seat), hand) == hand
    assert set(sightings.values()) == set(seatings.values()) == {1}
    assert len(set(cards.values())) == 4 * 7 * 3
    assert len({process for process, _ in sightings}) <= 4 * 3 * jobs
