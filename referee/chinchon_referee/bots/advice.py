"""The likely fix for a fault, judged from what the bot did."""

import re
from typing import Final

from msgspec.structs import replace

from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions

_FLUSHES: Final = (
    (r"python|\.py\b", "print(line, flush=True)"),
    (r"node|\.[cm]?js\b", "console.log(line), as each line of stdin arrives"),
    (r"java", "System.out.flush()"),
    (r"rustc|cargo", "io::stdout().flush()"),
    (r"\+\+|\.cpp\b", "std::cout << std::flush"),
    (r"cc\b|clang|\bmake\b", "fflush(stdout)"),
    (r"\bperl\b|\.pl\b", "$| = 1"),
    (r"\bruby\b|\.rb\b", "$stdout.sync = true"),
    (r"sh\b", "echo the reply itself, or use `stdbuf -oL` or `jq --unbuffered` in a pipeline"),
)
_SANDBOX: Final = (
    "The sandbox may have refused this. A bot reads only the system and its own files, writes only "
    "to $TMPDIR, and has no network. Put what it needs in a folder with it, have the organiser add "
    "the path to `allow_read`, or, if you trust the bot, run with --no-sandbox."
)
_MISSING_FILE: Final = (
    "A bot runs from a copy of its own files. One named by a file has only that file and the "
    "Python modules that it imports, and never a rival's. To bring more, name a folder."
)
_REPLY_IN_ORDER: Final = (
    "Reply exactly once to hello, draw and discard, and never to a notice (match_start, "
    "round_start, round_end, match_end): an extra line is taken as the reply to the next request."
)
_DENIED: Final = (
    r"Permission denied|Operation not permitted|PermissionError|EACCES|EPERM|AccessDenied"
)

# The field to search, the pattern, and the advice. The first match wins.
_SLIPS: Final = (
    ("rule", r"it is not installed", "Install that program, or put it on the PATH."),
    ("log", r"(?m): (command )?not found$", "Install the program that was not found."),
    ("reply", r"^\s*\{\s*'", "That is a printed Python dict. Print json.dumps(reply) instead."),
    (
        "reply",
        r"^\s*\{\s*$",
        "Write each reply on one line: turn off indenting or pretty-printing.",
    ),
    ("reply", r"^\s*\{\s*\}\s*$", _REPLY_IN_ORDER),
    ("rule", r"is due", _REPLY_IN_ORDER),
    ("rule", r"just taken from the pile", "Choose from `can_discard`, which leaves that card out."),
    ("rule", r"not in the hand", "Choose from the `can_discard` of the request being answered."),
    ("rule", r"declared meld", "Write runs from low to high, or leave `melds` out."),
    ("rule", r"closing with|may close|face-down", "Close only with a card from `can_close`."),
    (
        "rule",
        r"no such card",
        'Cards are a rank and a suit, such as "7h" or "Ks"; a joker is "XX".',
    ),
    (
        "rule",
        r"not a reply of this protocol",
        'The replies are {"action":"ready"}, {"action":"draw","from":"stock"} (or "pile"), '
        '{"action":"discard","card":"7h"} and {"action":"close","card":"7h"}. Notices get none. '
        "Print anything else to stderr.",
    ),
    (
        "rule",
        r"not one line of JSON",
        "End each reply with a newline, and print the rest to stderr.",
    ),
    ("rule", r"and the limit is|past the limit of \d+ MB", "Use less, or have `limits` raised."),
    (
        "log",
        r"No module named 'chinchon",
        "Name the .py file itself, so the referee's Python runs it.",
    ),
    (
        "log",
        r"No such file|ModuleNotFoundError|Cannot find module|FileNotFoundException",
        _MISSING_FILE,
    ),
    (
        "rule",
        r"build failed",
        "Run the build command in the bot's folder, and mend what it reports.",
    ),
)


def with_advice(
    fault: Fault, bot: Program, conditions: Conditions, unflushed: bool = False
) -> Fault:
    """`unflushed` says that the missing reply came out when the bot's stdin was closed."""
    return replace(fault, advice=_advice(fault, bot, conditions, unflushed))


def _advice(fault: Fault, bot: Program, conditions: Conditions, unflushed: bool) -> str:
    if unflushed:
        return (
            f"Its reply came out only when it exited. Flush stdout after each reply{_flush(bot)}, "
            "and read stdin a line at a time."
        )
    died = fault.exit_status is not None or "cannot run" in fault.rule
    if conditions.sandbox and died and re.search(_DENIED, fault.log + fault.rule, re.IGNORECASE):
        return _SANDBOX
    for field, pattern, advice in _SLIPS:
        if (field != "log" or died) and re.search(pattern, getattr(fault, field)):
            return advice
    if "no reply came" in fault.rule:
        return _silence(fault, bot)
    if fault.exit_status == 0:
        return "Keep reading requests in a loop until stdin ends."
    if fault.exit_status is not None:
        return "The end of its log should say why." if fault.log else "Run it under a debugger."
    return ""


def _silence(fault: Fault, bot: Program) -> str:
    if fault.reply:
        return "End each reply with a newline."
    if re.search(r"[\"']action[\"']", fault.log):
        return (
            "Its log holds what looks like a reply. A reply is a line on stdout that starts with {."
        )
    if fault.kind == "start":
        return (
            f'Answer hello with {{"action":"ready"}} and flush stdout{_flush(bot)}. '
            "If the bot is only slow to start, raise --start-ms."
        )
    return f"Answer within the request's `time_ms`, and flush stdout after each reply{_flush(bot)}."


def _flush(bot: Program) -> str:
    words = f"{bot.command} {bot.build}"
    fix = next((fix for pattern, fix in _FLUSHES if re.search(pattern, words)), None)
    return f" ({fix or 'in C, fflush(stdout)'})"
