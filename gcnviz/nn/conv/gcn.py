"""Kipf and Welling (2017), Semi-supervised classification with graph convolutional networks."""

from torch import Generator, Tensor

from gcnviz.graphs.graph import Floats
from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings


class GCNConv(Convolution):
    """Z = Â X Θ (equation 8), where Â = D̃^-1/2 (A + I) D̃^-1/2."""

    is_one_product = True

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.theta = glorot(inputs, outputs, generator)

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return graph.renormalized @ (features @ self.theta)

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ": self.theta}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        row = graph.renormalized @ graph.impulse(node)
        return Steps([Messages.of(row, features, self.theta, "Â")])

    def gain(self, frequencies: Floats) -> Floats:
        return 1 - frequencies
