import random
from pathlib import Path

import pytest
from msgspec.structs import replace

import chinchon_bots
from chinchon_bots import BUILT_INS
from chinchon_bots.random_bot import RandomBot
from chinchon_protocol.rules import CLASSIC, SPANISH
from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.match.compliance import check_bot
from chinchon_referee.match.in_process import InProcessSeat
from chinchon_referee.match.runner import Runner
from chinchon_referee.tournament.event_file import load_event
from tests.authors.hosted import hosted
from tests.support.cli import require, run, run_json
from tests.support.samples import random_rules

TOOLCHAINS = {
    "python": [],
    "javascript": ["node"],
    "java": ["javac", "java"],
    "c": ["cc"],
    "rust": ["rustc"],
    "shell": ["sh"],
}


def against_random(host, bot, rules, players, deal):
    clock = host.conditions.clock.per_match
    seats = [InProcessSeat(RandomBot(), clock) for _ in range(players)]
    seats[deal % players] = ProcessSeat(host, bot, "starter")
    record = Runner(Match(rules, players, Deal("starters", str(deal))), seats, clock).play()
    outcome = record.outcome.seats[deal % players]
    assert outcome.fault is None, (rules, outcome.fault)
    return outcome.score


@pytest.mark.parametrize("language", TOOLCHAINS)
def test_a_starter_passes_the_check_beats_random_and_plays_any_rules(language, tmp_path):
    require(*TOOLCHAINS[language])
    folder = tmp_path / "my bot"
    assert f"chinchon match '{folder}' random" in run("new", language, folder).stdout
    assert sum(file.read_text().count("YOUR STRATEGY") for file in folder.iterdir()) == 1
    rng = random.Random(language)
    with hosted(folder) as (host, bot):
        assert {step.status for step in check_bot(host, bot)} == {"passed"}
        for first, rules in [(0, CLASSIC), (10, SPANISH)]:
            assert sum(against_random(host, bot, rules, 2, first + n) for n in range(10)) >= 9
        with BotHost(replace(host.conditions, hints=False), host.workspace) as no_hints:
            for deal in range(20, 40):
                either = rng.choice([host, no_hints])
                against_random(either, bot, random_rules(rng), rng.randint(2, 6), deal)


def test_new_writes_nothing_if_it_would_replace_a_file(tmp_path):
    (tmp_path / "bot.yaml").write_text("mine")
    assert "bot.yaml" in run("new", "python", tmp_path, code=2).stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"bot.yaml": "mine"}
    assert "not a folder" in run("new", "c", tmp_path / "bot.yaml", code=2).stderr


def test_a_folder_named_after_a_built_in_is_still_the_one_played(tmp_path):
    assert "chinchon match ./greedy random" in run("new", "shell", "greedy", cwd=tmp_path).stdout


def test_the_tournament_starter_runs_and_has_no_seed(tmp_path):
    run("new", "tournament", tmp_path)
    file = tmp_path / "tournament.yaml"
    assert load_event(file, BUILT_INS).seed is None
    assert run_json("tournament", file, "--deals", 1, "-j", 1)["matches"] == 6


def test_the_tournament_starter_shows_the_true_defaults():
    file = Path(chinchon_bots.__file__).parent / "starters/tournament/tournament.yaml"
    assert replace(load_event(file, BUILT_INS).conditions, secrets=()) == Conditions()
