"""The layers that Kipf and Welling (2017) compare their GCN with, where S = D^-1/2 A D^-1/2."""

from torch import Generator, Tensor

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings


class FirstOrderConv(Convolution):
    """Z = X Θ₀ + S X Θ₁ (equation 6)."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.theta_0 = glorot(inputs, outputs, generator)
        self.theta_1 = glorot(inputs, outputs, generator)

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return features @ self.theta_0 + graph.normalized @ (features @ self.theta_1)

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ₀": self.theta_0, "Θ₁": self.theta_1}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        impulse = graph.impulse(node)
        own = Messages.of(impulse, features, self.theta_0, "I", "H", "Θ₀")
        neighbours = Messages.of(graph.normalized @ impulse, features, self.theta_1, "S", "H", "Θ₁")
        return Steps([own, neighbours])


class _WithOneMatrix(Convolution):
    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.theta = glorot(inputs, outputs, generator)

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ": self.theta}


class SingleParameterConv(_WithOneMatrix):
    """Z = (I + S) X Θ (equation 7)."""

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        transformed = features @ self.theta
        return transformed + graph.normalized @ transformed

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        impulse = graph.impulse(node)
        row = impulse + graph.normalized @ impulse
        return Steps([Messages.of(row, features, self.theta, "(I + S)")])


class NeighborsOnlyConv(_WithOneMatrix):
    """Z = S X Θ, in which a node's own features have no say."""

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return graph.normalized @ (features @ self.theta)

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        row = graph.normalized @ graph.impulse(node)
        return Steps([Messages.of(row, features, self.theta, "S")])


class Perceptron(_WithOneMatrix):
    """Z = X Θ, which ignores the graph."""

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return features @ self.theta

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        return Steps([Messages.of(graph.impulse(node), features, self.theta, "I")])
