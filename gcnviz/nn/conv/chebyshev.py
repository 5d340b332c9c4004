"""Defferrard et al. (2016), Convolutional neural networks on graphs with fast localized filters."""

import numpy as np
import torch
from numpy.polynomial.chebyshev import chebval
from torch import Generator, Tensor, nn

from gcnviz.graphs.graph import Floats
from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.clenshaw import clenshaw_sum
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings
from gcnviz.wording import subscript


class ChebyshevConv(Convolution):
    """Z = Σ Tₖ(L̃) X Θₖ for k from 0 to K, where L̃ = L − I takes λmax to be 2."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.thetas = nn.ParameterList(
            glorot(inputs, outputs, generator) for _ in range(settings.order + 1)
        )
        self._narrows = outputs < inputs

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        if self._narrows or not isinstance(features, Tensor):
            # The same sum, with the products by L̃ done on the narrow side.
            return clenshaw_sum(graph.scaled_laplacian, [features @ theta for theta in self.thetas])
        terms = self._terms(graph.scaled_laplacian, features)
        products = [term @ theta for term, theta in zip(terms, self.thetas, strict=True)]
        return torch.stack(products).sum(dim=0)

    def _terms(self, scaled_laplacian: Matrix, features: Tensor) -> list[Tensor]:
        """T₀X = X, T₁X = L̃X, and then TₖX = 2 L̃ Tₖ₋₁X − Tₖ₋₂X."""
        terms = [features, scaled_laplacian @ features]
        while len(terms) < len(self.thetas):
            terms.append(2 * (scaled_laplacian @ terms[-1]) - terms[-2])
        return terms[: len(self.thetas)]

    def named_weights(self) -> dict[str, Tensor]:
        return {f"Θ{subscript(k)}": theta for k, theta in enumerate(self.thetas)}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        rows = self._terms(graph.scaled_laplacian, graph.impulse(node))
        return Steps(
            [
                Messages.of(rows[k], features, theta, f"T{subscript(k)}", "H", symbol)
                for k, (symbol, theta) in enumerate(self.named_weights().items())
            ]
        )

    def frequency_responses(self, frequencies: Floats, count: int) -> Floats:
        """Input i reaches output j through the filter g(λ) = Σ Θₖ[i, j] Tₖ(λ − 1)."""
        coefficients = np.array([theta.numpy(force=True).ravel() for theta in self.thetas])
        strongest = np.argsort(-np.linalg.norm(coefficients, axis=0), kind="stable")[:count]
        return np.asarray(chebval(frequencies - 1, coefficients[:, strongest]))
