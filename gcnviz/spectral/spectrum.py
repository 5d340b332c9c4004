"""Eigenpairs of the Laplacian: the frequencies of a graph and its Fourier basis."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph, Integers, Mask
from gcnviz.settings import Laplacian
from gcnviz.spectral.lanczos import smallest_pairs
from gcnviz.spectral.laplacian import laplacian

_MOST_ENTRIES = 200_000_000


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Eigenpairs of L = UΛUᵀ in ascending order, which may be only some of them.

    Attributes:
        values: the eigenvalues λ.
        vectors: U, with one unit eigenvector in each column.
        ranks: the place of each pair in the whole spectrum, counted from 0.
    """

    values: Floats
    vectors: Floats
    ranks: Integers

    @property
    def is_complete(self) -> bool:
        return len(self.values) == len(self.vectors)

    @property
    def multiplicities(self) -> Integers:
        """How often each eigenvalue occurs among these pairs."""
        is_new: Mask = np.diff(self.values, prepend=-np.inf) > 1e-10 * self.values.max(initial=0)
        group = np.cumsum(is_new) - 1
        return np.bincount(group)[group]

    def transform(self, signal: Floats) -> Floats:
        """The graph Fourier transform x̂ = Uᵀx."""
        return self.vectors.T @ signal

    def inverse(self, coefficients: Floats) -> Floats:
        """The inverse transform x = Ux̂."""
        return self.vectors @ coefficients


def lowest(graph: Graph, count: int, kind: Laplacian = Laplacian.NORMALIZED) -> Spectrum:
    """Return the `count` smallest eigenpairs, with repeats.

    Each component is solved alone, so an eigenvector is zero outside one component.
    """
    count = min(count, graph.node_count)
    if count * graph.node_count > _MOST_ENTRIES:
        raise UserError(
            f"{count:,} eigenvectors of {graph.node_count:,} nodes would not fit in memory; "
            f"ask for at most {_MOST_ENTRIES // graph.node_count:,}."
        )
    matrix, bound = laplacian(graph, kind), _upper_bound(graph, kind)
    null = np.sqrt(graph.degrees) if kind is Laplacian.NORMALIZED else np.ones(graph.node_count)
    # Every component has a zero, so only the rest of `count` can come from any one of them.
    each = 1 + max(count - len(graph.components), 0)
    pairs: list[tuple[float, Integers, Floats]] = []
    for nodes in graph.components[:count]:
        constant = null[nodes] / np.linalg.norm(null[nodes]) if len(nodes) > 1 else np.ones(1)
        pairs.append((0.0, nodes, constant))
        if min(each, len(nodes)) > 1:
            values, vectors = smallest_pairs(_block(matrix, nodes), each, bound, constant)
            pairs += [(max(values[k], 0), nodes, vectors[:, k]) for k in range(1, len(values))]

    pairs = sorted(pairs, key=lambda pair: pair[0])[:count]
    basis = np.zeros((graph.node_count, count))
    for column, (_, nodes, vector) in enumerate(pairs):
        basis[nodes, column] = vector
    return Spectrum(np.array([pair[0] for pair in pairs]), _fix_signs(basis), np.arange(count))


def both_ends(graph: Graph, count: int, kind: Laplacian = Laplacian.NORMALIZED) -> Spectrum:
    """Return the `count` smallest and the `count` largest eigenpairs of a connected graph."""
    size = graph.node_count
    if 2 * count >= size:
        return lowest(graph, size, kind)
    low = lowest(graph, count, kind)
    values, vectors = _largest_pairs(laplacian(graph, kind), count, _upper_bound(graph, kind))
    return Spectrum(
        np.r_[low.values, values],
        np.c_[low.vectors, _fix_signs(vectors)],
        np.r_[low.ranks, size - count : size],
    )


def lambda_max(graph: Graph, kind: Laplacian = Laplacian.NORMALIZED) -> float:
    """Return the largest eigenvalue, which is 0 on a graph with no edges."""
    matrix, largest = laplacian(graph, kind), 0.0
    bound = _upper_bound(graph, kind)
    for nodes in graph.components:
        if len(nodes) == 1 or largest >= bound * (1 - 1e-13):
            break
        if kind is Laplacian.NORMALIZED or 2 * graph.degrees[nodes].max() > largest:
            largest = max(largest, _largest_pairs(_block(matrix, nodes), 1, bound)[0][0])
    return float(min(largest, bound))


def _largest_pairs(matrix: csr_array, count: int, bound: float) -> tuple[Floats, Floats]:
    mirrored = csr_array(bound * eye_array(matrix.shape[0]) - matrix)
    values, vectors = smallest_pairs(mirrored, count, bound)
    return bound - values[::-1], vectors[:, ::-1]


def _upper_bound(graph: Graph, kind: Laplacian) -> float:
    """No eigenvalue of I − S is above 2, and none of D − A above the largest dᵤ + dᵥ of an edge."""
    if kind is Laplacian.NORMALIZED:
        return 2.0
    return float(graph.degrees[graph.pairs].sum(axis=1).max(initial=0))


def _block(matrix: csr_array, nodes: Integers) -> csr_array:
    return matrix if len(nodes) == matrix.shape[0] else matrix[nodes][:, nodes]


def _fix_signs(vectors: Floats) -> Floats:
    """Make the first clearly non-zero entry of each column positive.

    The largest entry would not do: on a symmetric graph it ties with its own negative.
    """
    if not vectors.size:
        return vectors
    magnitudes = np.abs(vectors)
    first = (magnitudes > 1e-3 * magnitudes.max(axis=0)).argmax(axis=0)
    return np.asarray(vectors * np.sign(vectors[first, np.arange(vectors.shape[1])]))
