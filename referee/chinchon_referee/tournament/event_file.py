"""A tournament's YAML file."""

import os
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from chinchon_protocol.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from chinchon_referee.bots.naming import (
    Build,
    BuiltIns,
    Name,
    clean_name,
    find_bot,
    folder_bot,
    unopened_bot,
    with_distinct_names,
)
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Clock, Conditions, Limits
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import Document, load, similar_file
from chinchon_referee.files.nodes import KeyPath
from chinchon_referee.files.rules import RulesSection, rules_in, seats_problem
from chinchon_referee.files.suggest import as_name, quoted
from chinchon_referee.tournament.event import (
    MAX_BOTS,
    MAX_DEALS,
    SAFE_SEED_LENGTH,
    SHORT_SEED,
    Event,
    Format,
)
from chinchon_referee.tournament.schedule import MAX_TABLES, check_size
from chinchon_referee.tournament.submissions import is_in_folder


def _about(text: str, **limits: Any) -> Meta:
    return Meta(description=text, **limits)


class BotEntry(Struct, frozen=True):
    """A bot with settings of its own. It needs `run` or `dir`."""

    name: Name | None = None
    dir: Annotated[str, _about("The bot's folder")] | None = None
    run: Annotated[str, _about("Its command; without `dir`, any way of naming a bot")] | None = None
    build: Build | None = None
    team: Annotated[str, _about("Team-mates never share a table of 3 or more")] = ""
    env: Annotated[dict[str, str], _about("Added to its environment")] = {}
    allow_read: Annotated[str | list[str], _about("Further paths that it may read")] = []


class TermsFile(Struct, frozen=True):
    """The keys that an event's file and a class's file share."""

    name: Annotated[str, _about("The title", max_length=200)] | None = None
    rules: RulesSection | None = None
    deals: Annotated[int, _about("Deals per table", ge=1, le=MAX_DEALS)] = 50
    seed: Annotated[str, _about("Leave it out for a secret one", min_length=1)] | None = None
    clock: Clock = Clock()
    limits: Limits = Limits()
    sandbox: Annotated[bool, _about("Confine the bots")] = True
    hints: Annotated[bool, _about("Give loose points to the bots that ask")] = True
    wrapper: Annotated[str | list[str], _about("A command put in front of each bot's")] = []
    submissions: Annotated[str, _about("A folder: each file, folder or zip is a bot")] | None = None


class EventFile(TermsFile, frozen=True):
    """A tournament. It needs `bots` or `submissions`."""

    format: Annotated[Format, _about("A gauntlet is the first bot against the rest")] = (
        "round_robin"
    )
    table_size: Annotated[int, _about("Seats at a table", ge=MIN_PLAYERS, le=MAX_PLAYERS)] = 2
    tables_per_bot: (
        Annotated[int, _about("A balanced selection of the tables", ge=1, le=MAX_TABLES)] | None
    ) = None
    bots: Annotated[list[str | BotEntry], Meta(max_length=MAX_BOTS)] = []


def load_event(path: Path, built_ins: BuiltIns) -> Event:
    document = load(path, EventFile, will_check=True)
    file = document.value
    rules, conditions = terms_in(document)
    submissions = submissions_in(document)
    bots = bots_in(document, "bots", file.bots, built_ins, submissions)
    if problem := seats_problem(rules, file.table_size):
        document.problem(("table_size",), problem)
    if not file.submissions and len(file.bots) < file.table_size:
        document.problem(
            ("bots",),
            f"tables of {file.table_size} need at least {file.table_size} bots, "
            f"under `bots` or in `submissions`; there are {len(file.bots)}",
        )
    if file.format == "gauntlet" and not file.bots:
        document.problem(("format",), "a gauntlet needs its champion first under `bots`")
    event = Event(
        "tournament",
        as_name(file.name or path.stem),
        rules,
        conditions,
        file.seed,
        bots,
        file.table_size,
        file.deals * file.table_size,
        file.format,
        file.tables_per_bot,
        submissions,
    )
    try:
        check_size(event, len(bots))
    except InputError as error:
        document.problem(("table_size",), str(error))
    document.check()
    return event


def load_terms(path: Path, kind: type[EventFile] = EventFile) -> tuple[Rules, Conditions]:
    """Only the rules and conditions, so an entrant needs none of the bots that the file names."""
    document = load(path, kind)
    terms = terms_in(document)
    document.check()
    return terms


def terms_in(document: Document[Any]) -> tuple[Rules, Conditions]:
    """The rules and conditions of a TermsFile. The file itself is kept from bots."""
    file: TermsFile = document.value
    rules = rules_in(document, ("rules",), file.rules)
    try:
        wrapper = shlex.split(file.wrapper) if isinstance(file.wrapper, str) else file.wrapper
    except ValueError as error:
        document.problem(("wrapper",), str(error))
        wrapper = []
    if wrapper:
        program = str(document.resolve(wrapper[0])) if os.sep in wrapper[0] else wrapper[0]
        wrapper = [program, *wrapper[1:]]
        if not shutil.which(program):
            document.problem(("wrapper",), f"there is no program {quoted(program)}")
    secret = os.path.realpath(document.path)
    return rules, Conditions(
        file.clock, file.limits, file.hints, file.sandbox, tuple(wrapper), (secret,)
    )


def submissions_in(document: Document[Any]) -> Path | None:
    file: TermsFile = document.value
    if file.submissions is None:
        return None
    if file.seed and len(file.seed) < SAFE_SEED_LENGTH:
        document.problem(("seed",), SHORT_SEED)
    return _existing(document, ("submissions",), file.submissions, folder=True)


def bots_in(
    document: Document[Any],
    key: str,
    entries: list[str | BotEntry],
    built_ins: BuiltIns,
    submissions: Path | None = None,
) -> list[Program]:
    """The bots of a list in a file. A name that the file gives must be given once."""
    bots: list[tuple[bool, Program]] = []
    given: set[str] = set()
    for index, item in enumerate(entries):
        entry = BotEntry(run=item) if isinstance(item, str) else item
        try:
            bot = _entry_bot(document, (key, index), entry, built_ins, submissions)
        except InputError as error:
            document.problem((key, index), str(error).replace("\n", "; "))
            continue
        if bot and entry.name:
            if bot.name in given:
                document.problem((key, index, "name"), f"two bots are named {quoted(bot.name)}")
            given.add(bot.name)
        bots += [(bool(entry.name), bot)] if bot else []
    # A bot with a given name keeps it, and any other that has it too takes the number.
    order = sorted(range(len(bots)), key=lambda index: not bots[index][0])
    named = dict(zip(order, with_distinct_names([bots[i][1] for i in order]), strict=True))
    return [named[index] for index in range(len(bots))]


def _entry_bot(
    document: Document[Any],
    where: KeyPath,
    entry: BotEntry,
    built_ins: BuiltIns,
    submissions: Path | None,
) -> Program | None:
    paths = [entry.allow_read] if isinstance(entry.allow_read, str) else entry.allow_read
    readable = [_existing(document, (*where, "allow_read"), path) for path in paths]
    for name, value in entry.env.items():
        if not name or "=" in name or "\0" in name + value:
            document.problem((*where, "env", name), "cannot be an environment variable")
    submitted = submissions and _submission_named(document, entry, submissions)
    if submitted and entry.run not in built_ins:
        bot = unopened_bot(submitted)
    elif entry.dir is not None:
        folder = _existing(document, (*where, "dir"), entry.dir, folder=True)
        if folder is None:
            return None
        bot = folder_bot(folder, entry.run, entry.build)
    elif entry.build is not None:
        raise InputError("`build` needs `dir`, the folder to build in")
    elif entry.run is None:
        raise InputError("a bot needs `run` or `dir`")
    else:
        bot = find_bot(entry.run, document.resolve("."), built_ins)
    return replace(
        bot,
        name=clean_name(entry.name or bot.name),
        team=as_name(entry.team).casefold(),
        env=tuple(sorted(entry.env.items())),
        allow_read=tuple(map(str, filter(None, readable))),
    )


def _submission_named(document: Document[Any], entry: BotEntry, folder: Path) -> Path | None:
    """An entry that only points at a submission leaves it a submission."""
    given = [text for text in (entry.dir, entry.run) if text is not None]
    if len(given) != 1 or entry.build is not None:
        return None
    path = document.resolve(given[0])
    return path if os.path.exists(path) and is_in_folder(path, folder) else None


def _existing(
    document: Document[Any], where: KeyPath, text: str, folder: bool = False
) -> Path | None:
    path = document.resolve(text)
    if os.path.isdir(path) if folder else os.path.exists(path):
        return path
    what = "folder" if folder else "file or folder"
    document.problem(where, f"there is no {what} {quoted(text)}{similar_file(path)}")
    return None
