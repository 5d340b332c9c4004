"""From a graph's feature matrix and feature columns to the numbers that a model may read."""

import numpy as np
from scipy.sparse import csr_array, hstack

from gcnviz.graphs.encodings import Encoding, Kind, fitted, plain_kind
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.graphs.leaks import copies_of_target, node_targets
from gcnviz.settings import Settings


def given_features(graph: Graph, settings: Settings, trained_on: Graph | None = None) -> csr_array:
    """Return the feature matrix beside the encoded feature columns, never including a target.

    If the model was `trained_on` another graph, they are chosen and scaled as they were there.
    """
    model = trained_on or graph
    matrix = _scaled_matrix(graph, settings, model)
    columns = [
        csr_array(encoding.encode(graph.nodes[name]))
        for name, encoding in column_encodings(model, settings).items()
    ]
    return csr_array(hstack([matrix, *columns]) if columns else matrix, dtype=np.float32)


def has_features(graph: Graph, settings: Settings) -> bool:
    return graph.features is not None or bool(readable_columns(graph, settings))


def readable_columns(graph: Graph, settings: Settings) -> list[str]:
    left_out = node_targets(graph, settings)
    if not settings.allow_leaks:
        left_out += copies_of_target(graph, settings)
    return [name for name in graph.feature_columns if name not in left_out]


def column_encodings(graph: Graph, settings: Settings) -> dict[str, Encoding]:
    """Those of the columns that a model reads, in the order of its features."""
    return {name: encoding_of(graph, name) for name in readable_columns(graph, settings)}


def encoding_of(graph: Graph, name: str) -> Encoding:
    return graph.encodings.get(name) or fitted(graph.nodes[name], kind_of(graph, name))


def possible_features(graph: Graph) -> list[str]:
    """The node columns that are neither a target nor a split."""
    others = (graph.target, graph.numeric_target, *graph.splits)
    return [title for title in graph.nodes if title not in others]


def kind_of(graph: Graph, name: str) -> Kind:
    return graph.column_kinds.get(name) or plain_kind(graph.nodes[name])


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


def _scaled_matrix(graph: Graph, settings: Settings, model: Graph) -> csr_array:
    matrix = graph.features
    if matrix is None or model.features is None:
        return csr_array((graph.node_count, 0))
    if settings.normalize_features:
        # In single precision, the inverse of a very small total would overflow.
        totals = np.asarray(abs(matrix).sum(axis=1), dtype=np.float64)
        return matrix.multiply(1 / np.where(totals > 0, totals, 1)[:, None])
    return _standardized(matrix, model.features) if has_measurements(model) else matrix


def _standardized(matrix: csr_array, model: csr_array) -> csr_array:
    """Shift and scale by what gives each of the `model`'s columns mean 0 and variance 1.

    One that is mostly zero is only scaled to ±1.
    """
    is_own = matrix is model
    model, is_filled = model.astype(float), _mostly_filled(model)
    means = np.where(is_filled, model.mean(axis=0), 0)
    centred = _less(model, means)
    deviations = np.sqrt(centred.power(2).mean(axis=0))
    scales = np.where(is_filled, deviations, abs(model).max(axis=0).toarray())
    # Centring a constant column leaves rounding errors, which must not be blown up.
    varies = scales > 1e-12 * np.abs(means)
    rows = centred if is_own else _less(matrix, means)
    return rows.multiply(np.divide(1, scales, out=np.zeros(len(scales)), where=varies))


def _less(matrix: csr_array, row: np.ndarray) -> csr_array:
    return matrix - csr_array(np.ones((matrix.shape[0], 1))) @ csr_array(row[None])


def _mostly_filled(matrix: csr_array) -> np.ndarray:
    return np.asarray(matrix.count_nonzero(axis=0) > matrix.shape[0] / 2)
