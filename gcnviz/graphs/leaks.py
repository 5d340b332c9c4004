"""What would give the answer away, and so is kept from a model."""

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import find_column, named_columns
from gcnviz.graphs.graph import Graph
from gcnviz.settings import Settings, Task


def node_targets(graph: Graph, settings: Settings) -> list[str]:
    """The columns of the node table that the task predicts."""
    is_regression = settings.task is Task.NODE_REGRESSION
    target = settings.target or (graph.numeric_target if is_regression else graph.target)
    return named_columns(graph.nodes, target) if target and settings.task.is_on_nodes else []


def copies_of_target(graph: Graph, settings: Settings) -> list[str]:
    """Return the feature columns that are the target under other names, or in other units.

    Only the labels that came with the data are compared, so neither a blank cell nor a painted
    node can make a copy look like news.
    """
    targets = node_targets(graph, settings)
    restates = _is_in_other_units if settings.task.is_regression else _is_renamed
    copies = []
    for target in targets:
        labels = graph.nodes[target].drop(index=graph.painted_in(target), errors="ignore")
        copies += [
            name
            for name in graph.feature_columns
            if name not in targets and restates(graph.nodes[name], labels)
        ]
    return list(dict.fromkeys(copies))


def hides_weights(graph: Graph, settings: Settings) -> bool:
    """Whether every edge has to weigh 1, because its class could be read off its weight."""
    if settings.task is not Task.EDGE_CLASSIFICATION or not (
        target := settings.target or graph.edge_target
    ):
        return False
    if target.casefold() in ("weight", graph.weight_column.casefold()):
        return True
    return not settings.allow_leaks and weights_give_away(graph, target)


def weights_give_away(graph: Graph, target: str) -> bool:
    """Whether the edges' classes were made from their weights: by the sign, or as ranges."""
    if not graph.is_weighted:
        return False
    edges = graph.edge_attributes
    column = find_column(edges, target)
    if column.casefold() == "sign":
        return True
    signed = edges["weight"]
    if "sign" in edges:
        signed = signed.mask(edges["sign"] == "negative", -signed)[edges["sign"].notna()]
    ranges: pd.DataFrame = signed.groupby(edges[column]).agg(["min", "max"]).sort_values("min")
    return bool((ranges["max"].to_numpy()[:-1] < ranges["min"].to_numpy()[1:]).all())


def _is_renamed(column: pd.Series, labels: pd.Series) -> bool:
    """Whether each class has one value of its own, on enough rows for that to mean something."""
    if column.nunique() >= labels.count():
        return False
    values, classes = _where_both_are_known(column, labels)
    value_codes, distinct = pd.factorize(values)
    is_one_to_one = np.array_equal(value_codes, pd.factorize(classes)[0])
    return is_one_to_one and 1 < len(distinct) < len(values)


def _is_in_other_units(column: pd.Series, labels: pd.Series) -> bool:
    """Whether one is a straight line of the other, as the year of birth is of the age."""
    if not all(pd.api.types.is_numeric_dtype(each) for each in (column, labels)):
        return False
    values, numbers = _where_both_are_known(column, labels)
    if len(values) < 3 or values.nunique() < 2 or numbers.nunique() < 2:
        return False
    return bool(abs(values.corr(numbers)) > 1 - 1e-9)


def _where_both_are_known(column: pd.Series, labels: pd.Series) -> tuple[pd.Series, pd.Series]:
    column = column.reindex(labels.index)
    is_known = column.notna() & labels.notna()
    return column[is_known], labels[is_known]
