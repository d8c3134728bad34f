import json
import re
import textwrap
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml

from chinchon_bots import BUILT_INS
from chinchon_bots.greedy import GreedyBot
from chinchon_referee.errors import InputError
from chinchon_referee.files.schema import file_schema
from chinchon_referee.teaching.loading import COURSE, load_scripts
from chinchon_referee.teaching.script_file import ScriptFile
from tests.support.cli import ROOT, run, run_json, write_bot
from tests.teaching.scripts import failures, loaded, played

CLOSE = """\
rules: classic
seats: [{name: Ana}, {name: Luis}]
scores: [0, 96]
rounds:
  - hands: [As 2s 3s Jh Jd Jc 7c, 2h 4d 6c Qs Kd Kc 5h]
    top: Kh
    stock: 5d
    moves: [stock close 7c]
    expect: {closer: 0, points: [5, 47], scores: [5, 143], out: [1]}
expect: {places: [1, 2]}
"""
ROUND_EXPECTS = "{closer: 0, points: [5, 47], scores: [5, 143], out: [1]}"
EXERCISE = CLOSE.replace("{name: Ana}", "{bot: student}").replace("moves: [stock close 7c]", "")


def changed(*pairs, text=CLOSE):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


@pytest.mark.parametrize(
    ("edit", "found"),
    [
        ((), []),
        (("[5, 47]", "[5, 46]"), [("round 1: points", "[5, 46]", "[5, 47]")]),
        (("closer: 0", "closer: null"), [("round 1: closer", "null", "0")]),
        (("out: [1]", "out: []"), [("round 1: out", "[]", "[1]")]),
        (("[1, 2]", "[2, 1]"), [("the match: places", "[2, 1]", "[1, 2]")]),
        (("closer: 0", "melds: Jc Jh Jd | As 2s 3s, reason: close"), []),
        (("closer: 0", "melds: Jc Jh Jd"), [("round 1: melds", "Jc Jh Jd", "As 2s 3s | Jh Jd Jc")]),
        (("closer: 0", "illegal: true"), [("round 1: illegal", "true", "every move was legal")]),
        (
            ("close 7c]", "close 7c, stock discard 2h]"),
            [("round 1: moves are left over", "stock discard 2h", "the round had ended")],
        ),
        (
            ("close 7c", "discard 7c", ROUND_EXPECTS, "{closer: 0}"),
            [
                (
                    "round 1 did not finish",
                    "closer: 0",
                    "play stopped in round 1: Luis has no move left",
                )
            ],
        ),
        (
            ("[0, 96]", "[0, 0]", ROUND_EXPECTS, ""),
            [
                (
                    "the match did not finish",
                    "places: [1, 2]",
                    "play stopped after round 1, the last listed",
                )
            ],
        ),
        (
            ("\nexpect:", "\n  - expect: {closer: 1}\nexpect:"),
            [("round 2 did not finish", "closer: 1", "the match had ended")],
        ),
    ],
)
def test_expected_stands_beside_actual(tmp_path, edit, found):
    assert failures(tmp_path, changed(*edit)) == found


def test_an_illegal_move_names_its_rule_unless_it_is_expected(tmp_path):
    illegal = changed("close 7c", "close 5d", "[1, 2]", "[2, 1]")
    ((what, _, _),) = failures(tmp_path, illegal)
    assert "`stock close 5d` is illegal: closing with 5d leaves 7 loose points" in what
    for expected in ("{illegal: true}", "{illegal: Leaves 7, reason: forfeit}"):
        assert failures(tmp_path, changed(ROUND_EXPECTS, expected, text=illegal)) == []
    assert failures(tmp_path, changed(ROUND_EXPECTS, "{illegal: joker}", text=illegal))


@pytest.mark.parametrize(
    ("accepted", "passes"),
    [
        ("any", True),
        ("stock", True),
        ("close", True),
        ("stock close 5d or 7c", True),
        ("pile discard 7c OR stock close 7c", True),
        ("close 7c melds Jd Jh Jc | As 2s 3s", True),
        ("pile", False),
        ("pile discard Kh or close 7c", False),
        ("any discard", False),
        ("close 5d", False),
        ("close 7c melds As 2s 3s", False),
        ("any, any", False),
    ],
)
def test_any_of_several_moves_may_be_right(tmp_path, accepted, passes):
    text = changed(ROUND_EXPECTS, f"{{moves: [{accepted}]}}", text=EXERCISE)
    assert (not failures(tmp_path, text, GreedyBot)) == passes


def test_house_rules_a_seat_that_starts_out_and_a_reentry(tmp_path):
    text = """
        rules: {deck: 48, wild_ace: true, lay_off: always, reentries: 1, face_points: [10, 11, 12]}
        seats: [{}, {}, {}, {}]
        scores: [0, 120, 90, 10]
        rounds:
          - hands: [7s 8s 9s Kh Kd Ad 2c, null, Js Qh Qc 3h 5d 7c 9h, Ah 2h 4h As 2s 4s Ac]
            stock: Jc
            moves: stock close Jc
            expect:
              laid_off: [null, null, Js, null]
              points: [2, null, 46, 12]
              reentered: [2]
              scores: [2, 120, 22, 22]
          - hands: [any, null, any, any]
            moves: [pile forfeit timeout, forfeit]
        expect: {places: [1, 2, 4, 4]}
    """
    assert failures(tmp_path, text) == []


def test_unnamed_cards_follow_from_the_seed_however_it_is_written(tmp_path):
    def totals(seed):
        text = f"{{seed: {seed}, rules: {{limit: 1}}, seats: [{{bot: greedy}}, {{bot: greedy}}], "
        verdict = played(loaded(tmp_path, text + "rounds: [{}]}"), GreedyBot)
        return [seat.total for seat in verdict.outcome.seats]

    assert totals("7") == totals("'7'") != totals("8")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("Jc 7c,", "Jc 7c 6h 7h,"), r":5: rounds\[0\].hands\[0\]: a hand has 7 cards, not 9"),
        (("Jc 7c,", "Jc,"), ":5: .* not 6"),
        (("top: Kh", "top: Kd"), ":6: .*Kd is used 2 times"),
        (("top: Kh", "top: Kh Qh"), ":6: .*one card starts the pile"),
        (("stock: 5d", "stock: joker"), ":7: .*no jokers"),
        (("close 7c", "close 8c"), ":8: .*8c is not in the 40-card deck"),
        (("stock close", "stok close"), ":8: .*did you mean 'stock'"),
        (("stock close 7c", "stock"), ":8: .*not a whole move"),
        (("close 7c", "discard 7c melds As 2s 3s"), ":8: .*only a close"),
        (("close 7c", "forfeit soon"), ":8: .*after `forfeit`"),
        (("closer: 0", "closer: 2"), ":9: .*no seat 2"),
        (("closer: 0", "closr: 0"), ":9: .*did you mean 'closer'"),
        (("closer: 0", "moves: any"), ":9: .*no seat has a bot"),
        (("[5, 47]", "[5]"), ":9: .*one per seat"),
        (("[0, 96]", "[0, 101]"), ":3: .*past the limit"),
        (("2h 4d 6c Qs Kd Kc 5h", "null"), ":5: .*seat 1 is still in"),
        (("Luis", "Ana"), ":2: .*two seats are named 'Ana'"),
        (("{name: Luis}", "{bot: gredy}"), ":2: .*did you mean 'greedy'"),
        (("{name: Ana}, {name: Luis}", "{bot: student}, {bot: student}"), ":2: .*only one seat"),
        (("classic", "spanish", "{name: Luis}", "{}, {}, {}, {}"), ":2: .*at most 4 seats"),
        (("top: Kh", "top: Kd", "close 7c", "close 8c"), "(?s):6: .*:8: "),
        (
            ("[0, 96]", "[0, 0]", ROUND_EXPECTS, "\n  - hands: [any, null]"),
            r":10: rounds\[1\].hands\[1\]: seat 1 is still in",
        ),
    ],
)
def test_an_impossible_set_up_is_refused_at_its_line(tmp_path, edit, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, changed(*edit))


def test_a_reshuffle_can_hold_only_cards_of_the_pile(tmp_path):
    stock = [rank + "c" for rank in "A234567JQK"] + ["Kd"]
    hands = ["As 2s 3s 4s 5s 6s 7s", "Ah 2h 3h 4h 5h 6h 7h", "Ad 2d 3d 4d 5d 6d 7d"]
    plan = {
        "hands": [*hands, "Js Qs Ks Jh Qh Kh Jd"],
        "top": "Qd",
        "stock": stock,
        "moves": [f"stock discard {card}" for card in (*stock, "Qd")],
    }

    def text(reshuffle):
        return json.dumps({"seats": [{}] * 4, "rounds": [plan | {"reshuffles": [reshuffle]}]})

    assert failures(tmp_path, text("Qd")) == []
    with pytest.raises(InputError, match="Kd is not among the cards that are shuffled"):
        loaded(tmp_path, text("Kd"))


@pytest.mark.parametrize(
    "data",
    [
        CLOSE.replace("\n", "\r\n").encode("utf-16"),
        changed("classic", "CLASSIC", "stock close 7c", "Stock Close 7♣", "96", "'96'").encode(),
        changed("As 2s 3s Jh Jd Jc 7c", "[as, 2S, 3♠, sota de copas, Jd, Jc, 7c]").encode(),
        changed("[stock close 7c]", "stock, close 7c", "rounds:", "title:\nrounds:").encode(),
    ],
)
def test_a_file_as_people_write_it_means_the_same(tmp_path, data):
    clean = loaded(tmp_path, CLOSE)
    (tmp_path / "typed.yaml").write_bytes(data)
    assert load_scripts([tmp_path / "typed.yaml"], BUILT_INS)[0].script == clean


def test_the_schema_fits_the_course():
    validator = jsonschema.Draft7Validator(file_schema(ScriptFile))
    for text in (CLOSE, *(path.read_bytes() for path in COURSE.iterdir())):
        validator.validate(yaml.safe_load(text))
    assert not validator.is_valid(yaml.safe_load(changed("closer", "closr")))


@pytest.mark.parametrize("page", ["scripts.md", "teaching.md"])
def test_the_manuals_scripts_pass(tmp_path, page):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    scripts = [block for block in blocks if "seats:" in block]
    assert scripts
    for text in scripts:
        assert failures(tmp_path, text, GreedyBot) == []


def test_the_command_tells_the_play_and_writes_junit(tmp_path):
    (tmp_path / "a.yaml").write_text(changed("{name: Luis}", "{bot: greedy}"))
    wrong = 'title: "<b>\\e[31m"\nexplanation: Count again.\n' + changed("[5, 47]", "[5, 46]")
    (tmp_path / "b.yaml").write_text(wrong)
    out = run("script", tmp_path, "--junit", tmp_path / "ci" / "scripts.xml", code=1).stdout
    report = "round 1: points\n  expected: [5, 46]\n  actual:   [5, 47]\nCount again."
    assert "closes with 7c" in out and "\x1b" not in out and "1 of 2 passed" in out
    assert textwrap.indent(report, " " * 6) in out
    (suite,) = ElementTree.parse(tmp_path / "ci" / "scripts.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert [case.findtext("failure") for case in suite] == [None, report]


def test_a_bots_fault_fails_its_exercise(tmp_path):
    (tmp_path / "a.yaml").write_text(EXERCISE)
    bot = write_bot(tmp_path / "bot.py", "def discard(m): 1 / 0")
    assert "--bot" in run("script", tmp_path / "a.yaml", code=2).stderr
    (script,) = run_json("script", tmp_path / "a.yaml", "--bot", bot, code=1)["scripts"]
    assert "ZeroDivisionError" in script["failures"][0]["fault"]["log"]


def test_the_model_runs_in_the_sandbox_on_the_installed_course():
    run("script", COURSE / "20-deny-lay-offs.yaml", "--bot", "model")
