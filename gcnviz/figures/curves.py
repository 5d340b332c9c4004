"""Loss and score over the epochs, for the stage's charts."""

from collections.abc import Callable, Iterable

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.scene import Axis, Chart, Series
from gcnviz.training.run import Metrics, Run

_MOST_POINTS = 400
_PART_COLOURS = {"train": palette.MUTED, "validation": "#7B52C7", "test": "#DC4B33"}

Curve = tuple[str, str, Run, Callable[[Metrics], float]]
"""A name, a colour, a run, and what to read from each of its epochs."""


def chart(title: str, curves: Iterable[Curve], shown: int, *, is_share: bool = False) -> Chart:
    """Chart a long run at evenly spaced epochs, always with the last and the one `shown`."""
    curves = list(curves)
    last = min(run.epoch for _, _, run, _ in curves)
    epochs = np.unique(np.r_[0 : last : last // _MOST_POINTS + 1, min(shown, last), last])
    series = tuple(
        Series(
            name, colour, epochs, np.array([read(run.metrics[epoch]) for epoch in epochs.tolist()])
        )
        for name, colour, run, read in curves
    )
    planned = curves[0][2].settings.epochs
    end = planned * max(-(-last // planned), 1)
    name = title.split()[-1].lower()
    up = Axis(name, (0, 1), "share") if is_share else Axis(name)
    across = Axis("epoch", (0, end), "whole")
    return Chart(title, across, up, series, shown, shows_values=len(series) <= 3)


def loss_on(part: str) -> Callable[[Metrics], float]:
    return lambda metrics: metrics.loss[part]


def score_on(part: str) -> Callable[[Metrics], float]:
    return lambda metrics: metrics.score[part]


def learning_curves(run: Run, shown: int) -> tuple[Chart, Chart]:
    parts = [(part, _PART_COLOURS[part]) for part in run.problem.split.parts()]
    losses = [(part, colour, run, loss_on(part)) for part, colour in parts]
    scores = [(part, colour, run, score_on(part)) for part, colour in parts]
    title = run.problem.metric.capitalize()
    return chart("Loss", losses, shown), chart(title, scores, shown, is_share=True)


def headline(run: Run) -> str:
    """The score to report, and which epoch it belongs to."""
    if run.test_score is None:
        return ""
    score = f"Test {run.problem.metric} {run.test_score:.1%}"
    if len(run.problem.split.validation):
        return f"{score} at epoch {run.chosen_epoch:,}, the best on validation"
    return f"{score} at epoch {run.chosen_epoch:,}"
