"""For two classes: what is found and what is flagged in vain, by the probability that is asked."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gcnviz.graphs.graph import Floats, Integers, Mask
from gcnviz.training.problem import Problem

EVEN_ODDS = 0.5


@dataclass(frozen=True, eq=False)
class Curve:
    """Precision and recall, for each of some `thresholds` from high to low."""

    thresholds: Floats
    precision: Floats
    recall: Floats


def has_a_threshold(problem: Problem) -> bool:
    return problem.pairs is None and len(problem.classes.names) == 2


def chances_of_positive(problem: Problem, output: Floats) -> Floats:
    return np.asarray(softmax(output.astype(float), axis=1)[:, problem.positive])


def answers(problem: Problem, output: Floats, threshold: float = EVEN_ODDS) -> Integers:
    """The likeliest class, or of two the positive one wherever its probability is high enough."""
    if threshold == EVEN_ODDS or not has_a_threshold(problem):
        return np.asarray(output.argmax(axis=1))
    is_flagged = chances_of_positive(problem, output) > threshold
    return np.where(is_flagged, problem.positive, 1 - problem.positive)


def precision_recall(is_positive: Mask, chances: Floats) -> Curve:
    """A point for each different probability, with a threshold halfway down to the next."""
    order = np.argsort(-chances, kind="stable")
    ranked, found = np.append(chances[order], 0), np.cumsum(is_positive[order])
    ends = np.union1d(np.flatnonzero(np.diff(ranked)), len(order) - 1)
    halfway = (ranked[ends] + ranked[ends + 1]) / 2
    return Curve(halfway, found[ends] / (ends + 1), found[ends] / found[-1])
