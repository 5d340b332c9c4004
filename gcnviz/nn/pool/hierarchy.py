"""Pooling through levels of clusters."""

import math
from dataclasses import replace

from torch import Generator, Tensor, nn

from gcnviz.nn.batch import Batch, Graphs
from gcnviz.nn.layer import Layer
from gcnviz.nn.pool.pooling import Level
from gcnviz.settings import Activation, Settings
from gcnviz.settings.models import GCN


def cluster_counts(settings: Settings) -> list[int]:
    """The clusters of each level, which halves those of the last. A global pooling has none."""
    record = settings.pooling_record
    if record.is_global:
        return []
    levels = settings.levels if record.has_levels else 1
    return [math.ceil(settings.clusters / 2**level) for level in range(levels)]


class Hierarchy(nn.Module):
    """At each level, pool within clusters and convolve the graph of clusters. Then take the max.

    A graph of clusters is small and dense, and every layer on it is a GCN's.
    """

    def __init__(self, inputs: int, width: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        pool = settings.pooling_record.load()
        on_clusters = replace(settings, model=GCN.name)
        after_pooling = replace(on_clusters, activation=Activation.RELU, dropout=0)
        self.pools, self.layers = nn.ModuleList(), nn.ModuleList()
        for level, clusters in enumerate(cluster_counts(settings)):
            if level == 0:
                self.pools.append(pool(inputs, clusters, settings, generator))
            else:
                self.pools.append(pool(width, clusters, on_clusters, generator))
            self.layers.append(Layer(width, width, after_pooling, generator, bias=True))

    def forward(self, embeddings: Tensor, batch: Batch) -> tuple[Tensor, list[Level]]:
        graphs: Graphs = batch
        levels: list[Level] = []
        for pool, layer in zip(self.pools, self.layers, strict=True):
            levels.append(pool(embeddings, graphs))
            graphs = levels[-1].coarse
            embeddings = layer(graphs.features, graphs)
        return graphs.max(embeddings), levels
