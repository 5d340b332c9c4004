"""Reading a table's columns as classes to predict and as features to predict from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, hstack

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph, Integers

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


def class_columns(graph: Graph) -> list[str]:
    """Return the node columns that could be predicted as classes, the graph's target first."""
    limit = min(MAX_CLASSES, graph.node_count - 1)
    others = graph.nodes.drop(columns=[graph.target, graph.split], errors="ignore").nunique()
    return [graph.target] * bool(graph.target) + list(others.index[others.between(2, limit)])


def given_features(graph: Graph, target: str = "", *, normalize: bool = False) -> csr_array:
    """Return the feature matrix beside the encoded feature columns, never including the target.

    `normalize` scales each row of the matrix to sum to 1, as Kipf and Welling do with word counts.
    """
    matrix = csr_array((graph.node_count, 0)) if graph.features is None else graph.features
    if normalize:
        totals = np.asarray(abs(matrix).sum(axis=1))
        matrix = matrix.multiply(1 / np.where(totals > 0, totals, 1)[:, None])
    predicted = find_column(graph.nodes, target) if target else graph.target
    columns = [_encode(graph.nodes[name]) for name in graph.feature_columns if name != predicted]
    return csr_array(hstack([matrix, *columns]), dtype=np.float32)


def model_input(graph: Graph, target: str = "", *, normalize: bool = False) -> csr_array:
    """Return X: the given features, or the identity where there are none."""
    features = given_features(graph, target, normalize=normalize)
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
