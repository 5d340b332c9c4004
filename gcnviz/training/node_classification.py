"""Semi-supervised node classification: the loss sees a few nodes, the convolution sees them all."""

from collections.abc import Iterator

import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from gcnviz.errors import UserError
from gcnviz.graphs.columns import model_input
from gcnviz.graphs.graph import Graph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.nn.sparse import SparseMatrix, as_matrix
from gcnviz.settings import Model, Settings
from gcnviz.spectral.propagation import RULES
from gcnviz.training.classification import (
    classes_to_learn,
    classification_problem,
    measure_accuracy,
)
from gcnviz.training.objective import to_array
from gcnviz.training.run import Metrics, Snapshot
from gcnviz.training.splits import split_nodes


class NodeClassification:
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        if not graph.edge_count and settings.model is not Model.MLP:
            raise UserError(
                "This graph has no edges for a convolution to follow; connect some nodes on the "
                "Graph page, or load another graph."
            )
        classes = classes_to_learn(
            graph.nodes,
            settings.target or graph.target,
            "paint two classes on the Graph page, or give a node table with a class column",
        )
        split = split_nodes(graph, classes, settings.labels_per_class, settings.seed)
        if not len(split.train):
            raise UserError(
                f"Column {graph.split!r} leaves no labelled node to train on; mark some as train."
            )
        self.problem = classification_problem(classes, split, "node")

        device = generator.device
        features = model_input(graph, settings.target, normalize=settings.normalize_features)
        self._features = as_matrix(features, device)
        self._propagation = SparseMatrix.of(RULES[settings.model].matrix(graph.adjacency), device)
        self._labelled = torch.tensor(split.train, device=device)
        self._labels = torch.tensor(classes.codes[split.train], device=device)
        self.model = NodeNetwork(features.shape[1], len(classes.names), settings, generator)
        self.first_layer = self.model.stack.convolutions[0]

    def losses(self) -> Iterator[Tensor]:
        scores, _ = self.model(self._features, self._propagation)
        yield cross_entropy(scores.index_select(0, self._labelled), self._labels)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scores, layers = self.model(self._features, self._propagation)
        named = {f"Layer {k}": to_array(layer) for k, layer in enumerate(layers, start=1)}
        output = to_array(scores)
        return measure_accuracy(self.problem, output), Snapshot(epoch, output, named)
