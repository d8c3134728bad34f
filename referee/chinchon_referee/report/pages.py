"""The templates, and the few helpers that they call."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Final, NamedTuple, get_args

import jinja2
import msgspec

from chinchon_protocol.cards import ALL_CARDS
from chinchon_protocol.notation import Dress, card_name
from chinchon_protocol.rules import PRESETS, Rules
from chinchon_referee.stats.standings import Row
from chinchon_referee.tournament.stored import EventInfo

STATIC: Final = Path(__file__).with_name("static")
VIEWER_STYLES: Final = ("base.css", "viewer.css")
VIEWER_SCRIPTS: Final = ("cards.js", "frames.js", "words.js", "table.js", "chart.js", "viewer.js")


class Option(NamedTuple):
    name: str
    value: str
    meaning: str
    changed: bool = False


class Axis(NamedTuple):
    """The scale on which intervals are drawn."""

    low: float
    high: float
    ticks: list[float]

    def at(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.1f}%"


SCORE_AXIS: Final = Axis(0, 1, [0, 0.25, 0.5, 0.75, 1])


def rating_axis(rows: Sequence[Row]) -> Axis:
    low, high = min(row.rating_low for row in rows), max(row.rating_high for row in rows)
    step = next((s for s in (10, 25, 50, 100, 200, 500) if high - low <= 4 * s), 1000)
    first, last = math.floor(low / step), math.floor(high / step) + 1
    return Axis(first * step, last * step, [tick * step for tick in range(first, last + 1)])


@cache
def bot_file(name: str) -> str:
    """Safe in a URL and on any disk, and the same in every report. The hash keeps names apart."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall("[a-z0-9]+", plain))[:24] or "bot"
    return f"bots/{words}-{hashlib.sha256(name.encode()).hexdigest()[:10]}.html"


def options_of(section: msgspec.Struct, usual: msgspec.Struct | None = None) -> list[Option]:
    return [
        Option(
            name,
            value if isinstance(value, str) else msgspec.json.encode(value).decode(),
            get_args(type(section).__annotations__[name])[-1].description,
            usual is not None and value != getattr(usual, name),
        )
        for name, value in msgspec.structs.asdict(section).items()
    ]


def nearest_preset(rules: Rules) -> tuple[str, list[Option]]:
    """The rule set that these rules differ from least, and every option as compared with it."""
    compared = ((name, options_of(rules, preset)) for name, preset in PRESETS.items())
    return min(compared, key=lambda entry: sum(option.changed for option in entry[1]))


def context(info: EventInfo, dress: Dress) -> dict[str, Any]:
    """What every page is given. `info` holds the seed, so no template sees it."""
    preset, options = nearest_preset(info.rules)
    return {
        "event_name": info.name,
        "dress": dress,
        "preset": preset,
        "rule_options": options,
        "house_rules": [option for option in options if option.changed],
        "viewer_settings": {
            "limit": info.rules.limit,
            "wild": info.rules.joker,
            "names": {d: {c: card_name(c, d) for c in ALL_CARDS} for d in get_args(Dress)},
        },
    }


def render(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode()


def script_json(value: Any) -> bytes:
    """JSON that cannot end the script element that holds it."""
    return msgspec.json.encode(value).replace(b"<", b"\\u003c")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "bot_file": bot_file,
        "number": "{:,}".format,
        "percent": lambda share, digits=1: f"{100 * share:.{digits}f}",
        "script_json": lambda value: script_json(value).decode(),
    }
    environment.globals |= {
        "score_axis": SCORE_AXIS,
        "viewer_styles": VIEWER_STYLES,
        "viewer_scripts": VIEWER_SCRIPTS,
        "static_text": lambda name: (STATIC / name).read_text(encoding="utf-8"),
    }
    return environment
