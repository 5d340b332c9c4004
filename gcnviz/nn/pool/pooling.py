"""What every pooling offers: a global one, and one level of a hierarchy."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from torch import Generator, Tensor, nn

from gcnviz.graphs.graph import GraphSet, Integers
from gcnviz.nn.batch import Batch, DenseBatch, Graphs, Subgraphs
from gcnviz.settings import Settings


class GlobalPool(nn.Module, ABC):
    """Maps the embeddings of all nodes, n × d, to a vector for each graph, b × d."""

    def __init__(self, width: int, generator: Generator) -> None:
        super().__init__()

    @abstractmethod
    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor: ...

    @abstractmethod
    def node_weights(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        """How much each node counts in its graph's vector, n × 1."""


class Level(NamedTuple):
    """An assignment C of nodes to clusters, and the `coarse` graph of those clusters.

    If nodes are kept and not merged, `assignment` has each node's gate, and `coarse` those kept.
    Each of `losses` has a value for each graph. One called NAME is added to the task's loss,
    times the setting NAME_weight if there is one.
    """

    assignment: Tensor
    coarse: DenseBatch | Subgraphs
    losses: Mapping[str, Tensor]


class LevelWidths(NamedTuple):
    """A node's numbers in its embedding and in the pooling's own inputs, and the clusters."""

    embedding: int
    inputs: int
    clusters: int


class LevelPool(nn.Module):
    """One level of a hierarchy. `forward(embeddings, graphs)` returns a `Level`.

    `graphs` is a `Batch` at the first level, and then the coarse graphs of the level before.
    """

    def __init__(self, widths: LevelWidths, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.clusters = widths.clusters

    @staticmethod
    def fixed_clusters(graphs: GraphSet, settings: Settings) -> Integers | None:
        """Each node's cluster, if that is known before training. A `Batch` then carries it."""
        return None


def coarsen(embeddings: Tensor, assignment: Tensor, graphs: Graphs) -> DenseBatch:
    """X′ = CᵀZ and A′ = CᵀAC, for Z n × d and C n × k."""
    features = graphs.inner(assignment, embeddings)
    return DenseBatch(features, graphs.inner(assignment, graphs.adjacency @ assignment))
