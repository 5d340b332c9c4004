"""Semi-supervised node classification: the loss sees a few nodes, the convolution sees them all."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes, copies_of
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import Settings
from gcnviz.training.classification import Scorer, classes_to_learn, classification_problem
from gcnviz.training.inputs import network_inputs
from gcnviz.training.node_objective import NodeObjective
from gcnviz.training.run import Metrics
from gcnviz.training.splits import Split, split_nodes


class NodeClassification(NodeObjective):
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        inputs = network_inputs(graph, settings, generator.device)
        classes = classes_to_learn(
            graph.nodes,
            settings.target or graph.target,
            "paint two classes on the Graph page, give a node table, or predict links instead",
        )
        split = split_nodes(graph, classes, settings)
        if not len(split.train):
            raise UserError(
                "The split column leaves no labelled node to train on; mark some as train."
            )
        problem = classification_problem(classes, split, "node")
        copies = [
            f"Column {copy!r} only restates the classes, so it is not used as a feature."
            for copy in copies_of(graph, settings.target or graph.target)
        ]
        notes = (*problem.notes, *_shortfall(classes, split, settings), *copies)
        self.problem = replace(problem, notes=notes)

        device = generator.device
        self._labelled = torch.tensor(split.train, device=device)
        self._labels = torch.tensor(classes.codes[split.train], device=device)
        self._scorer = Scorer(self.problem)
        super().__init__(inputs, len(classes.names), settings, generator)

    def loss(self, scores: Tensor) -> Tensor:
        return cross_entropy(scores.index_select(0, self._labelled), self._labels)

    def judge(self, scores: Floats) -> tuple[Metrics, Floats]:
        return self._scorer(scores), scores


def _shortfall(classes: Classes, split: Split, settings: Settings) -> Iterator[str]:
    """A note, if a class is too small to give as many labels as were asked for."""
    given = np.bincount(classes.codes[split.train], minlength=len(classes.names))
    short = np.sum(given < settings.labels_per_class)
    if short and not settings.folds:
        yield (
            f"{short} of {len(given)} classes cannot spare {settings.labels_per_class:,} training "
            f"labels; {classes.names[given.argmin()]!r} gives only {given.min():,}."
        )
