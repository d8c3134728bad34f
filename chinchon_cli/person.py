"""A person at a seat, who has no clock, and is asked again after a slip."""

import re
import sys
import textwrap
from collections.abc import Callable
from typing import Final, TypeVar

import click

from chinchon_bots.greedy import GreedyBot
from chinchon_cli.hand_view import close_verdict, laid_out, named
from chinchon_cli.primer import KEYS, primer
from chinchon_protocol.cards import Card
from chinchon_protocol.messages import (
    PILE,
    STOCK,
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
    MatchClock,
    Move,
)
from chinchon_protocol.notation import CardError, Dress, parse_cards
from chinchon_referee.bots.seat import Seat
from chinchon_referee.game.match import Match
from chinchon_referee.game.review import best_discard
from chinchon_referee.game.round import Round
from chinchon_referee.game.showdown import IllegalMove

M = TypeVar("M", bound=Move)

_STOCK: Final = ("s", "stock", "deck", "mazo")
_PILE: Final = ("p", "pile", "take", "pozo")
_CLOSE: Final = ("c", "close", "cerrar")
_DISCARD: Final = ("d", "discard", "tirar")
_HINT: Final = ("h", "hint", "pista")
_HELP: Final = ("?", "help", "rules", "ayuda")
_QUIT: Final = ("q", "quit", "exit", "salir")
_FILLERS: Final = ("draw", "from", "the", "with", "con")


class Quit(Exception):
    """The person has left the table."""


class _Slip(Exception):
    """What was typed is no move. The message says what would be."""


class Person(Seat):
    """`watch` must be shown the match. `on_turn` is called before each wait for the keyboard."""

    def __init__(self, clock: MatchClock, dress: Dress, on_turn: Callable[[], None]) -> None:
        super().__init__(clock)
        self._dress = dress
        self._on_turn = on_turn

    def watch(self, match: Match, now: Round) -> None:
        self._match, self._now, self._solver = match, now, now.solver

    def ask(self, request: DrawRequest | DiscardRequest) -> Move:
        self._on_turn()
        return self._draw(request) if isinstance(request, DrawRequest) else self._discard(request)

    def _draw(self, request: DrawRequest) -> Draw:
        solver, top = self._solver, self._name(request.top)
        click.echo("\nYour turn.")
        self._show(request.hand)
        adviser = GreedyBot()
        adviser.solver, adviser.rules = solver, solver.rules
        advice = adviser.draw(request)
        now, after = solver.points(request.hand), solver.points_if_taken(request.hand, request.top)
        saving = f"only {now - after}" if after < now else "nothing"
        if advice == PILE:
            hint = f"Take {top}: after a discard, your loose points go from {now} to {after}."
        else:
            hint = f"Draw from the stock: {top} would save you {saving}."

        def read(verb: str, rest: str) -> Draw:
            words = f"{verb} {rest}".strip()
            for source, names in ((STOCK, _STOCK), (PILE, _PILE)):
                if (rest or verb) in names and verb in (*names, "take"):
                    return source
            try:
                if parse_cards(rest if verb in _PILE else words, self._dress) == [request.top]:
                    return PILE
            except CardError:
                pass
            raise _Slip("Draw first: type s for the stock, p for the pile, or ? for help")

        prompt = f"Draw from the stock (s), or take {top} from the pile (p)? "
        return self._choose(prompt, read, advice, hint)

    def _discard(self, request: DiscardRequest) -> Discard | Close:
        solver = self._solver
        click.echo(f"You {'take' if self._now.took else 'draw'} {self._name(request.drawn)}.")
        self._show(request.hand, request.drawn)
        best = best_discard(solver, request.hand, request.can_discard, request.can_close)
        assert best.discard
        card, name = best.discard, self._name(best.discard)
        hint = f"Discard {name}: it leaves {best.points} loose, the fewest that you can."
        prompt = "Discard which card? "
        if best.can_close:
            hint = f"Close with {name}: {close_verdict(solver, best)}."
            prompt = "Close (c), or discard which card? "
            click.echo(f"You can close, with {named(request.can_close, self._dress)} face down.")

        def read(verb: str, rest: str) -> Discard | Close:
            if verb in _STOCK + _PILE:
                raise _Slip(f"You have drawn. Now type a card to discard, such as {name}")
            if verb in _CLOSE:
                return self._checked(Close(self._card(rest) if rest else card))
            move = self._checked(
                Discard(self._card(rest if verb in _DISCARD else f"{verb} {rest}"))
            )
            if (
                move.card in request.can_close
                and verb not in _DISCARD
                and _confirm("Close with it")
            ):
                return Close(move.card)
            return move

        move = self._choose(prompt, read, Close(card) if best.can_close else Discard(card), hint)
        action = "close with" if isinstance(move, Close) else "discard"
        click.echo(f"You {action} {self._name(move.card)}.\n")
        return move

    def _choose(self, prompt: str, read: Callable[[str, str], M], advice: M, hint: str) -> M:
        while typed := _typed(prompt):
            verb, *rest = [word for word in typed.split() if word not in _FILLERS] or [typed]
            if verb in _HINT:
                click.echo(hint)
            elif verb in _HELP:
                click.echo(f"\n{primer(self._match.rules, self._dress)}\n\n{KEYS}\n")
            else:
                try:
                    return read(verb, " ".join(rest))
                except (_Slip, CardError) as slip:
                    click.echo(textwrap.fill(f"{slip}.", 79))
        return advice

    def _checked(self, move: Discard | Close) -> Discard | Close:
        """The rules themselves judge it, on a copy of the round."""
        trial = self._now.copy()
        try:
            (trial.close if isinstance(move, Close) else trial.discard)(move.card)
        except IllegalMove as refusal:
            rule = re.sub(r"\b([A2-9JQK][shdc]|XX)\b", lambda c: self._name(c[0]), str(refusal))
            raise _Slip(f"Not allowed: {rule}") from None
        return move

    def _card(self, text: str) -> Card:
        cards = parse_cards(text, self._dress)
        if len(cards) != 1:
            raise _Slip("Name one card")
        return cards[0]

    def _show(self, hand: list[Card], drawn: Card | None = None) -> None:
        best = self._solver.arrange(hand)
        click.echo(laid_out(self._solver, best.melds, best.loose, self._dress, drawn))

    def _name(self, card: Card) -> str:
        return named([card], self._dress)


def _typed(prompt: str) -> str:
    try:
        line = input(prompt).strip().lower()
    except EOFError:
        click.echo()
        raise Quit from None
    except KeyboardInterrupt:
        click.echo()
        raise
    if not sys.stdin.isatty():
        click.echo()  # No Enter was echoed.
    if line in _QUIT:
        raise Quit
    return line


def _confirm(question: str) -> bool:
    while (answer := _typed(f"{question}? (Y/n) ")) not in ("", "y", "yes", "n", "no", *_CLOSE):
        click.echo("y ends the round, and n discards the card and plays on.")
    return not answer.startswith("n")
