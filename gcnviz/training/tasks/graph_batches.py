"""What a network on a set of graphs reads, for any few of the graphs."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.features import given_features
from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers
from gcnviz.nn.batch import Batch
from gcnviz.nn.networks import InputWidths
from gcnviz.settings import Inputs, Settings
from gcnviz.spectral.clusters import eigenvector_coordinates
from gcnviz.training.inputs import reads_eigenvectors


class GraphBatches:
    def __init__(self, graphs: GraphSet, settings: Settings) -> None:
        self._graphs, self._features = graphs, node_inputs(graphs, settings)
        self._pool_features = self._clusters = None
        record = settings.pooling_record
        if record.reads_eigenvectors:
            self._pool_features = node_inputs(graphs, _of_the_pooling(settings))
        if not record.is_global:
            self._clusters = record.load().fixed_clusters(graphs, settings)

    def of(self, members: Integers, device: torch.device | str = "cpu") -> Batch:
        nodes = np.concatenate([self._graphs.nodes_of(member) for member in members])
        return Batch(
            self._features[nodes],
            self._graphs.union.adjacency[nodes][:, nodes],
            np.diff(self._graphs.offsets)[members],
            device,
            pool_features=None if self._pool_features is None else self._pool_features[nodes],
            clusters=None if self._clusters is None else self._clusters[nodes],
        )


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

    return InputWidths(width(settings), width(_of_the_pooling(settings)))


def _of_the_pooling(settings: Settings) -> Settings:
    """DiffPool finds its clusters by the eigenvectors, as spectral clustering does.

    Given to the layers before it as well, they let any non-linear head do the clusters' job.
    """
    if settings.pooling_record.reads_eigenvectors:
        return replace(settings, inputs=Inputs.EIGENVECTORS)
    return settings


def _features(union: Graph, settings: Settings) -> csr_array:
    """Without features a node has a constant, and unless edges are ignored, its log degree."""
    features = given_features(union, settings)
    if features.shape[1]:
        return features
    ones = np.ones((union.node_count, 1))
    if not settings.model_record.reads_edges:
        return csr_array(ones)
    return csr_array(np.c_[ones, np.log1p(union.degrees)])


@lru_cache(maxsize=4)
def _eigenvectors(graphs: GraphSet, count: int) -> Floats:
    return np.vstack([eigenvector_coordinates(graphs.member(i), count) for i in range(len(graphs))])
