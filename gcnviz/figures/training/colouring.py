"""What the points of an embedding can be coloured by."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax

from gcnviz.analysis.outcomes.mistakes import errors
from gcnviz.figures.scene import ByClass, ByValue
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.curves import PART_COLOURS
from gcnviz.graphs.arcs import by_edge
from gcnviz.graphs.columns import MAX_CLASSES, Classes, classes_of
from gcnviz.graphs.graph import Dataset, Floats, Graph
from gcnviz.training.details import Detail, Key
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot, unseen_in

Paint = ByClass | ByValue
Colouring = Callable[[Snapshot], Paint]
BY_COLUMN, BY_VALUES = "column ", "your "


def colourings(data: Dataset, run: Run) -> dict[str, Colouring]:
    """Every way that suits this run, by name. All but the first may be missing."""
    problem, table = run.problem, data.nodes if isinstance(data, Graph) else data.table
    found: dict[str, Colouring] = {"class": lambda _: by_column(table, data.target)}
    if problem.pairs is None:
        if problem.targets is not None:
            found = {"true value": lambda _: outcomes.truth(problem)}
        elif problem.classes.names:
            found = {"class": lambda _: outcomes.truth(problem)}
        if run.has_output:
            kinds = ["prediction", "confidence", "error"]
            if problem.targets is not None:
                kinds.remove("confidence")
            found |= {kind: partial(_by_output, kind, problem) for kind in kinds}
        roles = problem.split.roles(len(table))
        parts = tuple(roles.categories)
        split = ByClass("part", roles.codes, parts, [PART_COLOURS[part] for part in parts])
        found["split"] = lambda _: split
    own = Detail.NODE_VALUES if isinstance(data, Graph) else Detail.GRAPH_VALUES
    for kind, name in run.details:
        if kind is own:
            found[BY_VALUES + name] = partial(_by_values, (kind, name), len(table))
        elif kind is Detail.EDGE_VALUES and isinstance(data, Graph):
            found.setdefault(BY_VALUES + name, partial(_by_edge_values, name, data))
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
        return by_numbers(name, table[name].to_numpy(dtype=float))
    return ByClass.of(name, classes_of(table, name))


def by_numbers(label: str, values: Floats) -> ByValue:
    scale = ByValue.of if (values < 0).any() else ByValue.amount
    return scale(label, values, hollow="no value")


def _by_values(key: Key, count: int, snapshot: Snapshot) -> Paint:
    return by_numbers(key[1], snapshot.details.get(key, np.full((count, 1), np.nan))[:, 0])


def _by_edge_values(name: str, graph: Graph, snapshot: Snapshot) -> Paint:
    """A node takes the value of its strongest edge."""
    of_nodes = np.full(graph.node_count, np.nan)
    if (of_arcs := snapshot.details.get((Detail.EDGE_VALUES, name))) is not None:
        values = by_edge(graph, of_arcs[:, 0])
        weakest_first = np.argsort(np.nan_to_num(np.abs(values), nan=-1), kind="stable")
        of_nodes[graph.pairs[weakest_first].ravel()] = values[weakest_first].repeat(2)
    return by_numbers(f"{name} of its strongest edge", of_nodes)


def _whatever_the_epoch(table: pd.DataFrame, name: str, _: Snapshot) -> Paint:
    return by_column(table, name)


def _by_output(kind: str, problem: Problem, snapshot: Snapshot) -> Paint:
    if not snapshot.output.size:
        return outcomes.truth(problem)
    return outcomes.only_seen(
        _of_output(kind, problem, snapshot.output), unseen_in(snapshot.output)
    )


def _of_output(kind: str, problem: Problem, output: Floats) -> Paint:
    is_class = problem.targets is None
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
