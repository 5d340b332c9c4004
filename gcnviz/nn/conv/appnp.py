"""Gasteiger et al. (2019), Predict then propagate."""

import numpy as np
from torch import Generator, Tensor

from gcnviz.graphs.graph import Floats
from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings


class APPNPConv(Convolution):
    """From Z = H = XΘ, K times Z ← (1 − t) ÂZ + tH (equation 4), which is Z = Π H for one matrix Π.

    It is the last layer, and those before it are an MLP's. The paper calls the teleport α.
    """

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.theta = glorot(inputs, outputs, generator)
        self.hops, self.teleport = settings.hops, settings.teleport

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return self._propagated(features @ self.theta, graph)

    def _propagated(self, start: Tensor, graph: MessageGraph) -> Tensor:
        values = start
        for _ in range(self.hops):
            values = (1 - self.teleport) * (graph.renormalized @ values) + self.teleport * start
        return values

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ": self.theta}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        row = self._propagated(graph.impulse(node), graph)
        return Steps([Messages.of(row, features, self.theta, "Π")])

    def gain(self, frequencies: Floats) -> Floats:
        gain = np.ones_like(frequencies)
        for _ in range(self.hops):
            gain = (1 - self.teleport) * (1 - frequencies) * gain + self.teleport
        return gain
