"""What would give the answer away, and so is kept from a model."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import MAX_CLASSES, find_column, named_columns
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.settings import Settings, Task

_MOST_ODD_CELLS = 0.01


def node_targets(graph: Graph, settings: Settings) -> list[str]:
    """The columns of the node table that the task predicts."""
    is_regression = settings.task is Task.NODE_REGRESSION
    target = settings.target or (graph.numeric_target if is_regression else graph.target)
    return named_columns(graph.nodes, target) if target and settings.task.is_on_nodes else []


def copies_of_target(graph: Graph, settings: Settings) -> list[str]:
    """Return the feature columns that are the target under other names, or in other units.

    Only the labels that came with the data are compared, so neither a blank cell nor a painted
    node can make a copy look like news. Those that the data sets aside for the test have no say.
    """
    targets = node_targets(graph, settings)
    columns = [graph.nodes[name] for name in graph.feature_columns if name not in targets]
    copies = []
    for target in targets if columns else []:
        labels = graph.nodes[target]
        labels = labels.mask(labels.index.isin(graph.painted_in(target)))
        if graph.splits and not settings.folds:
            labels = labels.mask(graph.parts(settings.seed) == "test")
        if settings.task.is_regression:
            copies += [str(column.name) for column in columns if _is_in_other_units(column, labels)]
        elif labels.nunique() <= MAX_CLASSES:
            codes = {str(column.name): pd.factorize(column)[0] for column in columns}
            classes = pd.factorize(labels)[0]
            copies += [name for name, values in codes.items() if _is_renamed(values, classes)]
            copies += _dummies(codes, classes)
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
    if "sign" in edges:  # A file may give the size of a weight in one column, and its sign in this.
        signed = signed.mask(edges["sign"] == "negative", -signed.abs())[edges["sign"].notna()]
    return _are_ranges(signed, edges[column]) or _are_ranges(signed.abs(), edges[column])


def _are_ranges(numbers: pd.Series, classes: pd.Series) -> bool:
    ranges: pd.DataFrame = numbers.groupby(classes).agg(["min", "max"]).sort_values("min")
    return bool((ranges["max"].to_numpy()[:-1] < ranges["min"].to_numpy()[1:]).all())


def _is_renamed(values: Integers, classes: Integers) -> bool:
    """Whether each class has one value of its own, on enough rows for that to mean something.

    Both are codes, with −1 for a blank. A few cells may be odd, as where someone has corrected a
    class and not its number.
    """
    is_known = (values >= 0) & (classes >= 0)
    known, most_odd = int(is_known.sum()), max(1, _MOST_ODD_CELLS * is_known.sum())
    if not known or values.max() + 1 >= known or values.max() > classes.max() + most_odd:
        return False
    counts = _cross_table(values, classes)
    commonest = counts.argmax(axis=0)  # Two classes with one value count as one of them.
    agreeing = np.sort([counts[value, commonest == value].max() for value in set(commonest)])
    agreeing = agreeing[agreeing > 0]
    # Any column that is mostly one value agrees on the largest class, so the others must show it.
    allowed = min(most_odd, agreeing[:-1].sum() / 10)
    return bool(1 < len(agreeing) < known and known - agreeing.sum() <= allowed)


def _dummies(columns: Mapping[str, Integers], classes: Integers) -> list[str]:
    """The yes/no columns that each mark one class, if together they mark all, or all but one.

    One such column among many classes is a good feature, as feathers are for birds.
    """
    marked = {}
    for name, values in columns.items():
        if values.max() != 1 or classes.max() < 2:
            continue
        for code in _cross_table(values, classes).argmax(axis=1):
            if _is_renamed(values, np.where(classes < 0, -1, classes == code)):
                marked[name] = code
    return list(marked) if len(set(marked.values())) >= classes.max() else []


def _cross_table(values: Integers, classes: Integers) -> Integers:
    """Row i, column j counts the nodes of value i and class j."""
    is_known = (values >= 0) & (classes >= 0)
    shape = (values.max() + 1, classes.max() + 1)
    cells = np.ravel_multi_index((values[is_known], classes[is_known]), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def _is_in_other_units(column: pd.Series, labels: pd.Series) -> bool:
    """Whether one is a straight line of the other, as the year of birth is of the age."""
    if not all(pd.api.types.is_numeric_dtype(each) for each in (column, labels)):
        return False
    is_known = column.notna() & labels.notna()
    values, numbers = column[is_known], labels[is_known]
    if len(values) < 3 or values.nunique() < 2 or numbers.nunique() < 2:
        return False
    return bool(abs(values.corr(numbers)) > 1 - 1e-9)
