"""Xu et al. (2019), How powerful are graph neural networks?"""

import numpy as np
from torch import Generator, Tensor

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot, zeros
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings

_NARROWEST = 16
"""Of a few ReLU units, all are often 0 for a node."""


class GINConv(Convolution):
    """zᵥ = MLP((1 + ε) xᵥ + Σ xᵤ) (equation 4.1), where MLP(s) = ReLU(sΘ₁ + b₁) Θ₂.

    ε is learned, from 0. The inside of the MLP is never narrower than a hidden layer.
    """

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        inside = max(outputs, settings.hidden, _NARROWEST)
        self.theta_1, self.bias = glorot(inputs, inside, generator), zeros(inside, generator)
        self.theta_2 = glorot(inside, outputs, generator)
        self.epsilon = zeros(1, generator)

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        # Θ₁ goes into the sum, so that a sparse X is never added up.
        values = features @ self.theta_1
        summed = (1 + self.epsilon) * values + graph.adjacency @ values
        return (summed + self.bias).relu() @ self.theta_2

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ₁": self.theta_1, "Θ₂": self.theta_2, "b₁": self.bias, "ε": self.epsilon}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        impulse, theta = graph.impulse(node), self.theta_1
        own = Messages.of((1 + self.epsilon) * impulse, features, theta, "(1 + ε)I", "H", "Θ₁")
        neighbours = Messages.of(graph.adjacency @ impulse, features, theta, "A", "H", "Θ₁")
        bias, theta_2 = self.bias.numpy(force=True), self.theta_2.numpy(force=True)
        steps = Steps([own, neighbours])
        steps = steps.then("ReLU(sum + b₁)", lambda summed: np.maximum(summed + bias, 0))
        return steps.then("× Θ₂", lambda inside: inside @ theta_2)
