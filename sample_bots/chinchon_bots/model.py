"""`model`: the course's model solution. It puts a cost on every way to end its turn."""

from statistics import fmean

from chinchon_protocol.bags import minus
from chinchon_protocol.sdk import (
    PILE,
    STOCK,
    Bot,
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
)
from chinchon_referee.game.showdown import closers_table, show_closer

# Costs are in loose points. A close also leaves the rivals with whatever they hold.
CLOSE_GAIN = 15
WIN_GAIN = 1000
COST_PER_LAY_OFF = 0.25

Option = tuple[float, Discard | Close]


class ModelBot(Bot):
    def draw(self, request: DrawRequest) -> Draw:
        """Take the pile if that beats the average card of the stock."""
        unseen = self.seen.unseen(request.hand)

        def cost(card: str, taken: str | None = None) -> float:
            hand = [*request.hand, card]
            discards, closes = self.solver.discards(hand, taken), self.solver.closes(hand, taken)
            return self.best(hand, discards, closes, unseen)[0]

        return PILE if cost(request.top, taken=request.top) < fmean(map(cost, unseen)) else STOCK

    def discard(self, request: DiscardRequest) -> Discard | Close:
        unseen = self.seen.unseen(request.hand)
        return self.best(request.hand, request.can_discard, request.can_close, unseen)[1]

    def best(
        self, hand: list[str], discards: list[str], closes: list[str], unseen: list[str]
    ) -> Option:
        points_after = self.solver.points_after(hand)
        options: list[Option] = [(points_after[card], Discard(card)) for card in discards]
        options += [(self.cost_of_close(hand, card, unseen), Close(card)) for card in closes]
        return min(options, key=lambda option: option[0])

    def cost_of_close(self, hand: list[str], card: str, unseen: list[str]) -> float:
        solver, rules = self.solver, self.rules
        kept = minus(solver.bag(hand), solver.bit[card])
        if solver.bag_is_chinchon(kept) and rules.chinchon_points is None:
            return -WIN_GAIN
        table = closers_table(solver, kept)
        shown = show_closer(solver, self.seat, kept, table)
        if self.scores[self.seat] + shown.points > rules.limit:
            return WIN_GAIN
        cost: float = shown.points - CLOSE_GAIN
        if rules.lay_off == "always" or (rules.lay_off == "unless_clean" and shown.loose):
            known = [
                c for seat, held in enumerate(self.seen.held) if seat != self.seat for c in held
            ]
            fitting = [c for c in unseen + known if any(solver.bit[c] & m.fits for m in table)]
            cost += COST_PER_LAY_OFF * len(fitting)
        return cost


if __name__ == "__main__":
    ModelBot().run()
