import json
import random
import subprocess

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from chinchon_cli.main import chinchon
from chinchon_protocol.solver import solver_for
from chinchon_referee.game.review import review
from tests.support.cli import CHINCHON, run
from tests.support.samples import dense_cards, position, random_rules


def hand(cards, *flags, code=0):
    result = CliRunner().invoke(chinchon, ["hand", *cards.split(), *flags])
    assert result.exit_code == code, result.output
    return result.output


@pytest.mark.parametrize(
    ("cards", "flags", "expected"),
    [
        ("As 2s 3s Jh Jd Jc 7c 5d", [], {"discard": "7c", "points": 5, "closes": ["7c"]}),
        ("6s 7s Js 7h 7d Kc Kh Kd", [], {"discard": "Js", "points": 6, "can_close": False}),
        ("2h XX XX 5h Kc Kd Ks", ["--set", "jokers=2"], {"points": 32, "chinchon": False}),
        ("2h XX XX 5h Kc Kd Ks", ["--rules", "spanish"], {"points": 0, "close_score": -10}),
        ("As 2s 3s 4s 5s 6s 7s XX", ["--rules", "spanish"], {"discard": "XX", "chinchon": True}),
        ("As 2s 3s 4s 5s 6s 7s XX", ["--set", "jokers=2"], {"can_close": True, "chinchon": False}),
        ("As 2s 3s Jh Jd Jc 7c 5d", ["--taken", "7c"], {"discard": "5d", "can_close": False}),
        ("7h 7h 7d 7d 7c 7c As", ["--players", "5"], {"points": 1, "can_close": True}),
        ("A♠, 2S, 3s, sota de oros, jh, JC, 1h", [], {"loose": ["Ah"]}),
        ("1e 2e 3e 10o 10c 10b 7c", ["--cards", "spanish"], {"loose": ["7h"]}),
    ],
)
def test_worked_examples(cards, flags, expected):
    assert expected.items() <= json.loads(hand(cards, *flags, "--json")).items()


@pytest.mark.parametrize(
    "table", ["2h 3h 4h, Qs Qd Qc", "4h,2h,3h | Qs,Qd,Qc", "[2h 3h 4h] [Qs Qd Qc]"]
)
def test_a_hand_is_scored_against_a_closers_melds(table):
    flags = ["--table", table, "--rules", "spanish", "--json"]
    result = json.loads(hand("5h 6h Qh As 2d 4c Kc", *flags))
    assert (result["points"], result["laid_off"]) == (17, ["5h", "6h", "Qh"])


@pytest.mark.parametrize(
    ("cards", "flags", "words"),
    [
        ("As 2s 3s Jh Jd Jc 7c", [], "cannot close: 7 loose points, and a close allows 5"),
        ("As 2s 3s Jh Jd Jc 5c", [], "can close: 5 loose"),
        ("3s 4s 5s 6s 7s Ah Ad", ["--set", "max_loose_cards=1"], "2 cards are loose"),
        ("As 2s 3s 4s 5s 6s 7s", [], "a chinchón"),
        ("1e 2e 3e 10o 11c 12b 7c", ["--cards", "spanish"], "sota de oros"),
        ("5h 6h Qh As 2d 4c Kc", ["--table", "2h 3h 4h"], "adds 38.\nThese rules let nothing"),
    ],
)
def test_the_reason_is_given(cards, flags, words):
    assert words in hand(cards, *flags)


@pytest.mark.parametrize(
    ("cards", "flags", "words"),
    [
        ("As 2s", [], "not 2"),
        ("As As 3s Jh Jd Jc 7c", [], "two decks need 5"),
        ("XX 2s 3s Jh Jd Jc 7c", [], "no jokers"),
        ("Zs 2s 3s Jh Jd Jc 7c", [], "'Zs' is not a card"),
        ("As 2s 3s Jh Jd Jc 7c", ["--table", "2h 3h 5h"], "neither a set nor a run"),
        ("As 2s 3s Jh Jd Jc 7c", ["--table", "As Ah Ad"], "As is used 2 times"),
        ("As 2s 3s Jh Jd Jc 7c 5d", ["--table", "2h 3h 4h"], "7 cards"),
        ("As 2s 3s Jh Jd Jc 7c 5d", ["--taken", "Kh"], "--taken"),
        ("As 2s 3s Jh Jd Jc 7c", ["--players", "7"], "at most 6"),
    ],
)
def test_bad_input_is_named(cards, flags, words):
    assert words in hand(cards, *flags, code=2)


def test_a_review_agrees_with_a_real_round():
    rng = random.Random(8)
    closes = 0
    for _ in range(300):
        rules = replace(random_rules(rng), first_turn_close=True, closer_may_bust=True)
        solver, cards = solver_for(rules), dense_cards(rng, rules, 8)
        rest = rules.cards(5)
        for card in cards:
            rest.remove(card)
        _, now = position(" ".join([*cards[:7], *rest[:29], cards[7]]), rules, players=5)
        best = review(solver, cards)
        assert best.closes == now.can_close()
        for card in set(cards) - {solver.joker}:
            kept = cards.copy()
            kept.remove(card)
            assert review(solver, kept).can_close == (card in best.closes)
        if best.can_close:
            closes += 1
            now.close(best.discard)
            assert now.showdown.hands[0].points == best.close_score
        else:
            assert best.points == min(solver.points_after(cards).values())
    assert 50 < closes < 250


def test_lines_are_read_as_saved_and_a_bad_one_is_numbered():
    lines = "\ufeffAs 2s 3s Jh Jd Jc 7c\r\n\r\nas,2s,3s,jh,jd,jc,7c,5d\r\nAs 2s\r\n"
    done = run("hand", "-", "--json", input=lines, code=2)
    assert [json.loads(line)["points"] for line in done.stdout.splitlines()] == [7, 5]
    assert "line 4: a hand is 7 cards" in done.stderr
    assert "line 1: a hand takes at most" in run("hand", "-", input="As " * 9999, code=2).stderr


def test_each_line_is_answered_before_the_next_is_read():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*CHINCHON, "hand", "-"], **pipes) as process:
        process.stdin.write("As 2s 3s Jh Jd Jc 7c 5d\n")
        assert process.stdout.readline() == "  5  [As 2s 3s] [Jh Jd Jc] 5d; close with 7c\n"
