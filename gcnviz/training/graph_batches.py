"""What a network on a set of graphs reads, for any few of the graphs."""

from functools import lru_cache

import numpy as np
import torch
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.columns import given_features
from gcnviz.graphs.graph import Floats, GraphSet, Integers
from gcnviz.nn.batch import Batch
from gcnviz.settings import Model, Pooling, Settings
from gcnviz.spectral.clusters import eigenvector_coordinates, spectral_clusters
from gcnviz.spectral.propagation import RULES


class GraphBatches:
    def __init__(self, graphs: GraphSet, settings: Settings) -> None:
        self._graphs, self._rule = graphs, RULES[settings.model]
        self.features = node_inputs(graphs, settings)
        self._clusters = _fixed_clusters(graphs, settings)

    def of(self, members: Integers, device: torch.device | str = "cpu") -> Batch:
        nodes = np.concatenate([self._graphs.nodes_of(member) for member in members])
        adjacency = self._graphs.union.adjacency[nodes][:, nodes]
        return Batch.of(
            self.features[nodes],
            adjacency,
            self._rule.matrix(adjacency),
            np.diff(self._graphs.offsets)[members],
            self._clusters[nodes],
            device,
        )


def node_inputs(graphs: GraphSet, settings: Settings) -> csr_array:
    """Return what every pooling reads: the features, and then the eigenvectors.

    Without features a node has a constant and its log degree. The MLP is to ignore the edges, so
    it gets neither degrees nor eigenvectors.
    """
    union, sees_edges = graphs.union, settings.model is not Model.MLP
    parts = [given_features(union, settings)]
    if not parts[0].shape[1]:
        plain = np.c_[np.ones(union.node_count), np.log1p(union.degrees)]
        parts = [csr_array(plain[:, : 1 + sees_edges])]
    if sees_edges and settings.eigenvectors:
        parts.append(csr_array(_eigenvectors(graphs, settings.eigenvectors)))
    return csr_array(hstack(parts), dtype=np.float32)


def _fixed_clusters(graphs: GraphSet, settings: Settings) -> Integers:
    if settings.pooling is Pooling.SPECTRAL:
        return _spectral_clusters(graphs, settings.clusters)
    rng = np.random.default_rng([settings.seed, 2])
    return rng.integers(settings.clusters, size=graphs.union.node_count)


@lru_cache(maxsize=4)
def _eigenvectors(graphs: GraphSet, count: int) -> Floats:
    return np.vstack([eigenvector_coordinates(graphs.member(i), count) for i in range(len(graphs))])


@lru_cache(maxsize=4)
def _spectral_clusters(graphs: GraphSet, count: int) -> Integers:
    return np.concatenate([spectral_clusters(graphs.member(i), count) for i in range(len(graphs))])
