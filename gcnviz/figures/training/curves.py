"""Loss and score over the epochs, for the stage's charts."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import cycle

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.numbers import fixed, shortened
from gcnviz.figures.scene import Axis, Chart, Series
from gcnviz.nn.pool.hierarchy import cluster_counts
from gcnviz.settings import Metric
from gcnviz.training.metrics import IN_PERCENT, METRIC_NAMES
from gcnviz.training.run import Metrics, Run
from gcnviz.training.snapshot import Snapshot

_MOST_POINTS, _MOST_OWN_CHARTS = 400, 3
_PART_IN_A_NAME = re.compile(
    r"(?i)^(train|val|valid|validation|test)[\W_]+|[\W_]+(train|val|test)$"
)
PART_COLOURS = {
    "train": palette.MUTED,
    "validation": "#7B52C7",
    "test": "#DC4B33",
    "labelled": palette.ACCENT,
}

Read = Callable[[Metrics], float]
Curve = tuple[str, str, Run, Read]
"""A name, a colour, a run, and what to read from each of its epochs.

The run keeps what each function has read, so they are made once.
"""


def chart(title: str, curves: Iterable[Curve], shown: int, faint: Iterable[Curve] = ()) -> Chart:
    """The x axis runs to where the first run is to stop, or to the end of any that is longer."""
    curves = list(curves)
    first, last = curves[0][2], max(run.epoch for _, _, run, _ in curves)
    planned = max(last, 1) if first.is_recorded else first.settings.epochs
    end = planned * max(math.ceil(last / planned), 1)
    series = (
        *(replace(_series(curve, shown, end), style="faint") for curve in faint),
        *(_series(curve, shown, end) for curve in curves),
    )
    across, up = Axis("epoch", (0, end), "whole"), Axis(title.split()[-1].lower())
    return Chart(title, across, up, series, shown, shows_values=len(curves) <= 2)


def _series(curve: Curve, shown: int, end: int) -> Series:
    """A long run is charted at evenly spaced epochs, always with the last and the one `shown`."""
    name, colour, run, read = curve
    last, values = min(run.epoch, end), run.curve(read)
    epochs = np.arange(0, last, end // _MOST_POINTS + 1)
    if run.is_recorded:  # A script may measure something only now and then.
        measured = np.flatnonzero(~np.isnan(values[: last + 1]))
        epochs = measured[:: len(measured) // _MOST_POINTS + 1]
    epochs = np.union1d(epochs, [min(shown, last), min(run.chosen_epoch, last), last])
    if run.is_recorded:
        epochs = epochs[~np.isnan(values[epochs])]
    return Series(
        name,
        colour,
        epochs,
        values[epochs],
        "dots" if run.is_recorded and len(epochs) == 1 else "line",
    )


def score_chart(curves: Sequence[Curve], shown: int, faint: Iterable[Curve] = ()) -> Chart:
    metric = curves[0][2].problem.metric
    name = METRIC_NAMES[metric]
    found = chart(name[0].upper() + name[1:], curves, shown, faint)
    limits = None if metric == Metric.MAE else (_lowest(found), 1)
    return replace(found, y=Axis(name, limits, "share" if metric in IN_PERCENT else "linear"))


def _lowest(scores: Chart) -> float:
    """R² has no floor. An early plunge may leave the chart, but never the epoch on the screen."""
    lowest = 0.0
    for series in (each for each in scores.series if each.style != "faint"):
        values = np.nan_to_num(series.y, neginf=0)
        now = values[(series.x == scores.cursor) | (series.x == series.x.max(initial=0))]
        lowest = min(lowest, max(values.min(initial=0), -1), now.min(initial=0))
    return 1.05 * float(lowest)


def level_curves(run: Run, level: int, shown: int) -> tuple[Chart, ...]:
    """The pooling's own losses at one level, and how many clusters it really uses."""
    names, clusters = run.settings.pooling_record.losses, cluster_counts(run.settings)[level]
    losses = [
        (name, colour, run, _of_level(level, entry))
        for entry, (name, colour) in enumerate(zip(names, cycle((palette.ACCENT, palette.SECOND))))
    ]
    in_use = chart("Clusters", [("really in use", palette.THIRD, run, _of_level(level, -1))], shown)
    return chart("Loss", losses, shown), replace(in_use, y=Axis("clusters", (0, clusters), "whole"))


def level_facts(run: Run, level: int, shown: int) -> dict[str, str]:
    first, *_, in_use = run.metrics[shown].levels[level]
    return {
        "epoch": f"{shown:,}",
        f"{run.settings.pooling_record.losses[0]}_loss": fixed(first),
        "clusters_in_use": f"{in_use:.1f}",
    }


@cache
def loss_on(part: str) -> Read:
    return lambda metrics: metrics.loss.get(part, np.nan)


@cache
def score_on(part: str) -> Read:
    return lambda metrics: metrics.score.get(part, np.nan)


@cache
def _own(name: str) -> Read:
    return lambda metrics: metrics.own.get(name, np.nan)


@cache
def _of_level(level: int, entry: int) -> Read:
    return lambda metrics: metrics.levels[level][entry]


@dataclass(frozen=True)
class OtherRuns:
    """The runs that a run is charted against, by name: earlier ones, and those that are `shown`.

    The latter are asked for at each frame, as Reset replaces a run.
    """

    earlier: Mapping[str, Run] = field(default_factory=dict)
    shown: Callable[[], Mapping[str, Run]] = dict


def learning_curves(run: Run, shown: int, others: OtherRuns) -> tuple[Chart, ...]:
    """The loss and the score, of which a recorded run may have neither.

    Each other run adds its last part, which is the test if there is one.
    """
    latest, charts = run.metrics[run.epoch], []
    losses, scores = list(latest.loss), list(latest.score)
    if run.is_recorded:
        losses, scores = (
            [part for part in PART_COLOURS if not np.isnan(run.curve(read(part))).all()]
            for read in (loss_on, score_on)
        )

    def own(parts: Iterable[str], read: Callable[[str], Read]) -> list[Curve]:
        return [(part, PART_COLOURS[part], run, read(part)) for part in parts]

    def theirs(runs: Mapping[str, Run], part: str, read: Read, colour: str = "") -> list[Curve]:
        return [
            (f"{part} of {shortened(name, 24)}", colour or PART_COLOURS[part], other, read)
            for name, other in runs.items()
            if other is not run and _is_scored_alike(run, other)
        ]

    if losses:
        part = losses[-1]
        faint = theirs({**others.earlier, **others.shown()}, part, loss_on(part))
        charts.append(chart("Loss", own(losses, loss_on), shown, faint))
    if scores:
        part = scores[-1]
        beside = theirs(others.shown(), part, score_on(part), palette.THIRD)
        faint = theirs(others.earlier, part, score_on(part))
        charts.append(score_chart([*own(scores, score_on), *beside], shown, faint))
    return (*charts, *_own_charts(run, shown)) if run.is_recorded else tuple(charts)


def _own_charts(run: Run, shown: int) -> list[Chart]:
    """A script's metrics. Those such as val_f1 and test_f1 share a chart, and so do the last."""
    groups: dict[str, list[str]] = {}
    for name in run.own_metrics:
        topic = _PART_IN_A_NAME.sub("", name) or name
        is_one_too_many = topic not in groups and len(groups) >= _MOST_OWN_CHARTS - 1
        groups.setdefault("" if is_one_too_many else topic, []).append(name)
    charts = []
    for topic, names in groups.items():
        colours = palette.class_colours(len(names))
        curves = [
            (shortened(name, 24), colour, run, _own(name))
            for name, colour in zip(names, colours, strict=True)
        ]
        topic = topic or (names[0] if len(names) == 1 else "other metrics")
        found = chart(f"Your {shortened(topic, 20)}", curves, shown)
        charts.append(replace(found, y=Axis(shortened(topic, 20) if topic in groups else "value")))
    return charts


def _is_scored_alike(one: Run, other: Run) -> bool:
    first, second = (
        (run.settings.task, run.settings.target, run.problem.metric) for run in (one, other)
    )
    return first == second


def charted_snapshots(run: Run, snapshot: Snapshot) -> list[Snapshot]:
    """For a chart that is costly to measure: up to about 40, with this one and the last."""
    # A power of two, so that a growing run keeps asking for the same epochs.
    kept, stride = run.snapshots, 2 ** (run.epoch // 40).bit_length()
    chosen = {each.epoch: each for each in kept if each.epoch % stride == 0}
    chosen |= {kept[-1].epoch: kept[-1], snapshot.epoch: snapshot}
    return [chosen[epoch] for epoch in sorted(chosen)]
