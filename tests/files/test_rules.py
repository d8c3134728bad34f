import subprocess
import sys

import pytest
from msgspec import json, structs

from chinchon_protocol.rules import CLASSIC, SPANISH, Rules
from chinchon_referee.errors import InputError
from chinchon_referee.files.rules import load_rules, rules_in, seats_problem, with_options
from tests.files.samples import error_lines, loaded


def event_rules(folder, section):
    document = loaded(folder, f"bots: [a]\nrules: {section}\n")
    rules = rules_in(document, ("rules",), document.value.rules)
    document.check()
    return rules


@pytest.mark.parametrize(
    ("section", "rules"),
    [
        ("{}", CLASSIC),
        ("Spanish", SPANISH),
        ("{jokers: '2'}", Rules(jokers=2)),
        ("{preset: SPANISH, jokers: }", SPANISH),
        ("{preset: spanish, close_at: 5}", structs.replace(SPANISH, close_at=5)),
        ("{face_points: [8, 9, 10], chinchon_points: none}", Rules(face_points=(8, 9, 10))),
        (json.encode(SPANISH).decode(), SPANISH),
    ],
)
def test_a_section_and_a_rules_file_hold_the_same(tmp_path, section, rules):
    (tmp_path / "our table.yaml").write_text(section)
    assert event_rules(tmp_path, section) == rules
    assert event_rules(tmp_path, "our table.yaml") == rules
    assert load_rules(str(tmp_path / "our table.yaml")) == rules


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ("spansh", "nor a file; did you mean 'spanish'?"),
        ("{joker: 2}", "rules.joker: unknown key; did you mean 'jokers'?"),
        ("{jokers: 1}", "rules.jokers: expected 0 or 2, not '1'"),
        ("{face_points: [8, 0, 10]}", "rules.face_points[1]: must be at least 1"),
        ("{chinchon_points: 25}", "at most 0, not 25"),
        ("{preset: spanish, wild_ace: yes}", "rules: wild_ace cannot be combined with jokers"),
    ],
)
def test_a_bad_section(tmp_path, section, cause):
    [line] = error_lines(tmp_path, lambda: event_rules(tmp_path, section))
    assert line.startswith("event.yaml:2: rules")
    assert cause in line


@pytest.mark.parametrize(
    ("content", "told"),
    [("\n\nlimit: 0", "house.yaml:3: limit: must be"), ("house.yaml", "house.yaml:1: expected")],
)
def test_a_rules_file_tells_its_own_lines(tmp_path, content, told):
    (tmp_path / "house.yaml").write_text(content)
    [line] = error_lines(tmp_path, lambda: event_rules(tmp_path, "house.yaml"))
    assert line.startswith(told)


def test_an_unknown_name_suggests_a_preset():
    with pytest.raises(InputError, match="did you mean 'classic'"):
        load_rules("clasic")


@pytest.mark.parametrize(
    ("settings", "changes"),
    [
        (["face_points=8,9,10"], {"face_points": (8, 9, 10)}),
        (["joker_run_points=[-50, -25]"], {"joker_run_points": (-50, -25)}),
        (["chinchon_points=-25"], {"chinchon_points": -25}),
        (["chinchon_points=-25", "chinchon_points=none"], {}),
        (["wild_ace=ON", "jokers=0"], {"wild_ace": True, "jokers": 0}),
        (["lay-off = Never"], {"lay_off": "never"}),
    ],
)
def test_settings(settings, changes):
    assert with_options(SPANISH, settings) == structs.replace(SPANISH, **changes)


def test_bad_settings_each_name_their_flag(tmp_path):
    settings = ["jokers", "limt=5", "limit=0", "chinchon_points=", "face_points=8,9"]
    assert error_lines(tmp_path, lambda: with_options(CLASSIC, settings)) == [
        "--set jokers: expected OPTION=VALUE, such as jokers=2",
        "--set limt=5: unknown option; did you mean 'limit'?",
        "--set limit=0: must be at least 1 and at most 1000, not 0",
        "--set chinchon_points=: needs a value: expected a whole number or null",
        "--set face_points=8,9: needs exactly 3 items, but has 2",
    ]
    with pytest.raises(InputError, match="--set: wild_ace cannot be combined"):
        with_options(SPANISH, ["wild_ace=true"])


def test_seats():
    assert [seats for seats in range(8) if not seats_problem(SPANISH, seats)] == [2, 3, 4]
    assert "at most 4 seats" in seats_problem(SPANISH, 5)


def test_a_preset_and_settings_need_no_yaml():
    code = """
import sys
from chinchon_referee.files.rules import load_rules, with_options
with_options(load_rules("classic"), ["jokers=2"])
sys.exit("yaml" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
