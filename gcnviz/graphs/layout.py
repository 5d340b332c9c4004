"""Where to draw the nodes. Each component is laid out alone, and the components are packed."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, shortest_path

from gcnviz.graphs.graph import Floats, Graph, GraphSet
from gcnviz.long_work import apart

_STRESS_LIMIT = 300
_PIVOTS = 30
_SPREAD = 0.1
_QUICK_NODES = 30_000


def laid_out(graph: Graph) -> Graph:
    """Return the graph with positions inside [−1, 1]², keeping the shape of any that it has."""
    positions = positions_of(graph)
    if not len(positions):
        return replace(graph, positions=positions)
    low, high = positions.min(axis=0), positions.max(axis=0)
    return replace(graph, positions=(2 * positions - low - high) / (np.max(high - low) or 1))


@lru_cache(maxsize=64)
def member_of(graphs: GraphSet, index: int) -> Graph:
    """One graph of a set, laid out."""
    return laid_out(graphs.member(index))


def positions_of(graph: Graph) -> Floats:
    if graph.positions is not None:
        return graph.positions
    positions = np.zeros((graph.node_count, 2))
    if not graph.components:
        return positions
    # In component order every component is a diagonal block, which is cheap to slice.
    order = np.concatenate(graph.components)
    blocks, sizes = graph.adjacency[order][:, order], [len(each) for each in graph.components]
    work = sum(max(size, _STRESS_LIMIT) for size in sizes if size > 2) + len(sizes)
    positions[order] = apart(_draw_all, blocks, sizes, is_long=work > _QUICK_NODES)
    return positions


def in_rings(graph: Graph, centre: int) -> Floats:
    """Lay a connected graph out around one node, with a ring for each hop.

    Each node has a wedge of the circle, which it shares out among those first reached through it.
    """
    order, parents = breadth_first_order(graph.adjacency, centre, directed=False)
    leaves = np.zeros(graph.node_count)
    for node in order[:0:-1]:
        leaves[node] = max(leaves[node], 1)
        leaves[parents[node]] += leaves[node]
    hops, starts, given_out = np.zeros((3, graph.node_count))
    for node in order[1:]:
        parent = parents[node]
        hops[node], starts[node] = hops[parent] + 1, starts[parent] + given_out[parent]
        given_out[parent] += leaves[node]
    angles = 2 * np.pi * (starts + leaves / 2) / max(leaves[centre], 1)
    radii = hops / max(hops.max(), 1)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def pushed_apart(plane: np.ndarray, room: float | Floats) -> np.ndarray:
    """One step in which points, as complex numbers, push off those nearer than `room`."""
    offsets = plane[:, None] - plane
    distances = np.abs(offsets) + 1e-9
    pushes = offsets / distances * np.maximum(room - distances, 0)
    return np.asarray(plane + 0.3 * pushes.sum(axis=1))


def _draw_all(blocks: csr_array, sizes: list[int]) -> Floats:
    drawings, start = [], 0
    for size in sizes:
        span = slice(start, start := start + size)
        drawings.append(_draw(blocks[span, span]) if size > 2 else np.eye(size, 2))
    return np.concatenate(_pack(drawings))


def _draw(adjacency: csr_array) -> Floats:
    """Lay out one component, wider than tall, with about one unit of area for each node."""
    rng = np.random.default_rng(0)
    count = adjacency.shape[0]
    points: Floats = _pivot_mds(adjacency) + rng.normal(scale=0.05, size=(count, 2))
    if count <= _STRESS_LIMIT:
        points = _spread(_reduce_stress(points, shortest_path(adjacency, unweighted=True)))
    else:
        points = _sampled_forces(points, adjacency, rng)
    points = points - points.mean(axis=0)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    return np.asarray(points * np.sqrt(count) / np.ptp(points[:, 0]) * 1.3)


def _pivot_mds(adjacency: csr_array) -> Floats:
    """Classical scaling of the hops to a few far-apart pivots (Brandes and Pich 2006)."""
    count = adjacency.shape[0]
    nearest, columns = np.full(count, np.inf), []
    for _ in range(min(_PIVOTS, count)):
        columns.append(_hops_from(int(nearest.argmax()), adjacency))
        nearest = np.minimum(nearest, columns[-1])
    squared = np.column_stack(columns) ** 2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1, keepdims=True) + squared.mean()
    points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    return np.asarray(points / points.std() * np.sqrt(squared.mean()) / 2)


def _hops_from(start: int, adjacency: csr_array) -> Floats:
    """A search by breadth needs no heap, as `shortest_path` does, but gives only the parents.

    Each round adds the hops beyond a node's known ancestor, which doubles how far back that is.
    """
    _, ancestors = breadth_first_order(adjacency, start)
    ancestors[start] = start
    hops = (np.arange(len(ancestors)) != start).astype(np.int32)
    while (ancestors != start).any():
        hops += hops[ancestors]
        ancestors = ancestors[ancestors]
    return np.asarray(hops, float)


def _reduce_stress(points: Floats, hops: Floats) -> Floats:
    """Make distances on the page match hops, by majorisation (Gansner et al. 2004)."""
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    plane = points @ [1, 1j]
    for _ in range(120):
        offsets = plane[:, None] - plane
        plane = solve @ (weights * hops * offsets / (np.abs(offsets) + 1e-9)).sum(axis=1)
    return np.column_stack([plane.real, plane.imag])


def _spread(points: Floats) -> Floats:
    """Push apart nodes that would be drawn on top of each other."""
    room = 0.62 * np.ptp(points, axis=0).max() / np.sqrt(len(points))
    room = min(room, 0.9)
    plane = points @ [1, 1j]
    for _ in range(40):
        plane = pushed_apart(plane, room)
    return np.column_stack([plane.real, plane.imag])


def _sampled_forces(points: Floats, adjacency: csr_array, rng: np.random.Generator) -> Floats:
    """Pull each node towards its neighbours, and push it from a few others drawn at random."""
    count, steps, samples = len(points), 200, 3
    linked = csr_array(adjacency > 0, dtype=np.float32)
    average = csr_array(linked.multiply(1 / linked.sum(axis=1)[:, None]))
    plane = (points / points.std() @ [1, 1j]).astype(np.complex64)
    # A large graph is slow to shuffle, so it is shuffled once, and each step looks further along.
    is_large, shuffled = count > _QUICK_NODES, np.arange(count)
    for step in range(steps):
        if not (is_large and step):
            shuffled = rng.permutation(count)
        passed = samples * step if is_large else 0
        mixed, push = plane[shuffled], np.zeros_like(plane)
        for shift in range(1, samples + 1):
            offsets = mixed - np.roll(mixed, passed + shift)
            push += offsets / (offsets.real**2 + offsets.imag**2 + 0.02)
        # The push is Coulomb's in two dimensions, which against a linear pull to the centre
        # settles into a disc of even density.
        middles = (average @ plane.view(np.float32).reshape(-1, 2)).view(np.complex64)[:, 0]
        force = 0.9 * (middles - plane) - _SPREAD * plane
        force[shuffled] += 2 * _SPREAD * push / samples
        plane = plane + (1 - step / steps) * force
    return np.column_stack([plane.real, plane.imag]).astype(np.float64)


def _pack(drawings: list[Floats]) -> list[Floats]:
    """Stack the drawings in columns from left to right, no taller than the whole needs."""
    sizes = np.array([np.ptp(drawing, axis=0) for drawing in drawings]) + 1.5
    height = max(sizes[:, 1].max(), np.sqrt(sizes.prod(axis=1).sum() / 1.5))
    placed, left, top, column_width = [], 0.0, 0.0, 0.0
    for drawing, (wide, tall) in zip(drawings, sizes, strict=True):
        if top + tall > height:
            left, top, column_width = left + column_width, 0.0, 0.0
        placed.append(drawing - drawing.min(axis=0) + [left, -top - tall])
        top, column_width = top + tall, max(column_width, wide)
    return placed
