"""Whether a hierarchy really beat the rest, or the evidence is too thin to tell.

The best hierarchy meets the best of the others, each picked on validation.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from scipy.special import bdtr, stdtr

from gcnviz.graphs.graph import Floats, Mask
from gcnviz.settings import Pooling
from gcnviz.training.race import contestant_name
from gcnviz.training.run import Run
from gcnviz.training.scores import Summary

Entrant = TypeVar("Entrant", Run, Summary)
_LEVEL, _TEST_TO_TRAIN = 0.05, 1 / 3


def mcnemar(one: Mask, other: Mask) -> float:
    """The exact two-sided p-value that two models, right on these items, are equally good."""
    wins, losses = int((one & ~other).sum()), int((other & ~one).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def paired_t(differences: Floats, overlap: float = 0) -> float:
    """The two-sided p-value that the differences average zero.

    Random splits of one set share graphs, so their scores vary less than fresh data would.
    `overlap`, the ratio of test to training graphs, corrects for that (Nadeau and Bengio 2003).
    """
    count = len(differences)
    if count < 2 or not differences.any():
        return 1.0
    error = np.sqrt((1 / count + overlap) * differences.var(ddof=1))
    return 2 * float(stdtr(count - 1, -abs(differences.mean()) / error)) if error else 0.0


def verdict(runs: Sequence[Run]) -> str:
    """Judge one split by its test graphs, one by one."""
    finalists = _finalists(runs, lambda run: run.validation_score)
    if not finalists or runs[0].test_score is None:
        return ""
    one, other = map(_test_errors, finalists)
    is_regression = runs[0].settings.task.is_regression
    chance = paired_t(one - other) if is_regression else mcnemar(one == 0, other == 0)
    scores = [run.test_score or 0 for run in finalists]
    return _sentence(finalists, scores, chance, "on this split's test graphs")


def verdict_over_seeds(summaries: Sequence[Summary]) -> str:
    """Judge by the seeds that every contestant has finished."""
    count = min(len(each.runs) for each in summaries)
    finalists = _finalists(summaries, lambda summary: summary.validation)
    if not finalists or count < 2 or any(each.failures for each in finalists):
        return ""
    one, other = (np.array(each.runs[:count]) for each in finalists)
    chance = paired_t(one - other, _TEST_TO_TRAIN)
    return _sentence(finalists, [one.mean(), other.mean()], chance, f"over {count} seeds")


def _finalists(entrants: Sequence[Entrant], merit: Callable[[Entrant], float]) -> list[Entrant]:
    learned = (Pooling.DIFFPOOL, Pooling.SPECTRAL)
    sides = [[e for e in entrants if (e.settings.pooling in learned) is s] for s in (True, False)]
    return [max(side, key=merit) for side in sides] if all(sides) else []


def _sentence(finalists: Sequence[Entrant], scores: list[float], chance: float, where: str) -> str:
    names = (contestant_name(each.settings) for each in finalists)
    (high, ahead), (low, behind) = sorted(zip(scores, names, strict=True), reverse=True)
    form = "R² {:.2f}".format if finalists[0].settings.task.is_regression else "{:.1%}".format
    evidence = f"{form(high)} against {form(low)} {where}"
    if chance >= _LEVEL:
        return f"No clear difference between {ahead} and {behind}: {evidence}."
    return f"Ahead: {ahead}, over {behind}, with {evidence}."


def _test_errors(run: Run) -> Floats:
    problem, test = run.problem, run.problem.split.test
    output = run.snapshot_near(run.chosen_epoch).output[test]
    if problem.targets is None:
        return np.asarray(1.0 * (output.argmax(axis=1) != problem.classes.codes[test]))
    truth = problem.targets.to_numpy()[test]
    return np.asarray(((output - truth) ** 2 / (truth.var(axis=0) + 1e-12)).mean(axis=1))
