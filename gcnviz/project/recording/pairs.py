"""The pairs of nodes that someone's model has scored, and what it has to say of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.project.recording.numbers import as_numbers, row_numbers
from gcnviz.project.recording.splits import split_of_rows
from gcnviz.settings import Metric, Task
from gcnviz.training.problem import Problem
from gcnviz.training.splits import Split


def labelled_pairs(pairs: Any, labels: Any, output: Floats, node_count: int) -> Integers:
    """A row for each pair, with its two nodes and its label."""
    ends, codes, count = (
        as_numbers(pairs, "pairs"),
        as_numbers(labels, "labels").ravel(),
        len(output),
    )
    if ends.shape != (2, count):
        way_out = "give pairs.t()" if ends.shape == (count, 2) else f"it needs 2 × {count:,}"
        raise UserError(f"pairs has the shape {ends.shape} for {count:,} scores; {way_out}.")
    classes = max(output.shape[1], 2)
    if len(codes) != count or not np.isin(codes, range(classes)).all():
        raise UserError(
            f"labels needs a whole number from 0 to {classes - 1} for each of the {count:,} pairs."
        )
    nodes = row_numbers(ends.ravel(), node_count, "pairs").reshape(2, count)
    return np.column_stack([*nodes, codes]).astype(np.int32)


def problem_of_pairs(
    scored: Integers, width: int, task: Task, parts: Mapping[str, Any] | None
) -> Problem:
    """`width` is that of the output, and `parts` has row numbers among the pairs."""
    rows = np.arange(len(scored))
    split = split_of_rows(parts, len(rows)) if parts else Split(rows[:0], rows[:0], rows[:0], rows)
    metric, names = Metric.ACCURACY, tuple(f"class {k}" for k in range(max(width, 2)))
    if task is Task.LINK_PREDICTION:
        if width > 2:
            raise UserError(f"The output has {width:,} columns; a link needs one score for a pair.")
        metric, names = Metric.AUC, ("no edge", "edge")
    return Problem(metric, split, Classes(scored[:, 2], names), pairs=scored[:, :2])
