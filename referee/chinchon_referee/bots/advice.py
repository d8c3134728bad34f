"""The likely fix for a fault, judged from what the bot did."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.program import PYTHON, Program
from chinchon_referee.bots.settings import Conditions

ON_EXIT: Final = "Leave the read loop when stdin ends, and exit with status 0."

# A word of the bot's commands or #! line, as a pattern, and how that language flushes.
_FLUSHES: Final = (
    (r"(python|pypy)[\d.]*|.*\.py", "print(line, flush=True)"),
    (r"node(js)?|deno|bun|.*\.[cm]?js", "console.log(line), as each line of stdin arrives"),
    (r"javac?|.*\.java", "System.out.flush(), or flush() on your own writer"),
    (r"rustc|cargo|.*\.rs", "io::stdout().flush(), or flush() on your BufWriter"),
    (r".*\+\+|.*\.(cpp|cc)", "std::cout << std::flush"),
    (r"g?cc|clang|.*\.c", "fflush(stdout)"),
    (r"go|.*\.go", "Flush() on your bufio.Writer"),
    (r"perl|.*\.pl", "$| = 1"),
    (r"ruby|.*\.rb", "$stdout.sync = true"),
    (r"jq", "jq --unbuffered"),
    (r"(ba|da|z)?sh|.*\.sh", "in a pipeline, use `stdbuf -oL`, `sed -u` or `jq --unbuffered`"),
)
_SANDBOX: Final = (
    "The sandbox may have refused this. A bot reads only the system and its own files, writes only "
    "to $TMPDIR, and has no network. Put what it needs in a folder with it, have the organiser add "
    "the path to `allow_read`, or, if you trust the bot, run with --no-sandbox."
)
_OWN_FILES: Final = (
    "A bot runs from a copy of its own files. One named by a file has only that file and the "
    "Python modules that it imports, and never a rival's. To bring more, name a folder."
)
_REPLY_IN_ORDER: Final = (
    "Reply exactly once to hello, draw and discard, each with its own action, and never to a "
    "notice (any other type): an extra line is taken as the reply to the next request."
)
_REPLIES: Final = (
    'The replies are {"action":"ready"}, {"action":"draw","from":"stock"} (or "pile"), '
    '{"action":"discard","card":"7h"} and {"action":"close","card":"7h"}. A notice gets no reply. '
    "Print anything else to stderr."
)
_INSTALL: Final = r"Install \g<name>, or put it on the PATH."
_DENIED: Final = (
    r"Permission denied|Operation not permitted|PermissionError|EACCES|EPERM|AccessDenied"
)
_LAST_LINES: Final = 12

# The field to search, the pattern, and the advice, which may name a group. The first match wins.
_WRONG_REPLIES: Final = (
    (
        "reply",
        r"""^\s*\{\s*["']?type["']?\s*[:=](?!.*action)(?=.*(protocol|seat|hand|scores))""",
        "That is the referee's own message, printed to stdout. Debug on stderr: any stdout line "
        "that starts with { is taken as a reply.",
    ),
    (
        "reply",
        r"^\s*\{\s*'action'",
        "That is a printed Python dict. Print json.dumps(reply) instead.",
    ),
    (
        "reply",
        r"^\s*\{\s*'",
        "That is a printed Python dict. Print a reply with json.dumps(reply), and anything else "
        "with file=sys.stderr.",
    ),
    (
        "reply",
        r"^\s*\{ \w+: .* \}\s*$",
        "That is a printed JavaScript object. Print JSON.stringify(reply) instead.",
    ),
    ("reply", r"^\s*\{\s*\}\s*$", _REPLY_IN_ORDER),
    (
        "reply",
        r"^\s*\{\s*$|^\s*\{.*,\s*$",
        "Write each reply on one line: turn off indenting or pretty-printing.",
    ),
    ("reply", r"\}\s*\{", "End each reply with a newline."),
    ("reply", r":\s*(True|False|None)\b", "JSON spells those true, false and null."),
    (
        "reply",
        r"^\s*\{\s*[A-Za-z]\w*\s*[:=]",
        "JSON puts keys and words in double quotes. In a shell, keep them with single quotes: "
        """echo '{"action":"ready"}'.""",
    ),
    (
        "rule",
        r"^there is no such card",
        'A card is a rank and a suit, as in "7h"; a joker is "XX".',
    ),
    ("rule", r"^the line is not a reply", _REPLIES),
    (
        "rule",
        r"^the reply is not one line of JSON",
        "Write each reply as one JSON object on a line of its own, and anything else to stderr.",
    ),
    ("rule", r"^a line on stdout is over", "Print to stderr whatever is not a reply."),
    ("rule", r"^the reply to hello", 'Read hello first, and answer it with {"action":"ready"}.'),
    ("rule", r"is due", _REPLY_IN_ORDER),
    ("rule", r"just taken from the pile", "Choose from `can_discard`, which leaves that card out."),
    ("rule", r"not in the hand", "Choose from the `can_discard` of the request being answered."),
    (
        "rule",
        r"declared meld",
        "Declare only melds that make a legal close, runs low to high, or leave `melds` out.",
    ),
    ("rule", r"closing with|may close|face-down", "Close only with a card from `can_close`."),
)
_DEATHS: Final = (
    ("rule", r"cannot run (?P<name>.+?): it is not installed", _INSTALL),
    ("log", r"(?m)(?P<name>(?<=: )[\w.+-]+): (command )?not found$", _INSTALL),
    ("log", r"(?m)env: \W?(?P<name>[\w.+-]+)\W?: No such file", _INSTALL),
    (
        "rule",
        r"^the build failed: it took",
        "Make the build quicker, or have `build_seconds` raised.",
    ),
    ("rule", r"^the build failed", "Mend what the build reports in the log."),
    ("rule", r"^cannot run \W?\./", "Check that `run` names a file that the folder or build has."),
    (
        "log",
        r"No module named 'chinchon",
        "The Python that ran it (the command's, or the folder's venv) lacks the SDK. Install "
        "chinchon there; or name the .py file itself, so that the referee's Python runs it.",
    ),
    (
        "log",
        r"No module named '(?P<name>\w+)",
        r"If \g<name> is a package, install it for the Python that runs the bot (for a .py file, "
        "chinchon's own). If it is yours, put it in a folder with the bot, and name that folder.",
    ),
    (
        "log",
        r"No such file|ENOENT|Cannot find module|(NoSuchFile|FileNotFound)Exception",
        _OWN_FILES,
    ),
    (
        "log",
        r"KeyError: 'points(_if_taken|_after)'",
        'Hints come only after {"action":"ready","hints":true}, and an event may turn them off.',
    ),
    (
        "log",
        r"KeyError: '(hand|top|stock|events|drawn|can_discard|can_close|time_ms)'",
        "Look at each message's `type` before its other keys, and ignore any type but hello, draw "
        "and discard.",
    ),
    ("log", r"announcement|added_later", "Ignore fields and types of message that you don't know."),
)


def with_advice(
    fault: Fault, bot: Program, conditions: Conditions, unflushed: bool = False
) -> Fault:
    """`unflushed` says that the missing reply came out when the bot's stdin was closed."""
    return replace(fault, advice=_advice(fault, bot, conditions, unflushed))


def _advice(fault: Fault, bot: Program, conditions: Conditions, unflushed: bool) -> str:
    if fault.rule.startswith("no reply came"):
        return _silence(fault, bot, conditions, unflushed)
    if fault.kind == "resources" or re.search(r"limit is|limit of \d+ MB", fault.rule):
        return "Use less, or have `limits` raised."
    if fault.kind == "crash" or re.match(r"it |cannot run|the build", fault.rule):
        return _death(fault, bot, conditions)
    return _first_match(_WRONG_REPLIES, fault)


def _first_match(slips: tuple[tuple[str, str, str], ...], fault: Fault) -> str:
    for field, pattern, advice in slips:
        if found := re.search(pattern, getattr(fault, field)):
            return found.expand(advice)
    return ""


def _death(fault: Fault, bot: Program, conditions: Conditions) -> str:
    # An error that the bot printed earlier, and survived, is not what it died of.
    last_words = "" if fault.exit_status == 0 else fault.log
    # A Java or JavaScript stack trace puts its cause first.
    if last_words.count("\n") > _LAST_LINES and not re.search(r"(?m)^ +at ", last_words):
        last_words = "\n".join(last_words.splitlines()[-_LAST_LINES:])
    if conditions.sandbox and re.search(_DENIED, last_words + fault.rule, re.IGNORECASE):
        return _SANDBOX
    if advice := _first_match(_DEATHS, replace(fault, log=last_words)):
        return advice
    if fault.exit_status is None:
        return "Keep stdout open until stdin ends." if "closed its stdout" in fault.rule else ""
    if fault.exit_status == 0:
        sdk = " With the SDK, end the file with MyBot().run()." if bot.run[0] == PYTHON else ""
        return "Keep reading requests in a loop until stdin ends." + sdk * (fault.kind == "start")
    advice = "The end of its log should say why." if fault.log else "Run it under a debugger."
    if fault.kind == "start":
        return advice
    return f"{advice} The cause may be a notice just before this request; --trace shows every line."


def _silence(fault: Fault, bot: Program, conditions: Conditions, unflushed: bool) -> str:
    clock, flush = conditions.clock, f"stdout after each reply ({_flush(bot)})"
    time_ms = re.search(r'"time_ms":(\d+)', fault.request)
    if fault.reply.lstrip().startswith("{"):
        return "End each reply with a newline."
    if re.search(r"action\\?[\"']\s*:", fault.reply + fault.log.rpartition("\n")[2]):
        return (
            "It printed what looks like a reply, but a reply is a line on stdout that starts "
            "with {: not on stderr, not in quotes, and with no prompt before it."
        )
    if time_ms and int(time_ms[1]) < clock.move_ms + clock.bank_ms // 2:
        return (
            f"It is too slow: whatever a reply takes beyond {clock.move_ms} ms comes out of "
            f"{clock.bank_ms} ms for the whole match. Each request's `time_ms` says what is left."
        )
    # Under a short clock, a reply that is merely late also comes out as the bot exits.
    allowed_ms = int(time_ms[1]) if time_ms else clock.start_ms
    if unflushed:
        late = " If it does both, it is just too slow." if allowed_ms < 2000 else ""
        return (
            f"Its reply came out only when it exited. Flush {flush}, "
            f"and read stdin a line at a time.{late}"
        )
    if fault.kind == "start":
        return (
            f'Answer hello with {{"action":"ready"}}, and flush {flush}. '
            "If the bot is only slow to start, raise --start-ms."
        )
    return (
        "It is stuck, too slow, or has no answer to this request. Answer within `time_ms`, "
        f"and flush {flush}."
    )


def _flush(bot: Program) -> str:
    """The commands say most about the language, then a #! line, then the files beside it."""
    words = [*bot.command.split(), *bot.build.split()]
    with suppress(OSError):
        program = Path(bot.folder, bot.run[0])
        if program.is_file():
            with program.open("rb") as file:
                first_line = file.readline(200)
            words += first_line.decode(errors="replace").split() * first_line.startswith(b"#!")
        if bot.folder and not bot.in_place:
            words += sorted(path.name for path in Path(bot.folder).iterdir())
    for word in words:
        for pattern, fix in _FLUSHES:
            if re.fullmatch(pattern, word.rpartition("/")[2]):
                return fix
    return "in C, fflush(stdout)"
