"""Graph classification: one label for each graph of a set, learned in mini-batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from gcnviz.graphs.columns import given_features
from gcnviz.graphs.graph import Floats, GraphSet, Integers
from gcnviz.nn.batch import Batch
from gcnviz.nn.pooling import GraphNetwork
from gcnviz.settings import Pooling, Settings
from gcnviz.spectral.clusters import eigenvector_coordinates, spectral_clusters
from gcnviz.spectral.propagation import RULES
from gcnviz.training.classification import (
    classes_to_learn,
    classification_problem,
    measure,
)
from gcnviz.training.objective import to_array
from gcnviz.training.run import Metrics, Snapshot
from gcnviz.training.splits import split_by_class

_BATCH_SIZE = 32


@dataclass(frozen=True, eq=False)
class _LabelledBatch:
    batch: Batch
    labels: Tensor


class GraphClassification:
    def __init__(self, graphs: GraphSet, settings: Settings, generator: Generator) -> None:
        self._settings = settings
        self._rng = np.random.default_rng(settings.seed)
        classes = classes_to_learn(
            graphs.table, settings.target or graphs.target, "choose another graph set"
        )
        split = split_by_class(classes, settings.seed)
        self.problem = classification_problem(classes, split, "graph")

        features = node_inputs(graphs, settings)
        clusters = self._fixed_clusters(graphs)
        adjacency = graphs.union.adjacency
        propagation = RULES[settings.model].matrix(adjacency)

        def batch_of(members: Integers) -> Batch:
            nodes = np.concatenate([graphs.nodes_of(member) for member in members])
            return Batch.of(
                features[nodes],
                adjacency[nodes][:, nodes],
                propagation[nodes][:, nodes],
                np.diff(graphs.offsets)[members],
                clusters[nodes],
                generator.device,
            )

        # Batches are built once, and only their order changes from epoch to epoch.
        self._training = [
            _LabelledBatch(
                batch_of(members), torch.tensor(classes.codes[members]).to(generator.device)
            )
            for members in _chunks(self._rng.permutation(split.train), _BATCH_SIZE)
        ]
        everything = _chunks(np.arange(len(graphs)), 4 * _BATCH_SIZE)
        self._everything = [batch_of(members) for members in everything]
        self.model = GraphNetwork(features.shape[1], len(classes.names), settings, generator)
        self.first_layer = self.model.stack.convolutions[0]

    def losses(self) -> Iterator[Tensor]:
        for index in self._rng.permutation(len(self._training)):
            labelled = self._training[index]
            scores, pooled = self.model(labelled.batch)
            loss = cross_entropy(scores, labelled.labels)
            if self._settings.pooling is Pooling.DIFFPOOL:
                loss = loss + self._settings.link_weight * pooled.coarsened.link_loss.mean()
                loss = loss + self._settings.entropy_weight * pooled.coarsened.entropy.mean()
            yield loss

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scores, pooled = zip(*(self.model(batch) for batch in self._everything), strict=True)
        assignment = None
        if not self._settings.pooling.is_global:
            assignment = to_array(torch.cat([each.assignment for each in pooled]).half())
        embedding = to_array(torch.cat([each.embedding for each in pooled]))
        snapshot = Snapshot(epoch, to_array(torch.cat(scores)), {"Graphs": embedding}, assignment)
        return measure(self.problem, snapshot.output), snapshot

    def _fixed_clusters(self, graphs: GraphSet) -> Integers:
        if self._settings.pooling is Pooling.SPECTRAL:
            return _spectral_clusters(graphs, self._settings.clusters)
        if self._settings.pooling is Pooling.RANDOM:
            return self._rng.integers(self._settings.clusters, size=graphs.union.node_count)
        return np.zeros(graphs.union.node_count, dtype=np.int64)


def node_inputs(graphs: GraphSet, settings: Settings) -> Floats:
    """Return what every pooling reads: the features, or a constant, and then the eigenvectors."""
    given = given_features(graphs.union, settings).toarray()
    features = given if given.shape[1] else np.ones((len(given), 1))
    return np.hstack([features, _eigenvectors(graphs, settings.eigenvectors)])


@lru_cache(maxsize=2)
def _eigenvectors(graphs: GraphSet, count: int) -> Floats:
    if not count:
        return np.zeros((graphs.union.node_count, 0))
    return np.vstack([eigenvector_coordinates(graphs.member(i), count) for i in range(len(graphs))])


@lru_cache(maxsize=2)
def _spectral_clusters(graphs: GraphSet, count: int) -> Integers:
    return np.concatenate([spectral_clusters(graphs.member(i), count) for i in range(len(graphs))])


def _chunks(rows: Integers, size: int) -> list[Integers]:
    return np.array_split(rows, -(-len(rows) // size))
