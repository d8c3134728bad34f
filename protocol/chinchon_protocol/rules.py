"""A rule set is data: every option of the game, and the two presets."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import asdict

from chinchon_protocol.cards import JOKER, RANKS, SUITS, WILD_ACE, Card

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 6
TWO_DECKS_FROM: Final = 5

CardPoints = Annotated[int, Meta(ge=1, le=100)]
Bonus = Annotated[int, Meta(ge=-1000, le=0)]


class Rules(Struct, frozen=True):
    """Every option of the game. The defaults are the `classic` rule set."""

    close_at: Annotated[int, Meta(ge=0, le=100, description="Most loose points to close with")] = 5
    max_players: Annotated[
        int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS, description="Most seats; 5 or 6 use two decks")
    ] = 6
    jokers: Annotated[Literal[0, 2], Meta(description="Jokers per deck")] = 0
    jokers_per_meld: Annotated[Literal[1, 2], Meta(description="Most jokers in one meld")] = 1
    clean_close: Annotated[Bonus, Meta(description="The closer's score with nothing loose")] = 0
    lay_off: Annotated[
        Literal["never", "always", "unless_clean"],
        Meta(description="When the other seats may add cards to the closer's melds"),
    ] = "never"
    discard_taken: Annotated[
        bool, Meta(description="The card just taken from the pile may be discarded or closed with")
    ] = False
    close_with_joker: Annotated[bool, Meta(description="A joker may be the face-down card")] = False
    limit: Annotated[int, Meta(ge=1, le=1000, description="A total past this is out")] = 100
    max_turns: Annotated[int, Meta(ge=1, le=1000, description="Turns per seat in a round")] = 50
    max_rounds: Annotated[int, Meta(ge=1, le=1000, description="Rounds in a match")] = 200

    deck: Annotated[Literal[40, 48], Meta(description="48 adds the ranks 8 and 9")] = 40
    face_points: Annotated[
        tuple[CardPoints, CardPoints, CardPoints], Meta(description="What a loose J, Q and K cost")
    ] = (10, 10, 10)
    joker_points: Annotated[CardPoints, Meta(description="What a loose joker costs")] = 25
    wild_ace: Annotated[
        bool, Meta(description="Ad is a joker, though natural in the chinchón Ad to 7d")
    ] = False
    max_loose_cards: Annotated[
        int, Meta(ge=0, le=7, description="Most loose cards that the closer may keep")
    ] = 7
    first_turn_close: Annotated[
        bool, Meta(description="A seat may close before every seat has had a turn")
    ] = True
    closer_may_bust: Annotated[
        bool, Meta(description="A close may take the closer past the limit")
    ] = True
    joker_run_points: Annotated[
        tuple[Bonus, Bonus] | None,
        Meta(description="The closer's score for a seven-card run with one joker, and with two"),
    ] = None
    chinchon_points: Annotated[
        Bonus | None, Meta(description="What a chinchón scores instead of winning the match")
    ] = None
    reentries: Annotated[
        int, Meta(ge=0, le=100, description="Times that a seat past the limit may stay in")
    ] = 0

    def __post_init__(self) -> None:
        if self.wild_ace and self.jokers:
            raise ValueError("wild_ace cannot be combined with jokers: set jokers to 0")

    @property
    def joker(self) -> Card:
        """The name of the wild card."""
        return WILD_ACE if self.wild_ace else JOKER

    def cards(self, players: int) -> list[Card]:
        """Every card of a match that starts with this many seats, unshuffled."""
        naturals = [rank + suit for suit in SUITS for rank in RANKS[self.deck]]
        return (naturals + [JOKER] * self.jokers) * (2 if players >= TWO_DECKS_FROM else 1)


def checked(rules: Rules) -> Rules:
    """Rules that were made in code, held to the types and limits that a file's are."""
    try:
        return convert(asdict(rules), Rules)
    except ValidationError as error:
        raise ValueError(f"invalid rules: {error}") from None


CLASSIC: Final = Rules()
SPANISH: Final = Rules(
    close_at=3,
    max_players=4,
    jokers=2,
    jokers_per_meld=2,
    clean_close=-10,
    lay_off="always",
    discard_taken=True,
    close_with_joker=True,
)
PRESETS: Final = {"classic": CLASSIC, "spanish": SPANISH}
