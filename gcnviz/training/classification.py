"""What the classification tasks share: their classes, their baseline and their scores."""

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.training.run import Metrics, Problem
from gcnviz.training.splits import Split


def classes_to_learn(table: pd.DataFrame, column: str, way_out: str) -> Classes:
    """Read the target column, refusing one with nothing to tell apart."""
    classes = classes_of(table, column)
    if (used := np.count_nonzero(classes.sizes)) < 2:
        problem = "All labels are of one class" if used else "There are no class labels"
        raise UserError(f"{problem}, so there is nothing to learn; {way_out}.")
    return classes


def confusion(truth: Integers, predicted: Integers, count: int) -> Integers:
    """Row i, column j counts those of class i that were predicted as j."""
    return np.bincount(count * truth + predicted, minlength=count**2).reshape(count, count)


def accuracy(counts: Integers) -> float:
    return float(counts.trace() / counts.sum())


def macro_f1(counts: Integers) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[totals > 0] / totals[totals > 0]))


_SCORES = {"accuracy": accuracy, "macro_f1": macro_f1}


def classification_problem(
    classes: Classes, split: Split, noun: str, metric: str = "accuracy"
) -> Problem:
    """The baseline always answers the commonest class among the labels known before the test."""
    if not len(split.test):
        note = f"No labelled {noun} is left to test on, so there is no test score."
        return Problem(metric, split, classes, notes=(note,))
    majority = np.bincount(classes.codes[np.r_[split.train, split.validation]]).argmax()
    truth = classes.codes[split.test]
    baseline = _SCORES[metric](confusion(truth, np.full_like(truth, majority), len(classes.names)))
    lone = [name for name, size in zip(classes.names, classes.sizes, strict=True) if size == 1]
    notes = []
    if lone:
        who = f"Class {lone[0]!r}" + (f" and {len(lone) - 1} more each" if lone[1:] else "")
        notes.append(f"{who} has one {noun}, so it cannot be both learned and tested.")
    return Problem(metric, split, classes, baselines={"majority": baseline}, notes=tuple(notes))


class Scorer:
    """Cross-entropy and the problem's metric on each part of the split.

    On a small graph it is the number of calls that costs. So all parts go through together, and
    whatever does not depend on the scores is worked out once.
    """

    def __init__(self, problem: Problem, class_weights: Floats | None = None) -> None:
        parts, self._count = problem.split.parts(), len(problem.classes.names)
        self._names, self._metric = list(parts), problem.metric
        self._sizes = [len(rows) for rows in parts.values()]
        self._rows = np.concatenate([np.zeros(0, int), *parts.values()])
        self._parts = np.repeat(np.arange(len(parts)), self._sizes)
        self._truth = problem.classes.codes[self._rows]
        weights = np.ones(len(self._rows)) if class_weights is None else class_weights[self._truth]
        self._shares = weights / np.bincount(self._parts, weights)[self._parts]
        self._starts = self._count * np.arange(len(self._rows))
        self._true_places, self._ones = self._starts + self._truth, np.ones(self._count, np.float32)

    def __call__(self, scores: Floats) -> Metrics:
        logits = scores.take(self._rows, axis=0)
        predicted = logits.argmax(axis=1)
        losses = np.bincount(self._parts, self._shares * self._cross_entropies(logits, predicted))
        return Metrics(
            dict(zip(self._names, losses.tolist(), strict=True)),
            dict(zip(self._names, self._scores(predicted), strict=True)),
        )

    @np.errstate(invalid="ignore", over="ignore")  # The trainer reports a diverged loss.
    def _cross_entropies(self, logits: Floats, predicted: Integers) -> Floats:
        """log Σ exp(z) − z_true for each row. torch's is slow along so short an axis."""
        shifted = logits - logits.take(self._starts + predicted)[:, None]
        losses: Floats = np.log(np.exp(shifted) @ self._ones) - shifted.take(self._true_places)
        return losses

    def _scores(self, predicted: Integers) -> list[float]:
        if self._metric == "accuracy":
            hits = np.bincount(self._parts, predicted == self._truth).tolist()
            return [count / size for count, size in zip(hits, self._sizes, strict=True)]
        members = (self._parts == part for part in range(len(self._names)))
        return [macro_f1(confusion(self._truth[m], predicted[m], self._count)) for m in members]
