"""Pooling within clusters that are found before training."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot

from gcnviz.graphs.graph import GraphSet, Integers
from gcnviz.nn.batch import Batch, Graphs
from gcnviz.nn.pool.pooling import Level, LevelPool, coarsen
from gcnviz.settings import Settings
from gcnviz.spectral.clusters import coordinates_in_each, k_means, spectral_clusters


class FixedPool(LevelPool):
    """The first level's clusters come with the batch, and later levels merge them in pairs."""

    def forward(self, embeddings: Tensor, graphs: Graphs) -> Level:
        if isinstance(graphs, Batch):
            assert graphs.clusters is not None
            clusters = graphs.clusters
        else:
            pairs = torch.arange(graphs.sizes, device=embeddings.device) // 2
            clusters = pairs.expand(len(embeddings), -1)
        assignment = one_hot(clusters, self.clusters).to(embeddings.dtype)
        return Level(assignment, coarsen(embeddings, assignment, graphs), {})


class SpectralPool(FixedPool):
    """The clusters are k-means on each graph's smoothest eigenvectors (Shi and Malik 2000)."""

    @staticmethod
    def fixed_clusters(graphs: GraphSet, settings: Settings) -> Integers:
        if len(graphs) == 1:  # A graph with something taken away must not push sets from the cache.
            return spectral_clusters(graphs.union, settings.clusters)
        return _spectral_clusters(graphs, settings.clusters)


class RandomPool(FixedPool):
    """A control, which has a hierarchy's layers and none of its knowledge."""

    @staticmethod
    def fixed_clusters(graphs: GraphSet, settings: Settings) -> Integers:
        rng = np.random.default_rng([settings.seed, 2])
        return rng.integers(settings.clusters, size=graphs.union.node_count)


@lru_cache(maxsize=4)
def _spectral_clusters(graphs: GraphSet, count: int) -> Integers:
    of_graphs = np.split(coordinates_in_each(graphs, count - 1), graphs.offsets[1:-1])
    return np.concatenate([k_means(points, count) for points in of_graphs])
