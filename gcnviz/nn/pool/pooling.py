"""What every pooling offers: a global one, and one level of a hierarchy."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from torch import Generator, Tensor, nn

from gcnviz.graphs.graph import GraphSet, Integers
from gcnviz.nn.batch import Batch, DenseBatch, Graphs
from gcnviz.settings import Settings


class GlobalPool(nn.Module, ABC):
    """Maps the embeddings of all nodes, n × d, to a vector for each graph, b × d."""

    def __init__(self, width: int, generator: Generator) -> None:
        super().__init__()

    @abstractmethod
    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor: ...


class Level(NamedTuple):
    """An assignment C of nodes to clusters, and the `coarse` graph of those clusters.

    Each of `losses` has a value for each graph. One called NAME is added to the task's loss,
    times the setting NAME_weight if there is one.
    """

    assignment: Tensor
    coarse: DenseBatch
    losses: Mapping[str, Tensor]


class ClusterPool(nn.Module, ABC):
    """Pools the nodes of each graph, which have `inputs` features, into `clusters` clusters."""

    def __init__(
        self, inputs: int, clusters: int, settings: Settings, generator: Generator
    ) -> None:
        super().__init__()
        self.clusters = clusters

    @abstractmethod
    def forward(self, embeddings: Tensor, graphs: Graphs) -> Level: ...

    @staticmethod
    def fixed_clusters(graphs: GraphSet, settings: Settings) -> Integers | None:
        """Each node's cluster, if that is known before training. A `Batch` then carries it."""
        return None


def coarsen(embeddings: Tensor, assignment: Tensor, graphs: Graphs) -> DenseBatch:
    """X′ = CᵀZ and A′ = CᵀAC, for Z n × d and C n × k."""
    features = graphs.inner(assignment, embeddings)
    return DenseBatch(features, graphs.inner(assignment, graphs.adjacency @ assignment))
