"""Whether a hierarchy really beat the rest, or the evidence is too thin to tell.

The best hierarchy meets the best of the others, each picked on validation.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from scipy.special import bdtr, stdtr

from gcnviz.graphs.graph import Floats, Mask
from gcnviz.settings import Metric
from gcnviz.settings.poolings import POOLINGS
from gcnviz.training.metrics import METRIC_NAMES, resampled_scores, written
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.scores import Summary
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.sweeps.contestants import contestant_name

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
    if np.allclose(differences, differences[0], rtol=1e-6, atol=0):
        # Equal differences have no spread to go by. All that they show is one sign, so many times.
        return 2 * 0.5**count
    error = np.sqrt((1 / count + overlap) * differences.var(ddof=1))
    return 2 * float(stdtr(count - 1, -abs(differences.mean()) / error))


def paired_bootstrap(problem: Problem, one: Floats, other: Floats) -> float:
    """The two-sided p-value that two outputs score the same, by drawing the test rows anew."""
    test = problem.split.test
    leads = resampled_scores(problem, one, test) - resampled_scores(problem, other, test)
    leads = leads[~np.isnan(leads)]
    against = min((leads <= 0).sum(), (leads >= 0).sum())
    return min(1.0, 2 * float(against + 1) / (len(leads) + 1))


def verdict(runs: Sequence[Run]) -> str:
    """Judge one split by its test graphs, one by one."""
    finalists = _finalists(runs)
    if not finalists or runs[0].test_score is None:
        return ""
    problem = runs[0].problem
    chance = _chance_of_luck(problem, *(run.chosen for run in finalists))
    scores = {contestant_name(run.settings): run.test_score or 0 for run in runs}
    return _sentence(finalists, problem.metric, scores, chance, "on this split's test graphs")


def verdict_over_seeds(summaries: Sequence[Summary]) -> str:
    """Judge by the seeds that every contestant has finished."""
    count = min(len(each.runs) for each in summaries)
    finalists = _finalists(summaries)
    if not finalists or count < 2 or any(each.failures for each in finalists):
        return ""
    one, other = (np.array(each.runs[:count]) for each in finalists)
    chance = paired_t(one - other, _TEST_TO_TRAIN)
    metric = finalists[0].metric or ""
    scores = {
        contestant_name(each.settings): float(np.mean(each.runs[:count])) for each in summaries
    }
    return _sentence(finalists, metric, scores, chance, f"over {count} seeds")


def _finalists(entrants: Sequence[Entrant]) -> list[Entrant]:
    sides = [
        [each for each in entrants if _is_hierarchy(contestant_name(each.settings)) == wanted]
        for wanted in (True, False)
    ]
    return [max(side, key=lambda each: each.merit) for side in sides] if all(sides) else []


def _is_hierarchy(contestant: str) -> bool:
    pooling = POOLINGS.get(contestant)
    return pooling is not None and not (pooling.is_global or pooling.is_control)


def _sentence(
    finalists: Sequence[Entrant], metric: str, scores: dict[str, float], chance: float, where: str
) -> str:
    """`scores` has every contestant's on the test, which is the column that a reader sees."""
    names = [contestant_name(each.settings) for each in finalists]
    ranked = sorted(scores, key=scores.__getitem__, reverse=metric != Metric.MAE)
    ahead, behind = sorted(names, key=ranked.index)
    shown = {name: written(metric, value) for name, value in scores.items()}
    unit = "" if metric == Metric.ACCURACY else f"{METRIC_NAMES[metric]} "
    evidence = f"{unit}{shown[ahead]} against {shown[behind]} {where}"
    if shown[ahead] == shown[behind]:
        said = f"Level: {ahead} and {behind} both have {unit}{shown[ahead]} {where}."
    elif chance >= _LEVEL:
        said = f"No clear difference between {ahead} and {behind}: {evidence}."
    else:
        said = f"Ahead: {ahead}, over {behind}, with {evidence}."
    if len(scores) == len(names):
        return said
    picker = "Validation" if finalists[0].is_validated else "Training"
    said += f" {picker} picked the two, as the best hierarchy and the best of the rest"
    passed_over = []
    for name in (behind, ahead):
        best = next(each for each in ranked if _is_hierarchy(each) == _is_hierarchy(name))
        if shown[best] != shown[name]:
            passed_over.append(f"{best} has {shown[best]}")
    if passed_over:
        said += f", although {' and '.join(passed_over)} on the test"
    return f"{said}."


@lru_cache(maxsize=4)
def _chance_of_luck(problem: Problem, one: Snapshot, other: Snapshot) -> float:
    """Each test is of the metric that the verdict quotes."""
    test = problem.split.test
    outputs = [each.output[test] for each in (one, other)]
    if problem.metric == Metric.ACCURACY:
        return mcnemar(*(each.argmax(axis=1) == problem.classes.codes[test] for each in outputs))
    if problem.targets is None:
        return paired_bootstrap(problem, one.output, other.output)
    truth = problem.targets.to_numpy()[test]
    if problem.metric == Metric.MAE:
        errors = [np.abs(each - truth) for each in outputs]
    else:
        errors = [(each - truth) ** 2 / (truth.var(axis=0) + 1e-12) for each in outputs]
    return paired_t((errors[0] - errors[1]).mean(axis=1))
