"""What the points of an embedding can be coloured by."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax

from gcnviz.analysis.mistakes import errors
from gcnviz.figures.scene import ByClass, ByValue
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.curves import PART_COLOURS
from gcnviz.graphs.columns import MAX_CLASSES, Classes, classes_of
from gcnviz.graphs.graph import Dataset, Floats, Graph
from gcnviz.training.run import Problem, Run, Snapshot

Paint = ByClass | ByValue
Colouring = Callable[[Snapshot], Paint]
BY_COLUMN = "column "


def colourings(data: Dataset, run: Run) -> dict[str, Colouring]:
    """Every way that suits this run, by name. All but the first may be missing."""
    problem, table = run.problem, data.nodes if isinstance(data, Graph) else data.table
    found: dict[str, Colouring] = {"class": lambda _: by_column(table, data.target)}
    if problem.pairs is None:
        if problem.targets is not None:
            found = {"true value": lambda _: outcomes.truth(problem)}
        elif problem.classes.names:
            found = {"class": lambda _: outcomes.truth(problem)}
        if run.snapshots[-1].output.size:
            kinds = ["prediction", "confidence", "error"]
            if problem.targets is not None:
                kinds.remove("confidence")
            found |= {kind: partial(_by_output, kind, problem) for kind in kinds}
        roles = problem.split.roles(len(table))
        parts = tuple(roles.categories)
        split = ByClass("part", roles.codes, parts, [PART_COLOURS[part] for part in parts])
        found["split"] = lambda _: split
    if isinstance(data, Graph):
        found["degree"] = lambda _: ByValue.amount("degree", data.degrees, _most(data.degrees))
    for name in table.columns[:200]:
        if pd.api.types.is_numeric_dtype(table[name]) or table[name].nunique() <= MAX_CLASSES:
            found[BY_COLUMN + name] = partial(_whatever_the_epoch, table, name)
    return found


def node_classes(graph: Graph, problem: Problem) -> Classes:
    is_own = problem.pairs is None and problem.targets is None
    return problem.classes if is_own else classes_of(graph.nodes, graph.target)


def by_column(table: pd.DataFrame, name: str) -> Paint:
    if name and table[name].dtype.kind in "fiu" and table[name].nunique() > 2:
        values = table[name].to_numpy(dtype=float)
        if np.nanmin(values) >= 0:
            return ByValue.amount(name, values, hollow="no value")
        return ByValue.of(name, values, hollow="no value")
    return ByClass.of(name, classes_of(table, name))


def _whatever_the_epoch(table: pd.DataFrame, name: str, _: Snapshot) -> Paint:
    return by_column(table, name)


def _by_output(kind: str, problem: Problem, snapshot: Snapshot) -> Paint:
    output, is_class = snapshot.output, problem.targets is None
    if not output.size:
        return outcomes.truth(problem)
    if kind == "error":
        label = "1 − p(true class)" if is_class else "absolute error"
        return ByValue.amount(label, errors(problem, output), is_class, "no label")
    if problem.targets is not None:
        return outcomes.predicted_values(problem.targets, output)
    chances = softmax(output, axis=1)
    if kind == "confidence":
        return ByValue.amount("p(predicted class)", chances.max(axis=1), 1)
    return ByClass.of("predicted", Classes(chances.argmax(axis=1), problem.classes.names))


def _most(values: Floats) -> float:
    """A few hubs would otherwise leave all the rest grey."""
    return float(np.quantile(values, 0.98))
