"""What every graph convolution offers to training, and to the views that explain it."""

from abc import ABC, abstractmethod

from torch import Tensor, nn

from gcnviz.graphs.graph import Floats
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Rows, Steps


class Convolution(nn.Module, ABC):
    """Maps X, n × inputs, to Z, n × outputs, along a graph's edges.

    It is built as `Class(inputs, outputs, settings, generator)`. X may be sparse, so it should be
    multiplied by a weight matrix first. The bias and the activation belong to the `Layer`.
    """

    is_one_product = False
    """Whether it is M X Θ for a matrix M of one hop, so that some rows of M give those of Z."""

    @abstractmethod
    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor: ...

    @abstractmethod
    def named_weights(self) -> dict[str, Tensor]:
        """Its weight matrices, under the symbols of its formula."""

    @abstractmethod
    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        """One row of `forward`, step by step."""

    def frequency_responses(self, frequencies: Floats, count: int) -> Floats | None:
        """The gains of its `count` strongest filters, if it learns the shape of its filters."""
        return None

    def gain(self, frequencies: Floats) -> Floats | None:
        """What it multiplies each eigenvector of I − Â by, if it is a fixed filter of those."""
        return None

    def attention(self, features: Matrix, graph: MessageGraph) -> Tensor | None:
        """If it has heads, a column for each, with a coefficient for each arc of `graph.looped`."""
        return None
