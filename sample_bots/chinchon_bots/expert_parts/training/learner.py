"""Gradient descent for a `Network`, on a store of recent examples."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

import numpy as np

from chinchon_bots.expert_parts.network import Floats, Network

_MOMENTUM: Final = 0.9
_SQUARES_KEPT: Final = 0.999
_WEIGHT_DECAY: Final = 0.01
_AVERAGE_KEPT: Final = 0.999
_TINY: Final = 1e-12


def new_network(widths: Sequence[int], rng: np.random.Generator) -> Network:
    parameters = []
    for inputs, outputs in pairwise(widths):
        weights = rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        parameters += [weights, np.zeros(outputs, np.float32)]
    parameters[-2] *= 0.1
    return Network(parameters)


class Learner:
    """Adam with weight decay. `average` follows the network, without the noise of its steps."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.average = Network([parameter.copy() for parameter in network.parameters])
        self._means = [np.zeros_like(parameter) for parameter in network.parameters]
        self._squares = [np.zeros_like(parameter) for parameter in network.parameters]
        self._steps = 0
        self._activations: list[Floats] = []

    def predict(self, inputs: Floats) -> Floats:
        self._activations = self._network.activations(inputs)
        return self._activations[-1]

    def correct(self, errors: Floats, rate: float) -> None:
        """Take a step, given the loss's gradient at the last prediction."""
        self._steps += 1
        unbias = (1 - _SQUARES_KEPT**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        follow = max(1 - _AVERAGE_KEPT, 10 / (10 + self._steps))
        for at, gradient in enumerate(self.gradients(errors)):
            parameter, mean, square = (
                self._network.parameters[at],
                self._means[at],
                self._squares[at],
            )
            # A dead unit's numbers would fade into denormals, which are slow to compute with.
            gradient += _TINY
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _SQUARES_KEPT) * (gradient * gradient - square)
            parameter *= 1 - rate * _WEIGHT_DECAY
            parameter -= rate * unbias * mean / (np.sqrt(square) + 1e-8)
            self.average.parameters[at] += follow * (parameter - self.average.parameters[at])

    def gradients(self, errors: Floats) -> list[Floats]:
        found: list[Floats] = []
        errors = errors / np.float32(len(errors))
        for layer in reversed(range(len(self._activations) - 1)):
            inputs = self._activations[layer]
            found[:0] = [inputs.T @ errors, errors.sum(axis=0)]
            if layer:
                errors = (errors @ self._network.parameters[2 * layer].T) * (inputs > 0)
        return found


class Examples:
    """The latest rows of some parallel arrays."""

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        self._capacity = capacity
        self._rng = rng
        self._columns: list[Floats] = []
        self.added = 0

    def add(self, *columns: Floats) -> None:
        if not self._columns:
            self._columns = [np.empty((self._capacity, *c.shape[1:]), np.float32) for c in columns]
        places = (self.added + np.arange(len(columns[0]))) % self._capacity
        for store, column in zip(self._columns, columns, strict=True):
            store[places] = column
        self.added += len(places)

    def sample(self, count: int) -> list[Floats]:
        places = self._rng.integers(min(self.added, self._capacity), size=count)
        return [store.take(places, axis=0) for store in self._columns]
