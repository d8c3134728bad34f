"""The in-process API and the solver, side by side with OpenSpiel's gin_rummy.

python -m tests.benchmarks.in_process

OpenSpiel's rows need `pip install open_spiel`. A decision is one choice by a player: dealing takes
time on both sides but is not counted. Each figure is the median of runs that take turns.
"""

import random
from importlib.util import find_spec
from statistics import median
from time import process_time

from chinchon_referee.api import CLASSIC, SPANISH, new_game, sample_state, solver_for

RUNS = 5
DECISIONS = 60_000
HANDS = 50_000
STATES = 2_000


def our_random_play(rules):
    def run(rng):
        decisions, choice, started = 0, rng.choice, process_time()
        while decisions < DECISIONS:
            state = new_game(rules, seed=rng.getrandbits(32))
            while not state.over:
                state.apply(choice(state.legal_moves()))
                decisions += 1
        return decisions / (process_time() - started)

    return run


def their_random_play(pyspiel):
    game = pyspiel.load_game("gin_rummy")

    def run(rng):
        decisions, choice, started = 0, rng.choice, process_time()
        while decisions < DECISIONS:
            state = game.new_initial_state()
            while not state.is_terminal():
                # Its chance outcomes are equally likely, so this is the quickest fair way to deal.
                decisions += not state.is_chance_node()
                state.apply_action(choice(state.legal_actions()))
        return decisions / (process_time() - started)

    return run


def calls_a_second(function, arguments):
    started = process_time()
    for argument in arguments:
        function(argument)
    return len(arguments) / (process_time() - started)


def solving(points, deck):
    return lambda rng: calls_a_second(points, [rng.sample(deck, 7) for _ in range(HANDS)])


def mid_round(rng):
    state = new_game(seed=rng.getrandbits(32))
    for _ in range(10):
        state.apply(rng.choice(state.legal_moves()))
    return state


def on_states(function):
    return lambda rng: calls_a_second(function, [mid_round(rng) for _ in range(STATES)])


def compare(title, ours, theirs=None):
    runs = {**ours, **({"OpenSpiel": theirs} if theirs else {})}
    rates = [[run(random.Random(seed)) for run in runs.values()] for seed in range(RUNS)]
    medians = dict(zip(runs, map(median, zip(*rates, strict=True)), strict=True))
    print(title)
    for name, rate in medians.items():
        ratio = f"  {rate / medians['OpenSpiel']:.2f}x" if theirs else ""
        print(f"  {name:<22}{rate:>12,.0f} a second{1e6 / rate:>8.2f} µs{ratio}", flush=True)


def main():
    their_play = their_solver = None
    if find_spec("pyspiel"):
        import pyspiel

        their_play = their_random_play(pyspiel)
        # The same 40 cards: four suits of ten ranks, and hands of seven.
        utils = pyspiel.gin_rummy.GinRummyUtils(10, 4, 7)
        their_solver = solving(utils.min_deadwood, range(40))
    else:
        print("open_spiel is not installed, so its rows are left out.")
    presets = {"classic": CLASSIC, "spanish": SPANISH}
    compare(
        "Decisions in random play, two seats",
        {name: our_random_play(rules) for name, rules in presets.items()},
        their_play,
    )
    compare(
        "Least loose points of seven random cards",
        {name: solving(solver_for(r).points, r.cards(2)) for name, r in presets.items()},
        their_solver,
    )
    rng = random.Random(0)
    compare(
        "Search, five turns into a classic round",
        {
            "copy": on_states(lambda state: state.copy()),
            "view": on_states(lambda state: state.view()),
            "view and sample_state": on_states(lambda state: sample_state(state.view(), rng)),
        },
    )


if __name__ == "__main__":
    main()
