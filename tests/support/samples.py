"""Seeded rule sets, hands and positions."""

from msgspec.structs import replace

from chinchon_protocol.rules import CLASSIC, SPANISH, Rules
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match

NAMED_RULES = {"classic": CLASSIC, "spanish": SPANISH, "jokers": replace(CLASSIC, jokers=2)}


def random_rules(rng):
    """Any combination of all the options."""
    wild = rng.choice(["none", "jokers", "jokers", "ace"])
    flags = ["discard_taken", "close_with_joker", "first_turn_close", "closer_may_bust"]
    return Rules(
        close_at=rng.choice([0, 3, 5, 12, 30, 70]),
        jokers=2 if wild == "jokers" else 0,
        wild_ace=wild == "ace",
        jokers_per_meld=rng.choice([1, 2]),
        clean_close=rng.choice([0, -10]),
        lay_off=rng.choice(["never", "always", "unless_clean"]),
        limit=rng.choice([30, 70, 100]),
        max_turns=rng.choice([2, 8, 15]),
        max_rounds=rng.choice([2, 6, 20]),
        deck=rng.choice([40, 48]),
        face_points=rng.choice([(10, 10, 10), (8, 9, 10), (10, 11, 12), (20, 1, 3)]),
        joker_points=rng.choice([1, 25, 50]),
        max_loose_cards=rng.choice([0, 1, 2, 7, 7]),
        joker_run_points=rng.choice([None, (-50, -25), (-5, 0)]),
        chinchon_points=rng.choice([None, -100]),
        reentries=rng.choice([0, 1, 2]),
        **{flag: rng.random() < 0.5 for flag in flags},
    )


def dense_cards(rng, rules, count):
    """Cards from a corner of the deck, so that melds, jokers and twins abound."""
    order = "A234567JQK" if rules.deck == 40 else "A23456789JQK"
    while True:
        suits = rng.sample("shdc", rng.randint(1, 4))
        width = rng.randint(2, 9)
        low = rng.randint(0, len(order) - width)
        pool = [
            card
            for card in rules.cards(rng.choice([2, 5]))
            if card == rules.joker or (card[0] in order[low : low + width] and card[1] in suits)
        ]
        if count <= len(pool) <= 2 * count + 4:
            return rng.sample(pool, count)


class Stacked(Deal):
    """Deals each round's given cards first: hands in seat order, the pile, then the stock."""

    def __init__(self, *rounds):
        super().__init__("stacked", "1")
        self.rounds = [cards.split() for cards in rounds]

    def shuffled(self, cards, round_number, reshuffles):
        rest = super().shuffled(cards, round_number, reshuffles)
        if reshuffles or round_number > len(self.rounds):
            return rest
        for card in self.rounds[round_number - 1]:
            rest.remove(card)
        return self.rounds[round_number - 1] + rest


def position(cards, rules=CLASSIC, players=2, totals=None):
    """A match and its first round, in which seat 0 has drawn from the stock."""
    match = Match(rules, players, Stacked(cards), totals)
    now = match.deal_round()
    now.draw(False)
    return match, now
