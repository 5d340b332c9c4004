"""What a network on a set of graphs reads, for any few of the graphs."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.features import given_features
from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers
from gcnviz.nn.batch import Batch
from gcnviz.nn.pooling import InputWidths
from gcnviz.nn.sparse import as_matrix
from gcnviz.settings import Inputs, Model, Pooling, Settings
from gcnviz.spectral.clusters import eigenvector_coordinates, spectral_clusters
from gcnviz.spectral.propagation import RULES
from gcnviz.training.inputs import reads_eigenvectors


class GraphBatches:
    def __init__(self, graphs: GraphSet, settings: Settings) -> None:
        self._graphs, self._rule = graphs, RULES[settings.model]
        self._features = node_inputs(graphs, settings)
        self._assigner_features = None
        if settings.pooling is Pooling.DIFFPOOL:
            self._assigner_features = node_inputs(graphs, _of_the_assigner(settings))
        self._clusters = _fixed_clusters(graphs, settings)

    def of(self, members: Integers, device: torch.device | str = "cpu") -> Batch:
        nodes = np.concatenate([self._graphs.nodes_of(member) for member in members])
        adjacency = self._graphs.union.adjacency[nodes][:, nodes]
        batch = Batch.of(
            self._features[nodes],
            adjacency,
            self._rule.matrix(adjacency),
            np.diff(self._graphs.offsets)[members],
            self._clusters[nodes],
            device,
        )
        if self._assigner_features is None:
            return batch
        return replace(batch, assigner_features=as_matrix(self._assigner_features[nodes], device))


def node_inputs(graphs: GraphSet, settings: Settings) -> csr_array:
    """Return X: the features, and then any eigenvectors that `inputs` asks for."""
    features = _features(graphs.union, settings)
    if reads_eigenvectors(settings):
        features = hstack([features, csr_array(_eigenvectors(graphs, settings.eigenvectors))])
    return csr_array(features, dtype=np.float32)


def input_widths(graphs: GraphSet, settings: Settings) -> InputWidths:
    """The widths of `node_inputs`, without solving for the eigenvectors."""
    given: int = _features(graphs.union, settings).shape[1]

    def width(of: Settings) -> int:
        return given + of.eigenvectors if reads_eigenvectors(of) else given

    return InputWidths(width(settings), width(_of_the_assigner(settings)))


def _of_the_assigner(settings: Settings) -> Settings:
    """DiffPool's GNN B always has the eigenvectors, as spectral clusters do.

    Given to GNN A as well, they let any non-linear head do what the clusters are there for.
    """
    return replace(settings, inputs=Inputs.EIGENVECTORS)


def _features(union: Graph, settings: Settings) -> csr_array:
    """Without features a node has a constant, and unless edges are ignored, its log degree."""
    features = given_features(union, settings)
    if features.shape[1]:
        return features
    ones = np.ones((union.node_count, 1))
    return csr_array(ones if settings.model is Model.MLP else np.c_[ones, np.log1p(union.degrees)])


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
