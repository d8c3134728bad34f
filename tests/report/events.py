"""Matches and events for the report's tests."""

import random

from chinchon_bots.greedy import GreedyBot
from chinchon_protocol.messages import STOCK, Close, Discard, DiscardRequest
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.settings import Clock, Limits
from chinchon_referee.game.match import Match
from chinchon_referee.match.in_process import InProcessSeat
from chinchon_referee.match.runner import Runner
from chinchon_referee.tournament.results import StoredMatch
from chinchon_referee.tournament.store import open_store
from chinchon_referee.tournament.stored import Entrant, EventInfo, MatchRow, encode

SEED = "the-secret-seed-of-this-event"
LOG = 'private words\n  File "/home/ana maria/bots/main.py", line 1'
MARKUP = "</script><img src=x onerror=alert(1)>"


class Failing(InProcessSeat):
    """Plays greedily, and forfeits at its `after`th request; at 0 it does not start."""

    def __init__(self, kind="crash", after=None):
        super().__init__(GreedyBot(), Clock().per_match)
        self.fault = Fault(kind, f"cannot run '/srv/cup files/{kind}'", reply=MARKUP, log=LOG)
        self.after = after
        self.log = LOG

    def start(self):
        return self.fault if self.after == 0 else None

    def ask(self, request):
        if len(self.think_times) + 1 != self.after:
            return super().ask(request)
        if self.fault.kind == "illegal" and isinstance(request, DiscardRequest):
            return Discard("9s")
        return self.fault

    def refuse(self, rule):
        return Fault("illegal", rule, "the hand that it held", log=LOG, advice="Use /srv/cup/py.")


class Hunter(Failing):
    """Waits for the ace to seven of its suit."""

    def __init__(self, suit):
        super().__init__()
        self.wanted = {rank + suit for rank in "A234567"}

    def ask(self, request):
        if not isinstance(request, DiscardRequest):
            return STOCK
        spare = [card for card in request.hand if card not in self.wanted]
        return Close(spare[0]) if len(spare) == 1 else Discard(spare[0])


def store_event(folder, bots, tables, rules, deals=1, unplayed=(), **info):
    """`bots` gives each name a maker of its seat, and `unplayed` are positions left out."""
    size = len(tables[0])
    entrants = [Entrant(name, f"hash-of-{len(name)}", "/srv/cup/bot --key") for name in bots]
    terms = {"kind": "tournament", "name": "Cup", "format": "round_robin", "entrants": entrants}
    terms |= {"rules": rules, "clock": Clock(), "limits": Limits(), "hints": True, "seed": SEED}
    terms |= {"table_size": size, "matches_per_table": deals * size} | info
    matches = []
    with open_store(folder, EventInfo(**terms)) as store, store.transaction():
        store.update_info()
        store.set_schedule(tables, {entrant.name: entrant.digest for entrant in entrants}, set())
        for table in store.tables:
            for position in sorted(set(range(store.info.matches_per_table)) - set(unplayed)):
                seats = [bots[name]() for name in table.seated(position)]
                match = Match(rules, size, table.deal(SEED, position))
                record = Runner(match, seats, Clock().per_match).play()
                row = MatchRow(position, 0, b"", encode(record.outcome), encode(record.play))
                store.add(table, [row])
                matches.append(StoredMatch(store.info, table, position, record))
    return matches


def one_match(folder, rules, players, seed=0, forfeits=False):
    rng = random.Random(seed)
    seats = {
        f"bot {seed}.{n}": Failing(after=rng.choice([0, 3, 6, 15, None]) if forfeits else None)
        for n in range(players)
    }
    bots = {name: lambda name=name: seats[name] for name in seats}
    return store_event(folder, bots, [tuple(bots)], rules, matches_per_table=1)[0]
