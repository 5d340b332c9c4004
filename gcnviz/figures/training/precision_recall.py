"""The precision–recall curve of two classes, with the threshold on it."""

from typing import Literal

import numpy as np

from gcnviz.analysis.outcomes.thresholds import answers, chances_of_positive, precision_recall
from gcnviz.figures.numbers import shortened
from gcnviz.figures.scene import Axis, Chart, Series, Thresholds
from gcnviz.figures.training.curves import PART_COLOURS
from gcnviz.graphs.graph import Floats
from gcnviz.training.problem import Problem

_MOST_POINTS = 300


def threshold_chart(problem: Problem, output: Floats, threshold: float) -> tuple[Chart, str] | None:
    """The chart, and in words what the threshold does.

    It is dragged along validation's curve, so that the test's stays a fair check.
    """
    is_positive = problem.classes.codes == problem.positive
    parts = {
        part: rows
        for part, rows in problem.split.parts().items()
        if part != "train" and is_positive[rows].any()
    }
    if not parts:
        return None
    chances = chances_of_positive(problem, output)
    is_flagged = answers(problem, output, threshold) == problem.positive
    lines: list[Series] = []
    dots, thresholds, outcome = [], [], ""
    for part, rows in parts.items():
        curve = precision_recall(is_positive[rows], chances[rows])
        kept = _some_of(curve.recall)
        style: Literal["thin", "line"] = "thin" if lines else "line"
        lines.append(
            Series(part, PART_COLOURS[part], curve.recall[kept], curve.precision[kept], style)
        )
        thresholds.append(curve.thresholds[kept])
        flagged, wanted = is_flagged[rows].sum(), is_positive[rows].sum()
        found = (is_flagged & is_positive)[rows].sum()
        if flagged:
            point = np.array([found / wanted]), np.array([found / flagged])
            dots.append(
                Series("", PART_COLOURS[part], *point, "handle" if len(lines) == 1 else "dots")
            )
        outcome = f"flags {flagged:,} {part} nodes, and finds {found:,} of the {wanted:,} there are"
    name = shortened(problem.classes.names[problem.positive], 20)
    chart = Chart(
        "Precision–recall",
        Axis("recall", (0, 1), "share"),
        Axis("precision", (0, 1), "share"),
        (*lines, *dots[::-1]),
        thresholds=Thresholds(threshold, thresholds[0].tolist()),
    )
    return chart, f"p({name}) over {_written(threshold)} {outcome}"


def _written(chance: float) -> str:
    """With as many places as it takes not to look like 0 or 1."""
    nearest = max(min(chance, 1 - chance), 1e-12)
    return f"{chance:.{max(2, 1 - int(np.floor(np.log10(nearest))))}f}"


def _some_of(recall: Floats) -> np.ndarray:
    """Places that are spread over the thresholds and over the recall, which a rare class is not."""
    steps = np.linspace(0, 1, _MOST_POINTS // 2)
    by_place = (steps * (len(recall) - 1)).round().astype(int)
    return np.union1d(by_place, np.searchsorted(recall, steps))
