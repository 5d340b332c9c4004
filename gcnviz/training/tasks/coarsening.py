"""Clustering one graph by a pooling's own losses, with no labels at all."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.sparse import eye_array
from torch import Generator, Tensor, nn

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph
from gcnviz.nn.batch import Batch
from gcnviz.nn.pool.pooling import Level, LevelWidths
from gcnviz.nn.stack import Stack
from gcnviz.settings import Activation, Settings
from gcnviz.settings.poolings import DIFFPOOL
from gcnviz.training.objective import to_array
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.splits import Split
from gcnviz.training.tasks.graph_prediction import measure_level, pooling_loss

COARSENING = Settings(
    pooling=DIFFPOOL.name,
    clusters=4,
    hidden=32,
    activation=Activation.TANH,
    dropout=0,
    weight_decay=0,
    epochs=300,
)


def as_batch(graph: Graph) -> Batch:
    """X = I, since clusters can only be told apart by features that tell their nodes apart."""
    count = graph.node_count
    return Batch(eye_array(count, format="csr"), graph.adjacency, np.array([count]))


class Clusterer(nn.Module):
    """A pooling by itself. One that does not read the features gets two layers to embed them."""

    def __init__(self, nodes: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        record, width = settings.pooling_record, settings.hidden
        self.stack, widths = None, LevelWidths(0, nodes, settings.clusters)
        if not record.reads_features:
            self.stack = Stack([nodes, width, width], settings, generator)
            widths = LevelWidths(width, 0, settings.clusters)
        self.pool = record.load()(widths, settings, generator)
        self.layers = (self.stack or self.pool.gnn).layers

    def forward(self, batch: Batch) -> Level:
        embeddings = torch.zeros(len(batch.owners), 0)
        if self.stack:
            embeddings = self.stack(batch.features, batch)[-1]
        level: Level = self.pool(embeddings, batch)
        return level


class Coarsening:
    """A snapshot's output is the assignment C."""

    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        if not graph.ties.edge_count:
            raise UserError(
                "This graph has no edges to cluster by; connect some on the Graph page."
            )
        self._batch, self._settings = as_batch(graph), settings
        self.model = Clusterer(graph.node_count, settings, generator)
        self.layers = self.model.layers
        nodes = np.arange(graph.node_count)
        self.problem = Problem(
            f"{settings.pooling_record.losses[0]} loss", Split(nodes, nodes[:0], nodes[:0])
        )

    def losses(self) -> Iterator[Tensor]:
        yield pooling_loss(self.model(self._batch), self._settings)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        level = self.model(self._batch)
        measures = measure_level(level, self._batch)[:, 0].tolist()
        loss = {"train": measures[0]}
        return Metrics(loss, loss, [measures]), Snapshot(epoch, to_array(level.assignment), {})
