"""Real bot processes, checked and played from the test's own process to save its start-up."""

from contextlib import contextmanager

from chinchon_cli.hosting import hosting
from chinchon_cli.terms import find_bots
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.match.compliance import check_bot


@contextmanager
def hosted(name, **conditions):
    with hosting(find_bots([str(name)]), Conditions(**conditions)) as (host, (bot,)):
        yield host, bot


def checked(name, rules=None, table_size=None, **conditions):
    with hosted(name, **conditions) as (host, bot):
        return {step.name: step for step in check_bot(host, bot, rules, table_size)}


def with_status(steps, status):
    return [name for name, step in steps.items() if step.status == status]
