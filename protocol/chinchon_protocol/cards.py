"""Cards as they are named on the wire: a rank, then a suit."""

from typing import Annotated, Final

from msgspec import Meta

Card = Annotated[str, Meta(extra_json_schema={"pattern": "^([A2-9JQK][shdc]|XX)$"})]

SUITS: Final = "shdc"
RANKS: Final = {40: "A234567JQK", 48: "A23456789JQK"}
JOKER: Final = "XX"
WILD_ACE: Final = "Ad"
HAND_SIZE: Final = 7

# Stored moves index this tuple, so its order is part of the results format.
ALL_CARDS: Final = (*(rank + suit for suit in SUITS for rank in RANKS[48]), JOKER)
