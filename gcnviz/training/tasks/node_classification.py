"""Semi-supervised node classification: the loss sees some nodes, the convolution sees them all."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes, class_columns
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import Settings
from gcnviz.training.inputs import network_inputs, notes_on_copies
from gcnviz.training.metrics import METRIC_NAMES
from gcnviz.training.run import Metrics, Run
from gcnviz.training.splits import Split, own_split, painted_nodes, split_nodes
from gcnviz.training.tasks.classification import (
    Scorer,
    class_weights,
    classes_to_learn,
    classification_problem,
    metric_for,
)
from gcnviz.training.tasks.node_objective import NodeObjective


class NodeClassification(NodeObjective):
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        inputs = network_inputs(graph, settings, generator.device)
        classes = classes_to_learn(
            graph.nodes, settings.target or graph.target, lambda: _way_out(graph)
        )
        planned = split_nodes(graph, classes, settings)
        split = planned.training_on(painted_nodes(graph, classes, settings))
        if not len(split.train):
            raise UserError(
                "The split column leaves no labelled node to train on; mark some as train."
            )
        # An edit may have taken the labels off the test nodes of the graph's own split.
        if graph.splits and not settings.folds:
            planned = own_split(graph, np.arange(graph.node_count), settings.seed)

        self._classes, self._device = classes, generator.device
        self._is_users_data = not graph.follows_papers
        self._notes = (*_shortfall(classes, split, settings), *notes_on_copies(graph, settings))
        self._labels = torch.tensor(classes.codes[split.train], device=self._device)
        # A split that is drawn within each class has used all the classes' sizes already.
        known = classes.without(split.test) if graph.splits and not settings.folds else classes
        metric = metric_for(classes, split, settings, graph.follows_papers, known)
        self._pose(split, metric, len(planned.test))
        super().__init__(inputs, len(classes.names), settings, generator)

    def continue_after(self, run: Run) -> None:
        """Keep the run's metric, and score no node that it has trained on under earlier labels."""
        split = self.problem.split.not_scoring(run.trained_on)
        planned_tests = max(self.problem.planned_tests, run.problem.planned_tests)
        self._pose(split, run.problem.metric, planned_tests)

    def loss_of_taught(self, scores: Tensor) -> Tensor:
        return cross_entropy(scores, self._labels, self._weights)

    def judge(self, scores: Floats) -> tuple[Metrics, Floats]:
        return self._scorer(scores), scores

    def _pose(self, split: Split, metric: str, planned_tests: int) -> None:
        problem = classification_problem(self._classes, split, "node", metric)
        notes = [split.summary()] if self._is_users_data else []
        if 0 < len(split.test) < planned_tests:
            notes.append(
                f"The test has only {len(split.test):,} of its {planned_tests:,} nodes: one that "
                "has been taught its class in this run, or has no class, is not scored."
            )
        if len(split.test) and not problem.baselines:
            notes.append(
                f"The test nodes that are left are all of one class, so they have no "
                f"{METRIC_NAMES[metric]}; press Reset to start afresh."
            )
        notes += [*problem.notes, *self._notes]
        self.problem = replace(problem, planned_tests=planned_tests, notes=tuple(notes))
        self._weights = class_weights(self.problem, self._device)
        self._scorer = Scorer(self.problem, self._weights)


def _way_out(graph: Graph) -> str:
    others = [] if graph.target else class_columns(graph.nodes[list(graph.feature_columns)])
    if others and not graph.follows_papers:
        fewest_first = sorted(others, key=lambda name: graph.nodes[name].nunique())
        return f"choose a column as the target, such as {' or '.join(map(repr, fewest_first[:2]))}"
    return "paint two classes on the Graph page, give a node table, or predict links instead"


def _shortfall(classes: Classes, split: Split, settings: Settings) -> Iterator[str]:
    """A note, if a class is too small to give as many labels as were asked for."""
    given = np.bincount(classes.codes[split.train], minlength=len(classes.names))
    short = np.sum(given < settings.labels_per_class)
    if short and not settings.folds:
        yield (
            f"{short} of {len(given)} classes cannot spare {settings.labels_per_class:,} training "
            f"labels; {classes.names[given.argmin()]!r} gives only {given.min():,}."
        )
