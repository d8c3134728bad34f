"""A plain neural network: dense layers with a ReLU between them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Network:
    def __init__(self, parameters: list[Floats]) -> None:
        self.parameters = parameters
        """Each layer's weights, then its biases."""

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(inputs)[-1]

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, then what each layer puts out. There is a row per example."""
        found = [inputs]
        for at in range(0, len(self.parameters), 2):
            if at:
                np.maximum(found[-1], 0, out=found[-1])
            sums = found[-1] @ self.parameters[at]
            sums += self.parameters[at + 1]
            found.append(sums)
        return found


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances
