import io
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from chinchon_cli import options
from chinchon_cli.hand_reading import LONGEST_HAND_TEXT, HandReader
from chinchon_cli.hand_view import arranged, close_verdict, laid_out, named
from chinchon_cli.output import print_json
from chinchon_protocol.notation import Dress, show_card, show_cards
from chinchon_protocol.rules import CLASSIC, Rules
from chinchon_referee.errors import InputError
from chinchon_referee.files.rules import load_rules, seats_problem, with_options
from chinchon_referee.game.review import Review, takes_cards


@click.command("hand")
@click.argument("cards", nargs=-1, required=True, metavar="CARDS...")
@click.option("--table", metavar="MELDS", help="Score the hand against a closer's melds.")
@click.option("--taken", metavar="CARD", help="This card of the 8 came from the pile.")
@click.option("--players", type=int, default=2, metavar="N", help="5 or 6 play with two decks.")
@options.rules
@options.config
@options.cards
@options.as_json
def command(
    cards: tuple[str, ...],
    table: str | None,
    taken: str | None,
    players: int,
    rules: str | None,
    settings: tuple[str, ...],
    config: Path | None,
    dress: Dress,
    as_json: bool,
) -> None:
    """Show the melds and points of 7 cards, or the best discard and the legal closes of 8.

    With - for CARDS, read one hand a line from stdin, and print one line for each.

    \b
    Examples:
      chinchon hand As 2s 3s Jh Jd Jc 7c 5d
      chinchon hand 5h 6h Qh As 2d 4c Kc --rules spanish --table "2h 3h 4h, Qs Qd Qc"
      chinchon hand - --json < hands.txt
    """
    in_force = _rules(rules, settings, config)
    if problem := seats_problem(in_force, players):
        raise InputError(f"--players: {problem}")
    reader = HandReader(in_force, players, dress, table, taken)
    from_stdin = cards == ("-",)
    for hand in _read_lines(reader) if from_stdin else [reader.review(" ".join(cards))]:
        if as_json:
            print_json(hand)
        elif from_stdin:
            sys.stdout.write(_in_brief(hand, dress) + "\n")
        else:
            click.echo("\n".join(_in_full(hand, reader)))
        sys.stdout.flush()  # Another program may be waiting for each answer.


def _rules(name: str | None, settings: tuple[str, ...], config: Path | None) -> Rules:
    if config:
        from chinchon_cli.terms import Flags  # Slow to import, with all that runs bots.

        return Flags(name, settings, config).terms()[0]
    return with_options(CLASSIC if name is None else load_rules(name), settings)


def _read_lines(reader: HandReader) -> Iterator[Review]:
    stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(iter(partial(stdin.readline, LONGEST_HAND_TEXT + 2), ""), 1):
        try:
            if not line.isspace():
                yield reader.review(line.rstrip("\n"))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None


def _in_brief(hand: Review, dress: Dress) -> str:
    parts = [f"{hand.points:3}  {arranged(hand.melds, hand.loose, dress)}"]
    if hand.laid_off:
        parts.append(f"lays off {show_cards(hand.laid_off, dress)}")
    if hand.discard:
        action = "close with" if hand.can_close else "discard"
        parts.append(f"{action} {show_card(hand.discard, dress)}")
    elif hand.can_close and hand.laid_off is None:
        parts.append("can close")
    return "; ".join(parts + ["chinchón"] * hand.chinchon)


def _in_full(hand: Review, reader: HandReader) -> Iterator[str]:
    solver, dress = reader.solver, reader.dress
    if hand.discard:
        action = "Close with" if hand.can_close else "Discard"
        yield f"{action} {named([hand.discard], dress)}, and keep:"
    yield laid_out(solver, hand.melds, hand.loose, dress, laid_off=hand.laid_off or ())
    if reader.table is not None:
        yield f"Against that close, the hand adds {hand.points}."
        if not takes_cards(solver, reader.table):
            yield f"These rules let nothing be laid off on it (lay_off: {solver.rules.lay_off})."
        return
    yield f"It {'can' if hand.can_close else 'cannot'} close: {close_verdict(solver, hand)}."
    if hand.closes:
        yield f"Legal closes: {named(hand.closes, dress)}"
