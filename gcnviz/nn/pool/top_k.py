"""Gao and Ji (2019), Graph U-Nets."""

import torch
from torch import Generator, Tensor

from gcnviz.nn.batch import Batch, Subgraphs
from gcnviz.nn.linear import glorot
from gcnviz.nn.pool.pooling import Level, LevelPool, LevelWidths
from gcnviz.settings import Settings

_ROUNDING = 1e-3
"""Three tenths of ten nodes are three, although 0.3 × 10 is a little more in floating point."""


class TopKPool(LevelPool):
    """y = Zp / ‖p‖. The nodes with the highest y stay, as Z tanh y, with the edges among them.

    Choosing has no gradient, so p learns through the factor tanh y.
    """

    def __init__(self, widths: LevelWidths, settings: Settings, generator: Generator) -> None:
        super().__init__(widths, settings, generator)
        self.projection, self.share = glorot(widths.embedding, 1, generator), settings.kept_share

    def forward(self, embeddings: Tensor, graphs: Batch | Subgraphs) -> Level:
        if isinstance(graphs, Batch):
            graphs = Subgraphs.of_all(graphs)
        scores = embeddings @ self.projection / self.projection.norm()
        counts = (self.share * graphs.sizes - _ROUNDING).ceil().clamp(min=1)
        kept, gates = graphs.highest(scores, counts), torch.tanh(scores)
        return Level(gates, Subgraphs(graphs.whole, kept, embeddings * gates * kept), {})
