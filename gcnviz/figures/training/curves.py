"""Loss and score over the epochs, for the stage's charts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.scene import Axis, Chart, Series
from gcnviz.settings import Metric
from gcnviz.training.metrics import IN_PERCENT, METRIC_NAMES, written
from gcnviz.training.run import Metrics, Run
from gcnviz.training.scores import average_precisions

_MOST_POINTS = 400
PART_COLOURS = {
    "train": palette.MUTED,
    "validation": "#7B52C7",
    "test": "#DC4B33",
    "labelled": palette.ACCENT,
}

Curve = tuple[str, str, Run, Callable[[Metrics], float]]
"""A name, a colour, a run, and what to read from each of its epochs.

The run keeps what each function has read, so they are made once.
"""


def chart(title: str, curves: Iterable[Curve], shown: int) -> Chart:
    """Chart a long run at evenly spaced epochs, always with the last and the one `shown`."""
    curves = list(curves)
    last = min(run.epoch for _, _, run, _ in curves)
    epochs = np.array(sorted({*range(0, last, last // _MOST_POINTS + 1), min(shown, last), last}))
    series = tuple(
        Series(name, colour, epochs, run.curve(read)[epochs]) for name, colour, run, read in curves
    )
    planned = max(last, 1) if curves[0][2].is_recorded else curves[0][2].settings.epochs
    end = planned * max(math.ceil(last / planned), 1)
    across, up = Axis("epoch", (0, end), "whole"), Axis(title.split()[-1].lower())
    return Chart(title, across, up, series, shown, shows_values=len(series) <= 2)


def score_chart(curves: Sequence[Curve], shown: int) -> Chart:
    metric = curves[0][2].problem.metric
    name = METRIC_NAMES[metric]
    limits = None if metric == Metric.MAE else (0, 1)
    up = Axis(name, limits, "share" if metric in IN_PERCENT else "linear")
    return replace(chart(name[0].upper() + name[1:], curves, shown), y=up)


def level_curves(run: Run, level: int, clusters: int, shown: int) -> tuple[Chart, Chart]:
    """The extra losses of one level of DiffPool, and how many clusters it really uses."""

    def curve(name: str, colour: str, entry: int) -> Curve:
        return name, colour, run, _of_level(level, entry)

    losses = [curve("link", palette.ACCENT, 0), curve("entropy", palette.SECOND, 1)]
    in_use = chart("Clusters", [curve("really in use", palette.THIRD, 2)], shown)
    return chart("Loss", losses, shown), replace(in_use, y=Axis("clusters", (0, clusters), "whole"))


def level_facts(run: Run, level: int, shown: int) -> dict[str, str]:
    link, _, in_use = run.metrics[shown].levels[level]
    return {"epoch": f"{shown:,}", "link_loss": f"{link:.3f}", "clusters_in_use": f"{in_use:.1f}"}


@cache
def loss_on(part: str) -> Callable[[Metrics], float]:
    return lambda metrics: metrics.loss.get(part, np.nan)


@cache
def score_on(part: str) -> Callable[[Metrics], float]:
    return lambda metrics: metrics.score.get(part, np.nan)


@cache
def _of_level(level: int, entry: int) -> Callable[[Metrics], float]:
    return lambda metrics: metrics.levels[level][entry]


def learning_curves(runs: Sequence[Run], shown: int) -> tuple[Chart, ...]:
    """The first run's loss and score, with the test score of a second, which is an MLP.

    A recorded run may have neither.
    """
    run, *contrast = runs
    latest = run.metrics[run.epoch]
    losses = [(part, PART_COLOURS[part], run, loss_on(part)) for part in latest.loss]
    scores = [(part, PART_COLOURS[part], run, score_on(part)) for part in latest.score]
    for mlp in contrast:
        part = list(latest.score)[-1]
        scores.append((f"MLP {part}", palette.THIRD, mlp, score_on(part)))
    return (
        *([chart("Loss", losses, shown)] if losses else []),
        *([score_chart(scores, shown)] if scores else []),
    )


def headline(runs: Sequence[Run]) -> str:
    """The score to report, which epoch it belongs to, and what it has to beat."""
    run, *contrast = runs
    if run.test_score is None:
        return ""
    problem, form = run.problem, partial(written, run.problem.metric)
    precisions = {}
    if problem.metric == Metric.AUC:
        precisions = {name: f" (AP {value:.3f})" for name, value in average_precisions(run).items()}
    said = (
        f"Test {METRIC_NAMES[problem.metric]} {form(run.test_score)}{precisions.get('model', '')}"
    )
    if run.tested < problem.planned_tests:
        said += f" on {run.tested:,} of {problem.planned_tests:,} test nodes"
    said += f" at epoch {run.chosen_epoch:,}"
    if "validation" in run.metrics[run.chosen_epoch].score:
        said += ", validation's best"
    rivals = [*(("MLP", each.test_score or 0) for each in contrast), *run.problem.baselines.items()]
    return " · ".join(
        [
            said,
            *(f"{k.replace('_', ' ')} {form(v)}{precisions.get(k, '')}" for k, v in rivals),
        ]
    )


def run_facts(runs: Sequence[Run], shown: int) -> dict[str, str]:
    """The scores at an earlier epoch, or else those of the headline. A second run is the MLP."""
    run, *contrast = runs
    is_latest = shown == run.epoch
    shown = run.chosen_epoch if is_latest else shown
    facts = {"epoch": f"{shown:,}", "labels": f"{len(run.problem.split.train):,}"}
    facts |= {
        f"{part}_score": written(run.problem.metric, x)
        for part, x in run.metrics[shown].score.items()
    }
    for mlp in contrast:
        epoch = mlp.chosen_epoch if is_latest else min(shown, mlp.epoch)
        if (score := mlp.metrics[epoch].score.get("test")) is not None:
            facts["mlp_score"] = written(mlp.problem.metric, score)
    return facts
