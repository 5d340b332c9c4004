"""Heads that score a pair of nodes from their embeddings, each p × d, as p × k."""

import torch
from torch import Generator, Tensor, nn

from gcnviz.nn.layers import Linear, glorot
from gcnviz.nn.networks import ConvolutionStack, hidden_widths
from gcnviz.nn.sparse import Matrix
from gcnviz.settings import Head, Settings


class Dot(nn.Module):
    """y = hᵤᵀhᵥ, the one score of a graph auto-encoder (Kipf and Welling 2016)."""

    def __init__(self, width: int, outputs: int, generator: Generator) -> None:
        super().__init__()

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        return (one * other).sum(dim=1, keepdim=True)


class Concat(nn.Module):
    """y = Linear([hᵤ, hᵥ]). That is one term for each end, so it cannot express similarity."""

    def __init__(self, width: int, outputs: int, generator: Generator) -> None:
        super().__init__()
        self.linear = Linear(2 * width, outputs, generator)

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        scores: Tensor = self.linear(torch.cat([one, other], dim=1))
        return scores


class MultiHead(nn.Module):
    """yₖ = hᵤᵀWₖhᵥ, which depends on the order of the ends unless Wₖ is symmetric."""

    def __init__(self, width: int, outputs: int, generator: Generator) -> None:
        super().__init__()
        self.weights = nn.ParameterList(glorot(width, width, generator) for _ in range(outputs))

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        return torch.stack([((one @ w) * other).sum(dim=1) for w in self.weights], dim=1)


EDGE_HEADS = {Head.DOT: Dot, Head.CONCAT: Concat, Head.MULTI_HEAD: MultiHead}


class EdgeNetwork(nn.Module):
    """Embeds every node, and scores the given pairs. The embedding has no activation."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        widths = [inputs, *hidden_widths(settings, settings.layers)]
        self.stack = ConvolutionStack(widths, settings, generator, linear_output=True)
        self.head = EDGE_HEADS[settings.head](widths[-1], outputs, generator)

    def forward(
        self, features: Matrix, propagation: Matrix, pairs: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        """Return the scores of the p × 2 `pairs`, and the output of every convolution."""
        layers = self.stack(features, propagation)
        return self.head(*(layers[-1].index_select(0, ends) for ends in pairs.T)), layers
