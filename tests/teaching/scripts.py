"""Loading and playing scripts in this process."""

import textwrap

from chinchon_bots import BUILT_INS
from chinchon_referee.bots.settings import Clock
from chinchon_referee.match.in_process import InProcessSeat
from chinchon_referee.teaching.loading import load_scripts
from chinchon_referee.teaching.playing import play_script

CLOCK = Clock().per_match


def loaded(folder, text):
    path = folder / "script.yaml"
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return load_scripts([path], BUILT_INS)[0].script


def played(script, make_bot=None):
    """The verdict, with a bot from `make_bot` at each seat that is not scripted."""
    return play_script(script, lambda _: InProcessSeat(make_bot(), CLOCK), CLOCK)


def failures(folder, text, make_bot=None):
    verdict = played(loaded(folder, text), make_bot)
    return [(failure.what, failure.expected, failure.actual) for failure in verdict.failures]
