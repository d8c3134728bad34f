import json
import os

import jsonschema
import pytest
import yaml

from chinchon_bots import BUILT_INS
from chinchon_referee.errors import InputError
from chinchon_referee.tournament.event_file import load_event
from tests.support.cli import ROOT, export, rows, run, run_json, write_bot

BOTS = "bots: [greedy, random]\n"


def load(tmp_path, text):
    (tmp_path / "cup.yaml").write_text(text)
    return load_event(tmp_path / "cup.yaml", BUILT_INS)


def test_yamls_traps_do_not_bite(tmp_path):
    event = load(
        tmp_path,
        "seed: 007\nsandbox: off\nformat: Gauntlet\ndeals: '3'\nclock:\nbots:\n"
        "- &base {name: no, run: greedy}\n- {<<: *base, name: 007}\n- {<<: *base, name: 1.10}",
    )
    assert [bot.name for bot in event.bots] == ["no", "007", "1.10"]
    assert (event.seed, event.conditions.sandbox, event.format) == ("007", False, "gauntlet")


def test_names_keep_their_joiners_and_get_plain_spaces(tmp_path):
    event = load(tmp_path, 'bots: [greedy, {name: "Jose\\u0301\\u00a0a\\u200cb", run: random}]')
    assert event.bots[1].name == "Jos\u00e9 a\u200cb"


def test_a_given_name_is_kept_and_a_default_one_is_numbered(tmp_path):
    event = load(tmp_path, "bots: [greedy, {name: greedy, run: random}, greedy]")
    assert [bot.name for bot in event.bots] == ["greedy#2", "greedy", "greedy#3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOTS + "dealz: 3", "cup.yaml:2: .*did you mean 'deals'"),
        (BOTS + "deals: 2000000", "cup.yaml:2: deals"),
        (BOTS + "rules: spanish\ntable_size: 5", "cup.yaml:3: table_size: .*at most 4"),
        (BOTS + "rules: {wild_ace: on, jokers: 2}", "cup.yaml:2: rules: .*wild_ace"),
        (BOTS + "wrapper: no-such-runtime x", "cup.yaml:2: wrapper"),
        (BOTS + "submissions: absent", "cup.yaml:2: submissions: .*no folder"),
        ("bots:\n- greedy\n- absent.py", r"cup.yaml:3: bots\[1\]: .*no bot"),
        ("bots:\n- {name: a, run: greedy}\n- {name: a, run: random}", "cup.yaml:3: .*named 'a'"),
        ("bots:\n- greedy\n- {name: a}", "cup.yaml:3: .*`run` or `dir`"),
        ("bots:\n- greedy\n- {run: random, allow_read: absent}", "cup.yaml:3: .*allow_read"),
        ("bots: [greedy]", "at least 2 bots"),
        ("name: nobody", "at least 2 bots"),
        ("table_size: 4\nbots: [" + "greedy, " * 60 + "]", "487,635 tables"),
        ("bots: [" + "greedy, " * 1001 + "]", "1,?000"),
        ("table_size: 3\nbots:\n- gredy\n- {dir: absent}\n- random", "(?s)yaml:3.*yaml:4"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_a_bad_file_is_exit_2_before_anything_is_stored(cup):
    assert "cup.yaml:" in cup.set(clock={"move_ms": "fast"}).refusal()
    assert not cup.results.exists()


def test_a_file_from_windows_run_from_elsewhere_in_the_c_locale(tmp_path):
    write_bot(tmp_path / "home" / "my bots" / "Begoña.py")
    text = "name: Año\r\nseed: 42\r\ndeals: 1\r\nbots:\r\n- greedy\r\n- ~/my bots/Begoña.py\r\n"
    (tmp_path / "cup.yaml").write_text(text, encoding="utf-16")
    (tmp_path / "clean.yaml").write_text("deals: 1\nbots: [greedy, home/my bots/Begoña.py]")
    env = {**os.environ, "LC_ALL": "C", "HOME": str(tmp_path / "home")}
    assert "Begoña" in rows(
        run_json("tournament", tmp_path / "cup.yaml", "--no-sandbox", env=env, cwd="/")
    )
    run("tournament", "clean.yaml", "--seed", "42", "--no-sandbox", cwd=tmp_path)
    assert export(tmp_path / "cup.results") == export(tmp_path / "clean.results")


def test_the_examples_fit_their_schemas():
    schemas = {name: json.loads(run("schema", name).stdout) for name in ("tournament", "rules")}
    examples = [("tournament", ROOT / "examples" / "demo.yaml")]
    examples += [("rules", path) for path in (ROOT / "examples" / "rules").iterdir()]
    for kind, path in examples:
        jsonschema.validate(yaml.safe_load(path.read_bytes()), schemas[kind])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"dealz": 3}, schemas["tournament"])


def test_an_unknown_key_hides_no_other_mistake(cup):
    refusal = cup.set(bots=["gredy", "random"], dealz=5).refusal()
    assert "did you mean 'deals'" in refusal and "did you mean 'greedy'" in refusal
