"""Hamilton et al. (2017), Inductive representation learning on large graphs."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from torch import Generator, Tensor

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Aggregation, Settings


class SAGEConv(Convolution):
    """zᵥ = xᵥΘ₀ + agg(xᵤ : u next to v) Θ₁ (algorithm 1), over all neighbours and not a sample.

    A mean and a sum heed the edges' weights, and a max does not. Of no neighbours, each is 0.
    """

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.theta_0 = glorot(inputs, outputs, generator)
        self.theta_1 = glorot(inputs, outputs, generator)
        self.aggregation = settings.aggregation

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        if self.aggregation is Aggregation.MAX:
            neighbours = graph.neighbour_max(features) @ self.theta_1
        elif self.aggregation is Aggregation.MEAN:
            neighbours = graph.neighbour_mean @ (features @ self.theta_1)
        else:
            neighbours = graph.adjacency @ (features @ self.theta_1)
        return features @ self.theta_0 + neighbours

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ₀": self.theta_0, "Θ₁": self.theta_1}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        own = Messages.of(graph.impulse(node), features, self.theta_0, "I", "H", "Θ₀")
        row, matrix = graph.adjacency @ graph.impulse(node), "A"
        if self.aggregation is Aggregation.MAX:
            row, matrix = row.sign(), ""
        elif self.aggregation is Aggregation.MEAN:
            row, matrix = row / (float(row.sum()) or 1), "(D⁻¹A)"
        neighbours = Messages.of(row, features, self.theta_1, matrix, "H", "Θ₁")
        if self.aggregation is Aggregation.MAX:
            neighbours = replace(neighbours, inputs=_only_the_largest(neighbours.inputs))
        return Steps([own, neighbours])


def _only_the_largest(rows: csr_array) -> csr_array:
    """Keep one largest entry of each column. The rows then add up to their maximum."""
    if not rows.nnz:
        return rows
    largest = rows.max(axis=0).toarray()
    columns = np.flatnonzero(largest)
    return csr_array((largest[columns], (rows.argmax(axis=0)[columns], columns)), rows.shape)
