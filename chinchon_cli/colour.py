"""Colour, which `click.echo` leaves out off a terminal."""

import os
from typing import Any

import click


def styled(text: str, **style: Any) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)
