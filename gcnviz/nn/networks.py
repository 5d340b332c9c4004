"""Whole networks, which predict something for each node, for each pair, or for each graph."""

from typing import NamedTuple

from torch import Generator, Tensor, nn

from gcnviz.nn.batch import Batch
from gcnviz.nn.conv.label_propagation import LogShares
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.heads import EDGE_HEADS
from gcnviz.nn.linear import Linear
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.pool.hierarchy import Hierarchy
from gcnviz.nn.pool.pooling import Level
from gcnviz.nn.stack import Stack, hidden_widths
from gcnviz.settings import Head, Settings


class NodeNetwork(nn.Module):
    """Scores for each node, from the last convolution as in the paper or from a linear head."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        has_head = settings.head is Head.LINEAR
        if has_head:
            widths = [inputs, *hidden_widths(settings, settings.layers)]
        else:
            widths = [inputs, *hidden_widths(settings, settings.layers - 1), outputs]
        self.stack = Stack(widths, settings, generator, linear_output=not has_head)
        self.head: Linear | LogShares | None = None
        if has_head:
            self.head = Linear(widths[-1], outputs, generator)
        elif not settings.model_record.has_weights:
            self.head = LogShares()

    def forward(self, features: Matrix, graph: MessageGraph) -> tuple[Tensor, list[Tensor]]:
        """Return the scores, and the output of every layer."""
        layers = self.stack(features, graph)
        scores = layers[-1] if self.head is None else self.head(layers[-1])
        return scores, layers


class EdgeNetwork(nn.Module):
    """Embeds every node, and scores the given pairs. The embedding has no activation."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        widths = [inputs, *hidden_widths(settings, settings.layers)]
        self.stack = Stack(widths, settings, generator, linear_output=True)
        self.head = EDGE_HEADS[settings.head](widths[-1], outputs, generator)

    def forward(
        self, features: Matrix, graph: MessageGraph, pairs: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        """Return the scores of the p × 2 `pairs`, and the output of every layer."""
        layers = self.stack(features, graph)
        one, other = (layers[-1].index_select(0, ends) for ends in pairs.T)
        return self.head(one, other), layers


class InputWidths(NamedTuple):
    """How many numbers a node has for the layers that embed it, and for a pooling to read."""

    embedding: int
    pooling: int


class GraphScores(NamedTuple):
    """For b graphs: the head's scores, the vector that it read, and all that came before."""

    scores: Tensor
    embedding: Tensor
    layers: list[Tensor]
    levels: list[Level]
    pooled: Tensor


class GraphNetwork(nn.Module):
    """Embeds the nodes, pools them into a vector for each graph, and applies a linear head."""

    def __init__(
        self, inputs: InputWidths, outputs: int, settings: Settings, generator: Generator
    ) -> None:
        super().__init__()
        widths = [inputs.embedding, *hidden_widths(settings, settings.layers)]
        width, record = widths[-1], settings.pooling_record
        self.stack = Stack(widths, settings, generator, bias=True)
        if record.is_global:
            self.pooling: nn.Module = record.load()(width, generator)
        else:
            self.pooling = Hierarchy(inputs.pooling, width, settings, generator)
        dense = [Linear(width, width, generator), nn.ReLU()] if settings.dense else []
        self.dense = nn.Sequential(*dense)
        self.head = Linear(width, outputs, generator)

    def forward(self, batch: Batch) -> GraphScores:
        layers = self.stack(batch.features, batch)
        nodes = layers[-1]
        if isinstance(self.pooling, Hierarchy):
            pooled, levels = self.pooling(nodes, batch)
        else:
            pooled, levels = self.pooling(nodes, batch), []
        embedding = self.dense(pooled)
        return GraphScores(self.head(embedding), embedding, layers, levels, pooled)
