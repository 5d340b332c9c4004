"""Eigenpairs of the Laplacian: the frequencies of a graph and its Fourier basis."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

import numpy as np
from scipy.sparse import csr_array, eye_array

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers, Mask
from gcnviz.settings import Laplacian
from gcnviz.spectral.lanczos import smallest_pairs
from gcnviz.spectral.laplacian import laplacian

_MOST_ENTRIES = 200_000_000

_Pair = tuple[float, Integers, Floats]
"""An eigenvalue, the nodes of one component, and the eigenvector on those nodes."""


def distinct(eigenvalues: Floats) -> Floats:
    """One of each run of eigenvalues that are too close to draw apart, at its true value."""
    _, first = np.unique(eigenvalues.round(3), return_index=True)
    return eigenvalues[first]


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Eigenpairs of L = UΛUᵀ in ascending order, which may be only some of them.

    Attributes:
        values: the eigenvalues λ.
        vectors: U, with one unit eigenvector in each column.
        ranks: the place of each pair in the whole spectrum, counted from 0.
        seconds: how long they took to find, where that was measured.
    """

    values: Floats
    vectors: Floats
    ranks: Integers
    seconds: float = 0.0

    @property
    def is_complete(self) -> bool:
        return len(self.values) == len(self.vectors)

    @property
    def multiplicities(self) -> Integers:
        """How often each eigenvalue occurs among these pairs."""
        is_new: Mask = np.diff(self.values, prepend=-np.inf) > 1e-12 * self.values.max(initial=0)
        group = np.cumsum(is_new) - 1
        return np.asarray(np.bincount(group)[group])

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
    matrix = laplacian(graph, kind)
    null = np.sqrt(graph.degrees) if kind is Laplacian.NORMALIZED else np.ones(graph.node_count)
    # Every component has a zero, so only the rest of `count` can come from any one of them.
    each = 1 + max(count - len(graph.components), 0)
    pairs: list[_Pair] = []
    for nodes in graph.components[:count]:
        constant = null[nodes] / np.linalg.norm(null[nodes]) if len(nodes) > 1 else np.ones(1)
        pairs.append((0.0, nodes, constant))
        if min(each, len(nodes)) > 1:
            block = _block(matrix, nodes)
            values, vectors = smallest_pairs(block, each, _upper_bound(block, kind), constant)
            pairs += [(max(values[k], 0), nodes, vectors[:, k]) for k in range(1, len(values))]
    return _assemble(sorted(pairs, key=itemgetter(0))[:count], graph, np.arange(count))


def lowest_of_each(graphs: GraphSet, count: int) -> Iterator[Floats]:
    """The vectors that `lowest` gives each graph of a set.

    To make a small graph's Laplacian takes longer than to solve it, so they are cut from one.
    """
    union = graphs.union
    matrix = laplacian(union)
    sizes = {int(nodes[0]): len(nodes) for nodes in union.components}
    for index, (start, stop) in enumerate(pairwise(graphs.offsets.tolist())):
        if sizes[start] == stop - start > 1:
            null = np.sqrt(union.degrees[start:stop])
            block = matrix[start:stop, start:stop]
            yield _fix_signs(smallest_pairs(block, count, 2.0, null / np.linalg.norm(null))[1])
        else:
            yield lowest(graphs.member(index), count).vectors


def highest(graph: Graph, count: int, kind: Laplacian = Laplacian.NORMALIZED) -> Spectrum:
    """Return the `count` largest eigenpairs, with repeats."""
    count = min(count, graph.node_count)
    matrix = laplacian(graph, kind)
    ceiling = _upper_bound(matrix, kind)
    pairs: list[_Pair] = []
    for nodes in graph.components:
        if len(pairs) == count and (len(nodes) == 1 or pairs[0][0] >= ceiling * (1 - 1e-13)):
            break
        block = _block(matrix, nodes)
        bound = _upper_bound(block, kind)
        values, vectors = smallest_pairs(bound * eye_array(len(nodes)) - block, count, bound)
        largest = np.clip(bound - values, 0, bound)
        pairs += [(value, nodes, vectors[:, k]) for k, value in enumerate(largest)]
        pairs = sorted(pairs, key=itemgetter(0))[-count:]
    return _assemble(pairs, graph, np.arange(graph.node_count - count, graph.node_count))


def both_ends(graph: Graph, count: int, kind: Laplacian = Laplacian.NORMALIZED) -> Spectrum:
    """Return the `count` smallest and the `count` largest eigenpairs, or all where those meet."""
    if 2 * count >= graph.node_count:
        return lowest(graph, graph.node_count, kind)
    low = lowest(graph, count, kind)
    ranks = np.r_[low.ranks, graph.node_count - count + low.ranks]
    if len(graph.components) == 1 and low.multiplicities[-1] > count // 2 > 0:
        top = highest(graph, 2, kind)
        if _shared_count(low, top):
            return _with_all_between_alike(low, top, ranks)
    high = highest(graph, count, kind)
    # The vectors of an eigenvalue that is at both ends are orthogonal only if one solve gives all.
    if shared := _shared_count(low, high):
        low = lowest(graph, count + shared, kind)
    values = np.r_[low.values, high.values[shared:]]
    return Spectrum(values, np.c_[low.vectors, high.vectors[:, shared:]], ranks)


def _shared_count(low: Spectrum, high: Spectrum) -> int:
    """How many of the high pairs have the last eigenvalue of the low ones."""
    return int(np.sum(high.values <= low.values[-1] + 1e-12 * high.values[-1]))


def _with_all_between_alike(low: Spectrum, top: Spectrum, ranks: Integers) -> Spectrum:
    """As on a star, where any vector that is orthogonal to the known ones has that eigenvalue."""
    above = _shared_count(low, top)
    known = np.c_[low.vectors, top.vectors[:, above:]]
    rest = np.random.default_rng(1).normal(size=(len(known), len(ranks) - known.shape[1]))
    rest -= known @ (known.T @ rest)
    rest = rest @ np.linalg.inv(np.linalg.cholesky(rest.T @ rest)).T
    values = np.r_[low.values, np.full(rest.shape[1], low.values[-1]), top.values[above:]]
    return Spectrum(values, np.c_[low.vectors, _fix_signs(rest), top.vectors[:, above:]], ranks)


def informative_ends(graph: Graph, part: Spectrum) -> Spectrum:
    """Return `part`, of the largest component's normalised spectrum, and the graph's top pair.

    The ends of the whole spectrum would be a 0 from each component and a 2 from each bipartite one.
    These are eigenpairs of the whole graph too, but their ranks count only among themselves.
    """
    nodes = graph.components[0]
    pairs = [
        (value, nodes, vector) for value, vector in zip(part.values, part.vectors.T, strict=True)
    ]
    others = np.setdiff1d(np.arange(graph.node_count), nodes, assume_unique=True)
    top = highest(graph.subgraph(others), 1)
    if top.values.max(initial=0) > part.values[-1] + 1e-9:
        pairs.append((top.values[0], others, top.vectors[:, 0]))
    return _assemble(pairs, graph, np.arange(len(pairs)))


def lambda_max(graph: Graph, kind: Laplacian = Laplacian.NORMALIZED) -> float:
    """Return the largest eigenvalue, which is 0 on a graph with no edges."""
    return float(highest(graph, 1, kind).values.max(initial=0))


def _assemble(pairs: list[_Pair], graph: Graph, ranks: Integers) -> Spectrum:
    basis = np.zeros((graph.node_count, len(pairs)))
    for column, (_, nodes, vector) in enumerate(pairs):
        basis[nodes, column] = vector
    return Spectrum(np.array([value for value, _, _ in pairs]), _fix_signs(basis), ranks)


def _upper_bound(matrix: csr_array, kind: Laplacian) -> float:
    """No eigenvalue of I − S is above 2, and none of D − A above dᵤ + dᵥ for some edge uv."""
    if kind is Laplacian.NORMALIZED:
        return 2.0
    degrees, (rows, columns) = matrix.diagonal(), matrix.nonzero()
    return float((degrees[rows] + degrees[columns])[rows != columns].max(initial=0))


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
