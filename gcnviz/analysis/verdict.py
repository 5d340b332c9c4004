"""Whether one pooling really beat another, or the test set is too small to tell."""

from collections.abc import Sequence

from scipy.special import bdtr

from gcnviz.graphs.graph import Mask
from gcnviz.settings import Model, Pooling
from gcnviz.training.run import Run

EDGE_BLIND = "no edges"


def contestant_name(run: Run) -> str:
    return EDGE_BLIND if run.settings.model is Model.MLP else str(run.settings.pooling)


def mcnemar(one: Mask, other: Mask) -> float:
    """The exact two-sided p-value that two models, right on these items, are equally good."""
    wins, losses = int((one & ~other).sum()), int((other & ~one).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def verdict(runs: Sequence[Run]) -> str:
    """Compare the best hierarchy with the best of the rest, each picked on validation."""
    learned = (Pooling.DIFFPOOL, Pooling.SPECTRAL)
    sides = [[run for run in runs if (run.settings.pooling in learned) is s] for s in (True, False)]
    if not all(sides) or runs[0].test_score is None:
        return ""
    best = [max(side, key=_validation_score) for side in sides]
    behind, ahead = sorted(best, key=lambda run: run.test_score or 0)
    names = contestant_name(ahead), contestant_name(behind)
    scores = f"{ahead.test_score:.1%} against {behind.test_score:.1%} on this split's test graphs"
    if mcnemar(_right_answers(ahead), _right_answers(behind)) >= 0.05:
        return f"No clear difference between {names[0]} and {names[1]}: {scores}."
    return f"Ahead: {names[0]}, over {names[1]}, with {scores}."


def _validation_score(run: Run) -> float:
    return run.metrics[run.chosen_epoch].score.get("validation", 0)


def _right_answers(run: Run) -> Mask:
    test = run.problem.split.test
    predicted = run.snapshot_near(run.chosen_epoch).output[test].argmax(axis=1)
    right: Mask = predicted == run.problem.classes.codes[test]
    return right
