"""What a network on a set of graphs reads, for any few of the graphs."""

from dataclasses import replace

import numpy as np
import torch
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.features import has_features, one_hot
from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers
from gcnviz.nn.batch import Batch
from gcnviz.nn.networks import InputWidths
from gcnviz.settings import Inputs, Settings
from gcnviz.spectral.clusters import coordinates_in_each, eigenvector_coordinates
from gcnviz.training.inputs import chosen_inputs, reads_eigenvectors


class GraphBatches:
    """A node's inputs are its features, and then any eigenvectors.

    A pooling that learns clusters has eigenvectors in any case, as spectral clustering does. Given
    to the layers before it as well, they would let any non-linear head do the clusters' job.
    """

    def __init__(self, graphs: GraphSet, settings: Settings) -> None:
        self._graphs, self._settings = graphs, settings
        self._features = _features(graphs, settings)
        self._eigenvector_count = max(_eigenvector_counts(settings))
        self._eigenvectors = coordinates_in_each(graphs, self._eigenvector_count)
        self._clusters = self._fixed_clusters(graphs)

    def of(self, members: Integers, device: torch.device | str = "cpu") -> Batch:
        nodes = np.concatenate([self._graphs.nodes_of(member) for member in members])
        return self._batch(
            self._features[nodes],
            self._eigenvectors[nodes],
            self._graphs.union.adjacency[nodes][:, nodes],
            np.diff(self._graphs.offsets)[members],
            None if self._clusters is None else self._clusters[nodes],
            device,
        )

    def of_changed(self, member: int, kept: Integers, graph: Graph) -> Batch:
        """A member that has become `graph`, on its nodes `kept`.

        What follows from the edges is worked out anew, and each node keeps the rest.
        """
        nodes, sizes = self._graphs.nodes_of(member)[kept], np.array([graph.node_count])
        alone = replace(self._graphs, union=graph, offsets=np.r_[0, sizes])
        alone = replace(alone, table=alone.table.iloc[[member]])
        features = self._features[nodes]
        if _are_of_degrees(self._graphs, self._settings):
            features = _features(alone, self._settings)
            features.resize(len(nodes), self._features.shape[1])
        clusters = None if self._clusters is None else self._clusters[nodes]
        if not self._settings.pooling_record.is_control:
            clusters = self._fixed_clusters(alone)
        eigenvectors = eigenvector_coordinates(graph, self._eigenvector_count)
        return self._batch(features, eigenvectors, graph.adjacency, sizes, clusters, "cpu")

    def _fixed_clusters(self, graphs: GraphSet) -> Integers | None:
        record = self._settings.pooling_record
        return None if record.is_global else record.load().fixed_clusters(graphs, self._settings)

    def _batch(
        self,
        features: csr_array,
        eigenvectors: Floats,
        adjacency: csr_array,
        sizes: Integers,
        clusters: Integers | None,
        device: torch.device | str,
    ) -> Batch:
        def beside(first: csr_array, count: int) -> csr_array:
            if count:
                first = hstack([first, csr_array(eigenvectors)])
            return csr_array(first, dtype=np.float32)

        record, counts = self._settings.pooling_record, _eigenvector_counts(self._settings)
        of_pooling = None
        if record.reads_eigenvectors:
            own = features if record.reads_features else features[:, :0]
            of_pooling = beside(own, counts.pooling)
        inputs = beside(features, counts.embedding)
        return Batch(inputs, adjacency, sizes, device, pool_features=of_pooling, clusters=clusters)


def input_widths(graphs: GraphSet, settings: Settings) -> InputWidths:
    """The widths of a batch's inputs, without solving for the eigenvectors."""
    given, more = _features(graphs, settings).shape[1], _eigenvector_counts(settings)
    of_pooling = given if settings.pooling_record.reads_features else 0
    return InputWidths(given + more.embedding, of_pooling + more.pooling)


def _eigenvector_counts(settings: Settings) -> InputWidths:
    of_layers = settings.eigenvectors if reads_eigenvectors(settings) else 0
    is_pooled_by = settings.pooling_record.reads_eigenvectors and settings.model_record.reads_edges
    return InputWidths(of_layers, settings.eigenvectors if is_pooled_by else 0)


def _are_of_degrees(graphs: GraphSet, settings: Settings) -> bool:
    if settings.inputs.has_features:
        return not has_features(graphs.union, settings)
    return settings.inputs is Inputs.DEGREE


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
