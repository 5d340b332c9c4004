"""Wu et al. (2019), Simplifying graph convolutional networks."""

from torch import Generator, Tensor

from gcnviz.graphs.graph import Floats
from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings


class SGConv(Convolution):
    """Z = Âᴷ X Θ (equation 7): K layers of a GCN, without the activations between them.

    The paper's logistic regression has a bias too, which the `Layer` adds.

    The paper computes ÂᴷX once. That is dense where X is sparse, and n × n for X = I, so here
    the products by Â are done on the narrow side.
    """

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.theta, self.hops = glorot(inputs, outputs, generator), settings.hops

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return self._propagated(features @ self.theta, graph)

    def _propagated(self, values: Tensor, graph: MessageGraph) -> Tensor:
        for _ in range(self.hops):
            values = graph.renormalized @ values
        return values

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ": self.theta}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        row = self._propagated(graph.impulse(node), graph)
        return Steps([Messages.of(row, features, self.theta, "(Âᴷ)")])

    def gain(self, frequencies: Floats) -> Floats:
        return (1 - frequencies) ** self.hops
