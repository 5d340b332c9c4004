"""From a graph's feature matrix and feature columns to the numbers that a model may read."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.graph import Graph, Integers
from gcnviz.graphs.leaks import copies_of_target, node_targets
from gcnviz.settings import Settings


def given_features(graph: Graph, settings: Settings) -> csr_array:
    """Return the feature matrix beside the encoded feature columns, never including a target."""
    matrix = _scaled_matrix(graph, settings)
    columns = [_encoded(graph.nodes[name]) for name in _readable_columns(graph, settings)]
    return csr_array(hstack([matrix, *columns]) if columns else matrix, dtype=np.float32)


def has_features(graph: Graph, settings: Settings) -> bool:
    return graph.features is not None or bool(_readable_columns(graph, settings))


def _readable_columns(graph: Graph, settings: Settings) -> list[str]:
    left_out = node_targets(graph, settings)
    if not settings.allow_leaks:
        left_out += copies_of_target(graph, settings)
    return [name for name in graph.feature_columns if name not in left_out]


def one_hot(codes: Integers) -> csr_array:
    """A row for each code, with a 1 in its column."""
    ones = np.ones(len(codes), np.float32)
    return csr_array(
        (ones, codes, np.arange(len(codes) + 1)), (len(codes), codes.max(initial=0) + 1)
    )


def has_measurements(graph: Graph) -> bool:
    """Whether a user's feature matrix holds quantities, each in its own unit, and not words.

    A bag of words is ones, or counts that are mostly zero in every column.
    """
    matrix = graph.features
    if graph.follows_papers or matrix is None or (matrix.data == 1).all():
        return False
    return bool((matrix.data < 0).any() or _mostly_filled(matrix).any())


def _scaled_matrix(graph: Graph, settings: Settings) -> csr_array:
    matrix = graph.features
    if matrix is None:
        return csr_array((graph.node_count, 0))
    if settings.normalize_features:
        # In single precision, the inverse of a very small total would overflow.
        totals = np.asarray(abs(matrix).sum(axis=1), dtype=np.float64)
        return matrix.multiply(1 / np.where(totals > 0, totals, 1)[:, None])
    return _standardized(matrix) if has_measurements(graph) else matrix


def _standardized(matrix: csr_array) -> csr_array:
    """Give each column mean 0 and variance 1. One that is mostly zero is only scaled to ±1."""
    matrix, is_filled = matrix.astype(float), _mostly_filled(matrix)
    means = np.where(is_filled, matrix.mean(axis=0), 0)
    centred = matrix - csr_array(np.ones((matrix.shape[0], 1))) @ csr_array(means[None])
    deviations = np.sqrt(centred.power(2).mean(axis=0))
    scales = np.where(is_filled, deviations, abs(matrix).max(axis=0).toarray())
    # Centring a constant column leaves rounding errors, which must not be blown up.
    varies = scales > 1e-12 * np.abs(means)
    return centred.multiply(np.divide(1, scales, out=np.zeros(len(scales)), where=varies))


def _mostly_filled(matrix: csr_array) -> np.ndarray:
    return np.asarray(matrix.count_nonzero(axis=0) > matrix.shape[0] / 2)


def _encoded(column: pd.Series) -> csr_array:
    """Standardise numbers and one-hot anything else. A missing value is all zeros."""
    if pd.api.types.is_numeric_dtype(column):
        values = column.astype(float)
        scores = (values - values.mean()) / (values.std(ddof=0) or 1)
        return csr_array(scores.fillna(0).to_numpy()[:, None])
    codes, categories = pd.factorize(column, sort=True)
    rows = np.flatnonzero(codes >= 0)
    return csr_array((np.ones(len(rows)), (rows, codes[rows])), shape=(len(codes), len(categories)))
