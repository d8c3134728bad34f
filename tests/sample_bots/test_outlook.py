import random

from chinchon_bots.outlook import POINT, outlook_for
from chinchon_protocol.bags import size
from chinchon_protocol.rules import CLASSIC, SPANISH
from tests.support.samples import dense_cards, random_rules


def test_prospects_agree_with_the_solver_on_every_draw():
    rng = random.Random(1)
    for rules in [CLASSIC, SPANISH, *(random_rules(rng) for _ in range(10))]:
        outlook = outlook_for(rules)
        solver = outlook.solver
        for _ in range(25):
            deck = rules.cards(6)
            hand = dense_cards(rng, rules, 7) if rng.random() < 0.7 else rng.sample(deck, 7)
            cost, loose, costs = outlook.prospects(solver.bag(hand))
            assert cost // POINT == solver.points(hand) == solver.face_value(loose)
            assert cost % POINT == size(loose)
            for card in hand:
                deck.remove(card)
            for card in set(deck):
                best = min(solver.points_after([*hand, card]).values())
                assert costs[outlook.slot[card]] // POINT == best, (rules, hand, card)
