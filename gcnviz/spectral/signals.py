"""Signals on a graph, one number for each node, and measures of how rough they are."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum


@dataclass(frozen=True, eq=False)
class Signal:
    """`note` says what the values are. An impulse has the `centre` that it is on."""

    values: Floats
    note: str
    centre: int | None = None


def impulse(graph: Graph, node: int) -> Floats:
    return np.eye(1, graph.node_count, node).ravel()


def noise(graph: Graph, seed: int = 0) -> Floats:
    return np.random.default_rng(seed).normal(size=graph.node_count)


def smooth_field(graph: Graph) -> Floats:
    """Noise without its high frequencies, scaled to a mean square of 1."""
    blur = ChebyshevFilter.approximating(lambda frequencies: np.exp(-10 * frequencies), 20, 2.0)
    field = blur.apply(laplacian(graph), noise(graph, seed=3))
    return np.asarray(field / np.sqrt(np.mean(field**2)))


def noisy_copies(signal: Floats, level: float) -> Floats:
    """Nine columns, each the signal plus its own noise of `level` times its root mean square."""
    draws = np.random.default_rng(1).normal(size=(len(signal), 9))
    return np.asarray(signal[:, None] + level * np.sqrt(np.mean(signal**2)) * draws)


def hops_from(graph: Graph, nodes: int | Integers) -> Floats:
    """The number of edges to each node from the nearest of `nodes`, infinite if there is no way."""
    return np.asarray(dijkstra(graph.adjacency, indices=nodes, unweighted=True, min_only=True))


def telling_node(graph: Graph) -> int:
    """A node from which an impulse spreads visibly: the rim of a small graph, a large one's hub."""
    nodes = graph.components[0]
    hubs = nodes[graph.degrees[nodes] == graph.degrees[nodes].max()]
    if len(nodes) <= 60:
        return int(nodes[hops_from(graph, int(hubs[0]))[nodes].argmax()])
    if graph.positions is None:
        return int(hubs[0])
    offsets = graph.positions[hubs] - graph.positions[nodes].mean(axis=0)
    return int(hubs[np.linalg.norm(offsets, axis=1).argmin()])


def smoothness(laplacian: csr_array, signal: Floats) -> float:
    """Return xᵀLx, the sum of squared differences across edges. It is λ for an eigenvector."""
    return float(signal @ (laplacian @ signal))


def is_positive(signal: Floats) -> Integers:
    """1 where the signal is above zero by more than rounding, and 0 elsewhere."""
    return np.asarray(signal > 1e-9 * np.abs(signal).max(initial=0), dtype=np.int64)


def crossing_edges(graph: Graph, groups: Integers) -> Integers:
    """The pairs whose two ends are in different groups."""
    pairs = graph.ties.pairs
    crossing: Integers = pairs[groups[pairs[:, 0]] != groups[pairs[:, 1]]]
    return crossing


def sign_changes(graph: Graph, signal: Floats) -> int:
    """Count the edges that leave the positive nodes, so that +, 0, − is one change."""
    return len(crossing_edges(graph, is_positive(signal)))


def rebuild(spectrum: Spectrum, signal: Floats, count: int) -> Floats:
    """Return the signal with all but its `count` lowest frequencies removed."""
    return spectrum.inverse(np.where(spectrum.ranks < count, spectrum.transform(signal), 0))
