"""Trains the expert's networks from nothing, by self-play. The defaults made weights.npz."""

import argparse
from pathlib import Path
from typing import Final

import numpy as np

from chinchon_bots.expert_parts.judge import Judge
from chinchon_bots.expert_parts.training.self_play import SelfPlay

STEPS: Final = 40_000
# Over the last steps, the rate and the noise fall in a straight line to their second values.
_COOLING_STEPS: Final = 6000
_RATE: Final = (6e-4, 1e-5)
_NOISE: Final = (0.02, 0.008)
_REPORT_EVERY: Final = 1000


def rate_and_noise(steps_left: int) -> list[float]:
    heat = min(1, steps_left / _COOLING_STEPS)
    return [last + (first - last) * heat for first, last in (_RATE, _NOISE)]


def train(steps: int, seed: int, out: Path) -> Judge:
    play = SelfPlay(seed)
    errors = []
    for step in range(1, steps + 1):
        rate, noise = rate_and_noise(steps - step)
        play.play_turn(noise)
        errors.append(play.learn(rate))
        if step % _REPORT_EVERY == 0 or step == steps:
            reader, valuer = np.mean(errors, axis=0)
            print(f"step {step}: reader error {reader:.5f}, valuer error {valuer:.4f}", flush=True)
            errors.clear()
            play.judge.save(out)
    return play.judge


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("out", type=Path, help="the .npz file to write, as training goes")
    parser.add_argument("--steps", type=int, default=STEPS, help="turns played at each table")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    train(arguments.steps, arguments.seed, arguments.out)


if __name__ == "__main__":
    main()
