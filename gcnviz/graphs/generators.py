"""Seeded graphs with parameters. Each has a natural class, so that it can be trained at once."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from gcnviz.graphs.conventions import build_graph, check_size, node_table
from gcnviz.graphs.graph import PLANTED, Floats, Graph, GraphSet, Integers


def tiny() -> Graph:
    """Two triangles and a bridge. Its nodes have letters, as numbers are to be written in them."""
    arcs = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]
    positions = np.array([(-1, 0.6), (-1, -0.6), (-0.36, 0), (0.36, 0), (1, 0.6), (1, -0.6)])
    graph = _labelled(arcs, "side", np.arange(6) // 3, positions)
    return replace(graph, nodes=graph.nodes.set_axis(list("ABCDEF")))


def path(nodes: int) -> Graph:
    steps = np.arange(nodes)
    # An arch has room for more nodes than a straight line.
    angles = np.pi * (1 - steps / max(nodes - 1, 1))
    return _labelled(_chain(steps), "half", 2 * steps // nodes, _circle(angles))


def ring(nodes: int) -> Graph:
    steps = np.arange(nodes)
    arcs = _chain(np.append(steps, 0) if nodes > 2 else steps)
    return _labelled(arcs, "third", 3 * steps // nodes, _circle(2 * np.pi * steps / nodes))


def grid(rows: int, columns: int) -> Graph:
    check_size(rows * columns)
    row, column = np.divmod(np.arange(rows * columns), columns)
    quadrant = 2 * (2 * row // rows) + 2 * column // columns
    return _labelled(grid_arcs(rows, columns), "quadrant", quadrant, np.c_[column, -row])


def pixel_grid(side: int) -> Graph:
    """The graph of a square image: each pixel, numbered row by row, touches 8 others."""
    row, column = np.divmod(np.arange(side * side), side)
    arcs, positions = grid_arcs(side, side, diagonals=True), np.c_[column, -row].astype(float)
    return build_graph(node_table(side * side), arcs, positions=positions)


def star(arms: int, length: int) -> Graph:
    check_size(arms * length + 1)
    arm, depth = np.divmod(np.arange(arms * length), length)
    outer = np.arange(1, arms * length + 1)
    arcs = np.c_[np.where(depth == 0, 0, outer - 1), outer]
    positions = np.r_[[[0, 0]], (depth[:, None] + 1) * _circle(2 * np.pi * arm / arms)]
    return _labelled(arcs, "sector", np.r_[-1, min(arms, 6) * arm // arms], positions)


def tree(branching: int, depth: int) -> Graph:
    widths = [branching**level for level in range(depth + 1)]
    check_size(sum(widths))
    level = np.repeat(np.arange(depth + 1), widths)
    across = np.concatenate([(np.arange(width) + 0.5) / width for width in widths])
    children = np.arange(1, len(level))
    branch = np.where(level > 0, (across * branching).astype(int), -1)
    positions = level[:, None] * _circle(2 * np.pi * across)
    return _labelled(np.c_[(children - 1) // branching, children], "branch", branch, positions)


def barbell(clique: int, bridge: int) -> Graph:
    count = 2 * clique + bridge
    bell = _circle(2 * np.pi * np.arange(1, clique + 1) / clique) - [1.7 + 0.35 * (bridge - 1), 0]
    bar = np.c_[0.7 * (np.arange(bridge) - (bridge - 1) / 2), np.zeros(bridge)]
    positions = np.r_[bell, bar, bell[::-1] * [-1, 1]]
    arcs = list(nx.barbell_graph(clique, bridge).edges)
    return _labelled(arcs, "side", 2 * np.arange(count) // count, positions)


def communities(groups: int, size: int, inside: float, between: float, graph_seed: int) -> Graph:
    """A stochastic block model in which a node draws about `inside` + `between` neighbours."""
    count = groups * size
    check_size(count, int(count * (inside + between) / 2))
    rng = np.random.default_rng(graph_seed)
    near, far = (
        rng.integers(count, size=rng.poisson(count * links / 2)) for links in (inside, between)
    )
    mates = near // size * size + (near + rng.integers(1, size, len(near))) % size
    strangers = (far // size * size + rng.integers(size, count, len(far))) % count
    arcs = np.unique(np.sort(np.r_[np.c_[near, mates], np.c_[far, strangers]], axis=1), axis=0)
    return _labelled(arcs, "community", np.arange(count) // size)


def homophily(homophily: float, size: int, links: float, signal: float, graph_seed: int) -> Graph:
    """Five classes, of which a share `homophily` of the edges stay within one.

    A node has one standard normal feature for each class, and its own class's is `signal` higher.
    """
    graph = communities(5, size, links * homophily, links * (1 - homophily), graph_seed)
    codes = np.arange(graph.node_count) // size
    noise = np.random.default_rng([graph_seed, 1]).normal(size=(graph.node_count, 5))
    features = csr_array(noise + signal * np.eye(5)[codes], dtype=np.float32)
    return replace(_labelled(graph.pairs, "class", codes), features=features)


def hexagon() -> Graph:
    """A hexagon and two triangles, in which every node has two neighbours."""
    rings = np.arange(6), np.arange(6, 9), np.arange(9, 12)
    arcs = np.concatenate([_chain(np.append(ring, ring[0])) for ring in rings])
    upper, lower = np.array([(2, 0.62), (2, -0.62)])
    corners = 0.55 * _circle(2 * np.pi * np.arange(3) / 3)
    positions = np.r_[_circle(np.pi * np.arange(6) / 3), corners + upper, corners + lower]
    shapes = pd.Categorical.from_codes(np.arange(12) // 6, ["hexagon", "triangle"])
    return build_graph(node_table(12, shape=shapes), arcs, target="shape", positions=positions)


def sensor(nodes: int, neighbors: int, graph_seed: int) -> Graph:
    """Random points in a square, each joined to its nearest."""
    check_size(nodes, nodes * neighbors // 2)
    points = np.random.default_rng(graph_seed).random((nodes, 2))
    quadrant = (points > 0.5) @ np.array([1, 2])
    return _labelled(nearest_arcs(points, neighbors), "quadrant", quadrant, points)


def scale_free(nodes: int, links: int, graph_seed: int) -> Graph:
    """Barabási and Albert's preferential attachment. The class is the nearest of three hubs."""
    check_size(nodes, nodes * links)
    grown = nx.barabasi_albert_graph(nodes, min(links, nodes - 1), seed=graph_seed)
    arcs = np.fromiter(grown.edges, np.dtype((int, 2)))
    hubs = np.argsort(-np.bincount(arcs.ravel()), kind="stable")[:3]
    links_between = csr_array((np.ones(len(arcs)), tuple(arcs.T)), shape=(nodes, nodes))
    hops = shortest_path(links_between, directed=False, unweighted=True, indices=hubs)
    return _labelled(arcs, "hub", hops.argmin(axis=0))


def regions(graphs: int, side: int, shift: float, spread: float, graph_seed: int) -> GraphSet:
    """Chains of four grids, where the class is whether whole grids lean above or below zero.

    Each node has one standard normal value, centred within its grid. In a "shifted" graph two
    grids gain `shift` and two lose it, so every graph sums to zero and no single node tells.
    Each graph's own shift is within the share `spread` of that.
    """
    rng, area = np.random.default_rng(graph_seed), side * side
    check_size(graphs * 4 * area)
    first = area * np.arange(graphs * 4).reshape(graphs, 4)
    inside = (grid_arcs(side, side) + first.reshape(-1, 1, 1)).reshape(-1, 2)
    bridges = np.stack([first[:, :-1], first[:, 1:]], axis=-1).reshape(-1, 2)
    bridges = bridges + rng.integers(area, size=bridges.shape)

    shifted = np.arange(graphs) % 2
    signs = rng.permuted(np.tile([1, 1, -1, -1], (graphs, 1)), axis=1)
    values = rng.normal(size=(graphs, 4, area))
    sizes = shift * shifted * rng.uniform(1 - spread, 1 + spread, graphs)
    values += (sizes[:, None] * signs - values.mean(axis=2))[..., None]

    row, column = np.divmod(np.arange(area), side)
    corners = (side + 1) * np.array([[0, 0], [1, 0], [1, -1], [0, -1]])
    positions = (corners[:, None] + np.c_[column, -row]).reshape(-1, 2).astype(float)
    region = np.tile(np.repeat(np.arange(4), area), graphs)
    union = build_graph(
        node_table(values.size, value=values.ravel(), region=region),
        np.r_[inside, bridges],
        feature_columns=("value",),
        target="region",
        positions=np.tile(positions, (graphs, 1)),
    )
    classes = pd.Categorical.from_codes(shifted, ["flat", "shifted"])
    table = pd.DataFrame({"class": classes, "shift": sizes})
    return GraphSet(union, 4 * area * np.arange(graphs + 1), table, "class", "shift")


def motifs(graphs: int, nodes: int, graph_seed: int) -> GraphSet:
    """Random trees of so many `nodes`, of which half have a house of five more on them.

    The others have the same five as a plain ring, as in BA-2motifs (Luo et al. 2020). A tree grows
    by preferential attachment. Only a house is marked PLANTED, as no node is why there is none.
    """
    rng, size = np.random.default_rng(graph_seed), nodes + 5
    check_size(graphs * size)
    is_house = np.arange(graphs) % 4 < 2
    ring = nodes + _chain(np.array([0, 1, 2, 3, 4, 0]))
    arcs, planted = [], []
    for number in range(graphs):
        tree = nx.barabasi_albert_graph(nodes, 1, seed=int(rng.integers(2**31)))
        # A ring with one chord is a house.
        chord = [(nodes + 1, nodes + 3)] if is_house[number] else []
        own = np.array([*tree.edges, (rng.integers(nodes), nodes), *ring, *chord])
        # Shuffled, so that no ranking gains by the order of the nodes.
        places = rng.permutation(size)
        arcs.append(number * size + places[own])
        planted.append((np.argsort(places) >= nodes) & is_house[number])
    table = node_table(graphs * size, **{PLANTED: np.concatenate(planted)})
    union = build_graph(table, np.concatenate(arcs), target=PLANTED)
    classes = pd.Categorical.from_codes(is_house.astype(int), ["no house", "house"])
    return GraphSet(union, size * np.arange(graphs + 1), pd.DataFrame({"class": classes}), "class")


def grid_arcs(rows: int, columns: int, *, diagonals: bool = False) -> Integers:
    """Join each pixel, numbered row by row, to its 4 neighbours, or with `diagonals` its 8."""
    pixel = np.arange(rows * columns).reshape(rows, columns)
    steps = [(pixel[:, :-1], pixel[:, 1:]), (pixel[:-1], pixel[1:])]
    if diagonals:
        steps += [(pixel[:-1, :-1], pixel[1:, 1:]), (pixel[:-1, 1:], pixel[1:, :-1])]
    return np.concatenate([np.c_[start.ravel(), end.ravel()] for start, end in steps])


def nearest_arcs(points: Floats, neighbors: int) -> Integers:
    """Join each point to its nearest, listing each pair once."""
    _, nearest = KDTree(points).query(points, np.arange(1, min(neighbors + 1, len(points)) + 1))
    arcs = np.c_[np.repeat(np.arange(len(points)), nearest.shape[1]), nearest.ravel()]
    return np.unique(np.sort(arcs[arcs[:, 0] != arcs[:, 1]], axis=1), axis=0)


def _chain(nodes: Integers) -> Integers:
    return np.column_stack([nodes[:-1], nodes[1:]])


def _circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _labelled(
    arcs: ArrayLike, noun: str, codes: Integers, positions: Floats | None = None
) -> Graph:
    classes = pd.Categorical.from_codes(codes, [f"{noun} {k + 1}" for k in range(codes.max() + 1)])
    return build_graph(
        node_table(len(codes), **{noun: classes.remove_unused_categories()}),
        arcs,
        target=noun,
        positions=None if positions is None else positions.astype(float),
    )
