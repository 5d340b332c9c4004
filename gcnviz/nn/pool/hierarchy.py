"""Pooling through levels of smaller graphs."""

import math
from dataclasses import replace

from torch import Generator, Tensor, nn

from gcnviz.nn.batch import Batch, Graphs, Subgraphs
from gcnviz.nn.layer import Layer
from gcnviz.nn.pool.pooling import Level, LevelWidths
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
    """At each level, pool into a smaller graph and convolve that. Then take the max.

    Every layer on a smaller graph is a GCN's.
    """

    def __init__(self, inputs: int, width: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        record = settings.pooling_record
        pool, of_clusters = record.load(), width if record.reads_features else 0
        on_clusters = replace(settings, model=GCN.name)
        after_pooling = replace(on_clusters, activation=Activation.RELU, dropout=0)
        self.pools, self.layers = nn.ModuleList(), nn.ModuleList()
        for level, clusters in enumerate(cluster_counts(settings)):
            if level == 0:
                self.pools.append(pool(LevelWidths(width, inputs, clusters), settings, generator))
            else:
                widths = LevelWidths(width, of_clusters, clusters)
                self.pools.append(pool(widths, on_clusters, generator))
            self.layers.append(Layer(width, width, after_pooling, generator, bias=True))

    def forward(self, embeddings: Tensor, batch: Batch) -> tuple[Tensor, list[Level]]:
        graphs: Graphs | Subgraphs = batch
        levels: list[Level] = []
        for pool, layer in zip(self.pools, self.layers, strict=True):
            levels.append(pool(embeddings, graphs))
            graphs = levels[-1].coarse
            embeddings = layer(graphs.features, graphs)
        return graphs.max(embeddings), levels
