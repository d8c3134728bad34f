import json

import pytest
import yaml
from jsonschema import Draft7Validator

from chinchon_referee.files.rules import RulesSection
from chinchon_referee.files.schema import file_schema
from tests.files.samples import Event, loaded, mistakes

EDITOR = Draft7Validator(file_schema(Event))


@pytest.mark.parametrize("kind", [Event, RulesSection])
def test_the_schema_is_valid_json_schema(kind):
    Draft7Validator.check_schema(json.loads(json.dumps(file_schema(kind))))


def test_an_editor_is_told_descriptions_and_defaults():
    clock = file_schema(Event)["properties"]["clock"]["anyOf"][0]
    move_ms = clock["properties"]["move_ms"]
    assert (move_ms["description"], move_ms["default"]) == ("Time for a move", 100)


@pytest.mark.parametrize(
    "content",
    [
        "bots: [007, no, {name: 1.10, dir: x, run: [a, 1], env: {N: 1}}]\nseed: 42",
        "bots: [a]\nclock:\nrules:\ndeals: '20'\nsandbox: 'OFF'\nformat: Gauntlet\nalpha: 1e-2",
        "bots: [a]\nrules: {preset: Spanish, chinchon_points: none, face_points: [8, 9, 10]}",
        "bots: [a]\nrules: spanish\nhands: [null, As]\nout: [1]\ncloser: null",
    ],
)
def test_what_the_loader_accepts_an_editor_accepts(tmp_path, content):
    loaded(tmp_path, content)
    EDITOR.validate(yaml.safe_load(content))


@pytest.mark.parametrize(
    "content",
    [
        "deals: 3",
        "bots: []",
        "bots: [{name: a, folder: b}]",
        "bots: [a]\ndealz: 3",
        "bots: [a]\ndeals: 0",
        "bots: [a]\ndeals: many",
        "bots: [a]\nformat: swiss",
        "bots: [a]\nrules: {jokers: 1}",
        "bots: [a]\nrules: {face_points: [8, 9]}",
    ],
)
def test_what_the_loader_refuses_an_editor_marks(tmp_path, content):
    assert mistakes(tmp_path, content)
    assert not EDITOR.is_valid(yaml.safe_load(content))
