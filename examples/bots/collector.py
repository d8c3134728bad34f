"""A bot with no SDK: it collects cards that go together, and drops the loneliest."""

import json
import sys

ORDER = "A23456789JQK"


def company(card, hand):
    """How many other cards share this one's rank or sit next to it in its suit."""
    if card == "XX":
        return 99
    others = [other for other in hand if other not in (card, "XX")]
    same_rank = [other for other in others if other[0] == card[0]]
    neighbours = [
        other
        for other in others
        if other[1] == card[1] and abs(ranks.index(other[0]) - ranks.index(card[0])) == 1
    ]
    return max(len(same_rank), len(neighbours))


def reply(**fields):
    print(json.dumps(fields), flush=True)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        reply(action="ready")
    elif message["type"] == "match_start":
        ranks = ORDER if message["rules"]["deck"] == 48 else ORDER.replace("89", "")
    elif message["type"] == "draw":
        wanted = company(message["top"], message["hand"]) >= 2
        reply(action="draw", **{"from": "pile" if wanted else "stock"})
    elif message["type"] == "discard":
        hand = message["hand"]
        choices = message["can_close"] or message["can_discard"]
        card = min(choices, key=lambda card: (min(company(card, hand), 2), -ranks.find(card[0])))
        reply(action="close" if message["can_close"] else "discard", card=card)
