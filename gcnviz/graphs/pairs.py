"""Pairs of small graphs that some kinds of message passing tell apart, and others cannot."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Floats, Graph


def _drawn(walks: Sequence[Sequence[int]], places: Floats, kinds: str = "") -> Graph:
    """Each walk joins its nodes in turn. `kinds` has a letter for each node's starting colour."""
    arcs = [pair for walk in walks for pair in pairwise(walk)]
    if not kinds:
        return build_graph(node_table(len(places)), arcs, positions=places)
    nodes = node_table(len(places), kind=pd.Categorical(list(kinds)))
    return build_graph(nodes, arcs, target="kind", positions=places)


def _polygon(corners: int, turn: float = 0) -> Floats:
    angles = 2 * np.pi * (np.arange(corners) + turn) / corners
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _path_and_star() -> tuple[Graph, Graph]:
    path = _drawn([range(5)], _polygon(8)[:5])
    return path, _drawn([(1, 0, 3), (2, 0, 4)], np.r_[[[0, 0]], _polygon(4)])


def _cubes() -> tuple[Graph, Graph]:
    """In the first a node has two neighbours of its own kind, and in the second one."""
    walks = [(0, 1, 2, 3, 0, 4, 5, 6, 7, 4), (1, 5), (2, 6), (3, 7)]
    places = np.r_[_polygon(4, 0.5), 0.45 * _polygon(4, 0.5)]
    return _drawn(walks, places, "aaaabbbb"), _drawn(walks, places, "abababab")


def _hexagon_and_triangles() -> tuple[Graph, Graph]:
    triangles = np.r_[0.6 * _polygon(3, 0.75) - [0.65, 0], 0.6 * _polygon(3, 0.75) + [0.65, 0]]
    return _drawn([(*range(6), 0)], _polygon(6)), _drawn([(0, 1, 2, 0), (3, 4, 5, 3)], triangles)


def _molecules() -> tuple[Graph, Graph]:
    """The carbon atoms of decalin, and those of bicyclopentyl."""
    left = _polygon(6, 0.5)[[5, 0, 1, 2, 3, 4]] - [np.sqrt(3) / 2, 0]
    decalin = _drawn([(0, 1, 2, 3, 4, 5, 0, 9, 8, 7, 6, 1)], np.r_[left, left[2:] * [-1, 1]])
    ring = _polygon(5) - [1.6, 0]
    return decalin, _drawn([(0, 1, 2, 3, 4, 0, 5, 6, 7, 8, 9, 5)], np.r_[ring, ring * [-1, 1]])


PAIRS = {
    "Path and star": _path_and_star(),
    "Two painted cubes": _cubes(),
    "Hexagon and triangles": _hexagon_and_triangles(),
    "Two molecules": _molecules(),
}
