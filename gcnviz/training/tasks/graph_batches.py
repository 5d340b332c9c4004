"""What a network on a set of graphs reads, for any few of the graphs."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.features import one_hot
from gcnviz.graphs.graph import Floats, GraphSet, Integers
from gcnviz.nn.batch import Batch
from gcnviz.nn.networks import InputWidths
from gcnviz.settings import Inputs, Settings
from gcnviz.spectral.clusters import eigenvector_coordinates
from gcnviz.training.inputs import chosen_inputs, reads_eigenvectors


class GraphBatches:
    def __init__(self, graphs: GraphSet, settings: Settings) -> None:
        self._graphs, self._features = graphs, node_inputs(graphs, settings)
        self._pool_features = self._clusters = None
        record = settings.pooling_record
        if record.reads_eigenvectors:
            self._pool_features = node_inputs(graphs, settings, for_pooling=True)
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


def node_inputs(graphs: GraphSet, settings: Settings, *, for_pooling: bool = False) -> csr_array:
    """Return X: the inputs, and then any eigenvectors."""
    features = _features(graphs, settings)
    if count := _eigenvector_count(settings, for_pooling=for_pooling):
        features = hstack([features, csr_array(_eigenvectors(graphs, count))])
    return csr_array(features, dtype=np.float32)


def input_widths(graphs: GraphSet, settings: Settings) -> InputWidths:
    """The widths of `node_inputs`, without solving for the eigenvectors."""
    given: int = _features(graphs, settings).shape[1]
    more = (_eigenvector_count(settings, for_pooling=each) for each in (False, True))
    return InputWidths(*(given + count for count in more))


def _eigenvector_count(settings: Settings, *, for_pooling: bool) -> int:
    """DiffPool finds its clusters by the eigenvectors, as spectral clustering does.

    Given to the layers before it as well, they let any non-linear head do the clusters' job.
    """
    if for_pooling and settings.pooling_record.reads_eigenvectors:
        settings = replace(settings, inputs=Inputs.EIGENVECTORS)
    return settings.eigenvectors if reads_eigenvectors(settings) else 0


def _features(graphs: GraphSet, settings: Settings) -> csr_array:
    """Without features a node has a constant, and unless edges are ignored, its log degree.

    The identity is that of each graph by itself: it names a node's place in its own graph.
    """
    union = graphs.union
    if settings.inputs is Inputs.IDENTITY:
        starts = np.repeat(graphs.offsets[:-1], np.diff(graphs.offsets))
        return one_hot(np.arange(union.node_count) - starts)
    features = chosen_inputs(union, settings)
    if features.shape[1]:
        return features
    ones = np.ones((union.node_count, 1))
    if not settings.model_record.reads_edges:
        return csr_array(ones)
    return csr_array(np.c_[ones, np.log1p(union.degrees)])


@lru_cache(maxsize=4)
def _eigenvectors(graphs: GraphSet, count: int) -> Floats:
    return np.vstack([eigenvector_coordinates(graphs.member(i), count) for i in range(len(graphs))])
