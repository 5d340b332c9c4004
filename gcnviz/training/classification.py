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


def measure(problem: Problem, scores: Floats, class_weights: Floats | None = None) -> Metrics:
    """Cross-entropy and the problem's metric on each part of the split."""
    loss, score, parts = {}, {}, problem.split.parts()
    if not parts:
        return Metrics({}, {})
    # All parts go through together, as on a small graph it is the number of calls that costs.
    rows, start = np.concatenate(list(parts.values())), 0
    logits, truth = scores.take(rows, axis=0), problem.classes.codes[rows]
    predicted = logits.argmax(axis=1)
    weights = np.ones(len(rows)) if class_weights is None else class_weights[truth]
    losses = _cross_entropies(logits, truth, predicted)
    for part, members in parts.items():
        own = slice(start, start := start + len(members))
        loss[part] = float(losses[own] @ weights[own] / weights[own].sum())
        counts = confusion(truth[own], predicted[own], logits.shape[1])
        score[part] = _SCORES[problem.metric](counts)
    return Metrics(loss, score)


def _cross_entropies(logits: Floats, truth: Integers, predicted: Integers) -> Floats:
    """log Σ exp(z) − z_true for each row. torch's is slow along an axis as short as the classes."""
    rows = np.arange(len(logits))
    with np.errstate(invalid="ignore", over="ignore"):  # The trainer reports a diverged loss.
        shifted = logits - logits[rows, predicted][:, None]
        totals = np.exp(shifted) @ np.ones(logits.shape[1], logits.dtype)
        return np.asarray(np.log(totals) - shifted[rows, truth])
