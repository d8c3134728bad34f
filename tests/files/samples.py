"""A kind of file that uses every type that the loader supports."""

from typing import Annotated, Literal

import pytest
from msgspec import UNSET, Meta, Struct, UnsetType, field

from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import load
from chinchon_referee.files.rules import RulesSection


class Clock(Struct, frozen=True):
    move_ms: Annotated[int, Meta(ge=1, description="Time for a move")] = 100
    bank_ms: int = 5000

    def __post_init__(self):
        if self.bank_ms < self.move_ms:
            raise ValueError("the bank is shorter than a move")


class Entry(Struct):
    name: Annotated[str, Meta(min_length=1, max_length=20)]
    folder: str | None = field(default=None, name="dir")
    run: str | list[str] = "./bot"
    env: dict[str, str] = {}


class Event(Struct):
    bots: Annotated[list[str | Entry], Meta(min_length=1, max_length=1000)]
    seed: str | None = None
    format: Literal["round_robin", "gauntlet"] = "round_robin"
    deals: Annotated[int, Meta(ge=1, le=1000)] = 50
    alpha: Annotated[float, Meta(gt=0, lt=1)] = 0.05
    sandbox: bool = True
    clock: Clock = Clock()
    rules: RulesSection | None = None
    pair: tuple[int, str] = (0, "")
    hands: tuple[list[str] | str | None, ...] = ()
    out: int | list[int] = 0
    closer: int | UnsetType | None = UNSET


def loaded(folder, content, kind=Event):
    path = folder / "event.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load(path, kind)


def error_lines(folder, action):
    with pytest.raises(InputError) as caught:
        action()
    return str(caught.value).replace(f"{folder}/", "").split("\n")


def mistakes(folder, content):
    return error_lines(folder, lambda: loaded(folder, content))
