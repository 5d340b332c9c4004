"""Reading a table's columns as classes to predict and as features to predict from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, hstack

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.settings import Settings, Task

MAX_CLASSES = 200
UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Classes:
    """The class of each row as a number into `names`, or `UNLABELLED`."""

    codes: Integers
    names: tuple[str, ...]

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.codes[self.codes != UNLABELLED], minlength=len(self.names))


NO_CLASSES = Classes(np.zeros(0, dtype=np.int64), ())


def find_column(table: pd.DataFrame, name: str) -> str:
    """Return the column called `name`, in whatever letter case."""
    matches = [column for column in table if column.casefold() == name.casefold()]
    if not matches:
        choices = f"the columns are {', '.join(table.columns[:20])}" if len(table.columns) else ""
        raise UserError(f"There is no column {name!r}; {choices or 'this data has no columns'}.")
    return name if name in matches else str(matches[0])


def classes_of(table: pd.DataFrame, column: str) -> Classes:
    """Read a column as classes. With no column named, every row is unlabelled."""
    if not column:
        return Classes(np.full(len(table), UNLABELLED), ())
    values = pd.Categorical(table[find_column(table, column)])
    if len(values.categories) > MAX_CLASSES:
        raise UserError(
            f"Column {column!r} has {len(values.categories):,} different values, too many to be "
            f"classes; choose a target with at most {MAX_CLASSES}."
        )
    names = (f"{name:.15g}" if isinstance(name, float) else str(name) for name in values.categories)
    return Classes(values.codes.astype(np.int64), tuple(names))


def numbers_of(table: pd.DataFrame, names: str) -> pd.DataFrame:
    """Read columns of numbers, whose names are separated by commas."""
    if not names:
        choices = ", ".join(numeric_columns(table)[:20])
        way_out = f"name one as the target: {choices}" if choices else "give data that has one"
        raise UserError(f"Regression needs a column of numbers; {way_out}.")
    columns = named_columns(table, names)
    if words := [column for column in columns if not pd.api.types.is_numeric_dtype(table[column])]:
        raise UserError(f"Column {words[0]!r} is not numbers; choose another, or classify it.")
    return table[columns].astype(float)


def named_columns(table: pd.DataFrame, names: str) -> list[str]:
    parts = [names] if names in table else [name.strip() for name in names.split(",")]
    return list(dict.fromkeys(find_column(table, name) for name in parts))


def numeric_columns(table: pd.DataFrame) -> list[str]:
    return list(table.select_dtypes("number"))


def class_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns with few enough values to be classes."""
    distinct = table.nunique()
    return list(distinct.index[distinct.between(2, min(MAX_CLASSES, len(table) - 1))])


def copies_of(graph: Graph, target: str) -> list[str]:
    """Return the feature columns that are the target under other names, such as its number."""
    column = find_column(graph.nodes, target)
    codes, names = pd.factorize(graph.nodes[column])
    others = [name for name in graph.feature_columns if name != column and len(names) < len(codes)]
    return [name for name in others if np.array_equal(pd.factorize(graph.nodes[name])[0], codes)]


def given_features(graph: Graph, settings: Settings) -> csr_array:
    """Return the feature matrix beside the encoded feature columns, never including a target."""
    matrix = csr_array((graph.node_count, 0)) if graph.features is None else graph.features
    if settings.normalize_features:
        totals = np.asarray(abs(matrix).sum(axis=1))
        matrix = matrix.multiply(1 / np.where(totals > 0, totals, 1)[:, None])
    is_regression = settings.task is Task.NODE_REGRESSION
    target = settings.target or (graph.numeric_target if is_regression else graph.target)
    predicted = named_columns(graph.nodes, target) if target and settings.task.is_on_nodes else []
    if settings.task is Task.NODE_CLASSIFICATION and target:
        predicted += copies_of(graph, target)
    columns = [
        _encode(graph.nodes[name]) for name in graph.feature_columns if name not in predicted
    ]
    return csr_array(hstack([matrix, *columns]) if columns else matrix, dtype=np.float32)


def model_input(graph: Graph, settings: Settings) -> csr_array:
    """Return X: the given features, or the identity where there are none."""
    features = given_features(graph, settings)
    if features.shape[1]:
        return features
    return eye_array(graph.node_count, dtype=np.float32, format="csr")


def _encode(column: pd.Series) -> csr_array:
    """Standardise numbers and one-hot anything else. A missing value is all zeros."""
    if pd.api.types.is_numeric_dtype(column):
        values = column.astype(float)
        scores = (values - values.mean()) / (values.std(ddof=0) or 1)
        return csr_array(scores.fillna(0).to_numpy()[:, None])
    codes, categories = pd.factorize(column, sort=True)
    rows = np.flatnonzero(codes >= 0)
    return csr_array((np.ones(len(rows)), (rows, codes[rows])), shape=(len(codes), len(categories)))
