"""Heads that score pairs of nodes from their embeddings."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Generator, Tensor, nn

from gcnviz.nn.linear import Linear, glorot
from gcnviz.settings import Head
from gcnviz.wording import subscript


class EdgeHead(nn.Module, ABC):
    """Maps the embeddings of the two ends, each p × d, to p × k scores."""

    @abstractmethod
    def terms(self, one: Tensor, other: Tensor) -> Tensor:
        """A row for each pair, whose sum is its first score."""

    def named_weights(self) -> dict[str, Tensor]:
        return {}


class Dot(EdgeHead):
    """y = hᵤᵀhᵥ, the one score of a graph auto-encoder (Kipf and Welling 2016)."""

    def __init__(self, width: int, outputs: int, generator: Generator) -> None:
        super().__init__()

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        return (one * other).sum(dim=1, keepdim=True)

    def terms(self, one: Tensor, other: Tensor) -> Tensor:
        return one * other


class Concat(EdgeHead):
    """y = Linear([hᵤ, hᵥ]). That is one term for each end, so it cannot express similarity."""

    def __init__(self, width: int, outputs: int, generator: Generator) -> None:
        super().__init__()
        self.linear = Linear(2 * width, outputs, generator)

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        scores: Tensor = self.linear(torch.cat([one, other], dim=1))
        return scores

    def terms(self, one: Tensor, other: Tensor) -> Tensor:
        first, second = self.linear.weights[:, 0].chunk(2)
        return torch.stack([one @ first, other @ second, self.linear.bias[0].expand(len(one))], 1)

    def named_weights(self) -> dict[str, Tensor]:
        return self.linear.named_weights()


class MultiHead(EdgeHead):
    """yₖ = hᵤᵀWₖhᵥ, which depends on the order of the ends unless Wₖ is symmetric."""

    def __init__(self, width: int, outputs: int, generator: Generator) -> None:
        super().__init__()
        self.weights = nn.ParameterList(glorot(width, width, generator) for _ in range(outputs))

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        return torch.stack([((one @ w) * other).sum(dim=1) for w in self.weights], dim=1)

    def terms(self, one: Tensor, other: Tensor) -> Tensor:
        first: Tensor = self.weights[0]
        return (one @ first) * other

    def named_weights(self) -> dict[str, Tensor]:
        if len(self.weights) == 1:
            return {"W": self.weights[0]}
        return {f"W{subscript(k)}": weights for k, weights in enumerate(self.weights)}


EDGE_HEADS: dict[Head, Callable[[int, int, Generator], EdgeHead]] = {
    Head.DOT: Dot,
    Head.CONCAT: Concat,
    Head.MULTI_HEAD: MultiHead,
}
