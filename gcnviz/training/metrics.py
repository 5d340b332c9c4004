"""Every metric, quickly enough for each epoch and frame. A test holds them to scikit-learn's."""

import math

import numpy as np
from scipy.special import log_softmax

from gcnviz.graphs.graph import Floats, Integers, Mask
from gcnviz.settings import Metric
from gcnviz.training.problem import Problem

METRIC_NAMES: dict[str, str] = {
    Metric.ACCURACY: "accuracy",
    Metric.BALANCED_ACCURACY: "balanced accuracy",
    Metric.MACRO_F1: "macro-F1",
    Metric.AUC: "AUC",
    Metric.AVERAGE_PRECISION: "average precision",
    Metric.R2: "R²",
    Metric.MAE: "mean absolute error",
}
IN_PERCENT = (Metric.ACCURACY, Metric.BALANCED_ACCURACY)


_RESAMPLES = 400
FOUND_ABOVE = 0.9
"""A link is found once it outscores this share of the test non-edges."""


def written(metric: str, score: float) -> str:
    if metric in IN_PERCENT:
        return f"{score:.1%}"
    if metric == Metric.MAE:  # An error is in the target's units, which may be of any size.
        return f"{score:,.0f}" if score >= 1000 else f"{score:.4g}"
    return f"{score:.3f}"


def score(problem: Problem, output: Floats, rows: Integers, metric: str) -> float:
    """Score some rows of a model's output. Ranking rows that are all of one class gives NaN."""
    if problem.targets is not None:
        measure = mean_absolute_error if metric == Metric.MAE else r_squared
        return measure(problem.targets.to_numpy()[rows], output[rows])
    logits, classes = output[rows], problem.classes
    if logits.shape[1] == 1:
        logits = as_two_logits(logits)
    if metric in _OF_A_RANKING:
        return _of_rankings(metric, problem, classes.codes[rows], logits)
    counts = confusion(classes.codes[rows], logits.argmax(axis=1), len(classes.names))
    return _OF_A_CONFUSION[metric](counts)


def resampled_scores(problem: Problem, output: Floats, rows: Integers) -> Floats:
    """The score on each of many bootstrap samples, which are the same for every output."""
    rng = np.random.default_rng(0)
    draws = (rng.choice(rows, len(rows)) for _ in range(_RESAMPLES))
    return np.array([score(problem, output, draw, problem.metric) for draw in draws])


def link_threshold(problem: Problem, output: Floats) -> float:
    """The score above which a pair counts as an edge.

    A dot product has no bias, so it often gives most non-edges a probability above a half.
    """
    scored = problem.split.scored
    of_non_edges = output[scored[problem.classes.codes[scored] == 0], 0]
    return float(np.quantile(of_non_edges, FOUND_ABOVE)) if len(of_non_edges) else 0.0


def as_two_logits(logit: Floats) -> Floats:
    """One logit z for two classes is the logits 0 and z."""
    return np.column_stack([np.zeros_like(logit), logit])


def weighs_classes(metric: str) -> bool:
    """Accuracy counts every row the same. Under any other metric, every class weighs the same."""
    return metric != Metric.ACCURACY


def confusion(truth: Integers, predicted: Integers, count: int) -> Integers:
    """Row i, column j counts those of class i that were predicted as j."""
    return np.bincount(count * truth + predicted, minlength=count**2).reshape(count, count)


def accuracy(counts: Integers) -> float:
    return float(counts.trace() / counts.sum())


def balanced_accuracy(counts: Integers) -> float:
    """The mean recall of the classes that occur."""
    sizes = counts.sum(axis=1)
    return float(np.mean(counts.diagonal()[sizes > 0] / sizes[sizes > 0]))


def macro_f1(counts: Integers) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[totals > 0] / totals[totals > 0]))


def auc(is_positive: Mask, scores: Floats) -> float:
    """The chance that a positive outscores a negative, a tie counting half (Mann and Whitney)."""
    positives, others = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    wins = np.searchsorted(others, positives, "left") + np.searchsorted(others, positives, "right")
    return float(wins.sum() / (2 * len(positives) * len(others)))


def average_precision(is_positive: Mask, scores: Floats) -> float:
    """Over the positives, the mean share of positives among all that score at least as high."""
    positives, everything = np.sort(-scores[is_positive]), np.sort(-scores)
    found, taken = (np.searchsorted(among, positives, "right") for among in (positives, everything))
    return float(np.mean(found / taken))


def r_squared(truth: Floats, predicted: Floats) -> float:
    """1 − error / variance, averaged over the columns. A constant column counts as 0."""
    error, variance = ((truth - predicted) ** 2).mean(axis=0), truth.var(axis=0)
    return float(np.mean(1 - np.divide(error, variance, np.ones(len(error)), where=variance > 0)))


def mean_absolute_error(truth: Floats, predicted: Floats) -> float:
    return float(np.abs(truth - predicted).mean())


_OF_A_CONFUSION = {
    str(Metric.ACCURACY): accuracy,
    str(Metric.BALANCED_ACCURACY): balanced_accuracy,
    str(Metric.MACRO_F1): macro_f1,
}
_OF_A_RANKING = {str(Metric.AUC): auc, str(Metric.AVERAGE_PRECISION): average_precision}


def _of_rankings(metric: str, problem: Problem, truth: Integers, logits: Floats) -> float:
    """Of two classes, rank the positive one. Of more, each against the rest.

    Logarithms are ranked, since probabilities round to 1 and would tie.
    """
    present, measure = np.flatnonzero(np.bincount(truth)), _OF_A_RANKING[metric]
    if len(present) < 2:
        return math.nan
    if len(problem.classes.names) == 2:
        positive = problem.positive
        return measure(truth == positive, logits[:, positive] - logits[:, 1 - positive])
    chances = log_softmax(logits.astype(float), axis=1)
    return float(np.mean([measure(truth == code, chances[:, code]) for code in present]))
