"""A class or a number for each graph of a set, learned in mini-batches."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy, mse_loss

from gcnviz.graphs.columns import numbers_of
from gcnviz.graphs.graph import GraphSet, Integers
from gcnviz.nn.batch import Graphs
from gcnviz.nn.networks import GraphNetwork
from gcnviz.nn.pool.diffpool import clusters_in_use
from gcnviz.nn.pool.pooling import Level
from gcnviz.settings import Settings
from gcnviz.training.objective import to_array
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.splits import split_by_class, split_numbers
from gcnviz.training.tasks.classification import (
    Scorer,
    class_weights,
    classes_to_learn,
    classification_problem,
    metric_for,
)
from gcnviz.training.tasks.graph_batches import GraphBatches, input_widths
from gcnviz.training.tasks.regression import Regression

BATCH_SIZE, _NODES_AT_ONCE = 32, 10_000


class GraphPrediction:
    def __init__(self, graphs: GraphSet, settings: Settings, generator: Generator) -> None:
        self._settings, self.rng = settings, np.random.default_rng(settings.seed)
        self._regression, self._weights, device = None, None, generator.device
        if settings.task.is_regression:
            numbers = numbers_of(graphs.table, settings.target or graphs.numeric_target)
            split = split_numbers(numbers, settings)
            self._regression = Regression(numbers, split, "graph", settings.metric_or_usual)
            self.problem, truth = self._regression.problem, self._regression.standardized
            outputs = truth.shape[1]
        else:
            column = settings.target or graphs.target
            classes = classes_to_learn(
                graphs.table, column, lambda: "choose another task or graph set"
            )
            split = split_by_class(classes, settings)
            metric = metric_for(classes, split, settings, graphs.union.follows_papers)
            self.problem = classification_problem(classes, split, "graph", metric)
            self._weights = class_weights(self.problem, device)
            truth, outputs = torch.tensor(classes.codes), len(classes.names)
        if not graphs.union.follows_papers:
            self.problem = replace(self.problem, notes=(split.summary(), *self.problem.notes))

        self._measure = (
            self._regression.measure if self._regression else Scorer(self.problem, self._weights)
        )
        batches = GraphBatches(graphs, settings)
        # Batches are built once, and only their order changes from epoch to epoch.
        train = self.rng.permutation(self.problem.split.train)
        self._training = [
            (batches.of(members, device), truth[members].to(device))
            for members in np.array_split(train, math.ceil(len(train) / BATCH_SIZE))
        ]
        self._everything = [batches.of(members, device) for members in in_stretches(graphs)]
        self.model = GraphNetwork(input_widths(graphs, settings), outputs, settings, generator)
        self.layers = self.model.stack.layers

    def losses(self) -> Iterator[Tensor]:
        for index in self.rng.permutation(len(self._training)):
            batch, truth = self._training[index]
            scores, _, _, levels, _ = self.model(batch)
            if self._regression:
                loss = mse_loss(scores, truth)
            else:
                loss = cross_entropy(scores, truth, self._weights)
            yield loss + sum(pooling_loss(level, self._settings) for level in levels)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scores, embeddings, measures = [], [], []
        for batch in self._everything:
            pooled = self.model(batch)
            scores.append(pooled.scores)
            embeddings.append(pooled.embedding)
            if any(level.losses for level in pooled.levels):
                below = [batch, *(level.coarse for level in pooled.levels)]
                measures.append(torch.stack(list(map(measure_level, pooled.levels, below))))

        output = to_array(torch.cat(scores))
        if self._regression:
            output = self._regression.in_units(output)
        plain = self._measure(output)
        levels = torch.cat(measures, dim=-1).mean(dim=-1).tolist() if measures else []
        return (
            Metrics(plain.loss, plain.score, levels),
            Snapshot(epoch, output, {"Graphs": to_array(torch.cat(embeddings))}),
        )


def pooling_loss(level: Level, settings: Settings) -> Tensor:
    """The sum of a level's own losses, weighted by the settings."""
    total = level.assignment.new_zeros(())
    for name, loss in level.losses.items():
        if weight := getattr(settings, f"{name}_weight", 1):
            total = total + weight * loss.mean()
    return total


def measure_level(level: Level, pooled: Graphs) -> Tensor:
    """One row for each entry of `Metrics.levels`, and a column for each of the `pooled` graphs."""
    return torch.stack([*level.losses.values(), clusters_in_use(level.assignment, pooled)])


def in_stretches(graphs: GraphSet) -> list[Integers]:
    """Cut the set into stretches with about the same number of nodes."""
    stretch = graphs.offsets[:-1] // _NODES_AT_ONCE
    return np.split(np.arange(len(graphs)), np.flatnonzero(np.diff(stretch)) + 1)
