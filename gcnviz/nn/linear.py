"""Weights, and the ordinary linear layer.

Everything random draws from a generator of the run's own, never from torch's global one, so that
runs in one process cannot disturb each other.
"""

import torch
from torch import Generator, Tensor, nn


def glorot(inputs: int, outputs: int, generator: Generator) -> nn.Parameter:
    weights = torch.empty(inputs, outputs, device=generator.device)
    return nn.Parameter(nn.init.xavier_uniform_(weights, generator=generator))


def zeros(outputs: int, generator: Generator) -> nn.Parameter:
    return nn.Parameter(torch.zeros(outputs, device=generator.device))


class Linear(nn.Module):
    """y = hW + b."""

    def __init__(self, inputs: int, outputs: int, generator: Generator) -> None:
        super().__init__()
        self.weights, self.bias = glorot(inputs, outputs, generator), zeros(outputs, generator)

    def forward(self, features: Tensor) -> Tensor:
        return features @ self.weights + self.bias

    def named_weights(self) -> dict[str, Tensor]:
        return {"W": self.weights}
