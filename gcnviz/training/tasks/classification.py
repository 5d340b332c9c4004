"""What the classification tasks share: their classes, their metric, their loss and their scores."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.settings import Metric, Settings
from gcnviz.training.metrics import score, weighs_classes
from gcnviz.training.objective import to_array
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.splits import Split


def classes_to_learn(table: pd.DataFrame, column: str, way_out: Callable[[], str]) -> Classes:
    """Read the target column, refusing one with nothing to tell apart."""
    classes = classes_of(table, column)
    if (used := np.count_nonzero(classes.sizes)) < 2:
        problem = "All labels are of one class" if used else "There are no class labels"
        raise UserError(f"{problem}, so there is nothing to learn; {way_out()}.")
    return classes


def metric_for(
    classes: Classes,
    split: Split,
    settings: Settings,
    follows_papers: bool,
    known: Classes | None = None,
) -> Metric:
    """The user's choice, or else the task's usual metric, unless their classes are unbalanced.

    Then always answering the largest class would look like success. If only some labels may be
    `known`, the balance is that of those.
    """
    of_one_class = [part for part, rows in split.parts().items() if not np.ptp(classes.codes[rows])]
    if settings.metric in (Metric.AUC, Metric.AVERAGE_PRECISION) and of_one_class:
        raise UserError(
            f"The {of_one_class[0]} labels are all of one class, which {settings.metric} cannot "
            "rank; choose another metric."
        )
    is_open = settings.metric is Metric.AUTOMATIC and not follows_papers
    if not (is_open and (known or classes).is_unbalanced and len(split.test)):
        return settings.metric_or_usual
    is_binary = np.count_nonzero(classes.sizes) == 2
    return Metric.AUC if is_binary and not of_one_class else Metric.BALANCED_ACCURACY


def classification_problem(classes: Classes, split: Split, noun: str, metric: str) -> Problem:
    """The baseline always answers the commonest class among the labels known before the test."""
    problem = Problem(metric, split, classes)
    if not len(split.test):
        note = f"No labelled {noun} is left to test on, so there is no test score."
        return replace(problem, notes=(note,))
    baseline = score(problem, problem.blind_output, split.test, metric)
    baselines = {} if math.isnan(baseline) else {"majority": baseline}
    lone = [name for name, size in zip(classes.names, classes.sizes, strict=True) if size == 1]
    notes = []
    if lone:
        who = f"Class {lone[0]!r}" + (f" and {len(lone) - 1} more each" if lone[1:] else "")
        notes.append(f"{who} has one {noun}, so it cannot be both learned and tested.")
    return replace(problem, baselines=baselines, notes=tuple(notes))


def class_weights(problem: Problem, device: torch.device) -> Tensor | None:
    """The weight of each class in the loss, or None if every row counts the same."""
    if not weighs_classes(problem.metric):
        return None
    labels = torch.tensor(problem.classes.codes[problem.split.train], device=device)
    return 1 / labels.bincount(minlength=len(problem.classes.names)).clamp(min=1)


class Scorer:
    """Cross-entropy and the problem's metric on each part of the split.

    On a small graph it is the number of calls that costs. So all parts go through together, and
    whatever does not depend on the scores is worked out once.
    """

    def __init__(self, problem: Problem, weights: Tensor | None = None) -> None:
        self._problem, self._parts = problem, problem.split.parts()
        self._sizes = [len(rows) for rows in self._parts.values()]
        self._rows = np.concatenate([np.zeros(0, int), *self._parts.values()])
        self._part_of = np.repeat(np.arange(len(self._parts)), self._sizes)
        self._truth, count = problem.classes.codes[self._rows], len(problem.classes.names)
        by_row = np.ones(len(self._rows)) if weights is None else to_array(weights)[self._truth]
        self._shares = by_row / np.bincount(self._part_of, by_row)[self._part_of]
        self._starts = count * np.arange(len(self._rows))
        self._true_places, self._ones = self._starts + self._truth, np.ones(count, np.float32)

    @np.errstate(invalid="ignore", over="ignore")  # The trainer reports a diverged loss.
    def __call__(self, output: Floats) -> Metrics:
        logits = output.take(self._rows, axis=0)
        predicted = logits.argmax(axis=1)
        losses = np.bincount(self._part_of, self._shares * self._cross_entropies(logits, predicted))
        scores = zip(self._parts, self._scores(output, predicted), strict=True)
        return Metrics(
            dict(zip(self._parts, losses.tolist(), strict=True)),
            {part: value for part, value in scores if not math.isnan(value)},
        )

    def _cross_entropies(self, logits: Floats, predicted: Integers) -> Floats:
        """log Σ exp(z) − z_true for each row. torch's is slow along so short an axis."""
        shifted = logits - logits.take(self._starts + predicted)[:, None]
        losses: Floats = np.log(np.exp(shifted) @ self._ones) - shifted.take(self._true_places)
        return losses

    def _scores(self, output: Floats, predicted: Integers) -> list[float]:
        problem = self._problem
        if problem.metric == Metric.ACCURACY:
            hits = np.bincount(self._part_of, predicted == self._truth).tolist()
            return [count / size for count, size in zip(hits, self._sizes, strict=True)]
        return [score(problem, output, rows, problem.metric) for rows in self._parts.values()]
