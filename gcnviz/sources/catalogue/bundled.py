"""Real graphs that need no download: they come with networkx and scikit-learn."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.generators import grid_arcs, nearest_arcs, pixel_grid
from gcnviz.graphs.graph import Graph, GraphSet

# The partition of greatest modularity, 0.4198 (Brandes et al. 2008), which the GCN paper colours.
_KARATE_COMMUNITIES = (
    (0, 1, 2, 3, 7, 11, 12, 13, 17, 19, 21),
    (4, 5, 6, 10, 16),
    (8, 9, 14, 15, 18, 20, 22, 26, 29, 30, 32, 33),
    (23, 24, 25, 27, 28, 31),
)


def karate() -> Graph:
    """Zachary's club without networkx's weights, as in the GCN paper."""
    club = nx.karate_club_graph()
    graph = _with_communities(club, _KARATE_COMMUNITIES, weighted=False)
    return replace(graph, nodes=graph.nodes.assign(club=[club.nodes[n]["club"] for n in club]))


def les_miserables() -> Graph:
    novel = nx.les_miserables_graph()
    return _with_communities(novel, nx.community.greedy_modularity_communities(novel, "weight"))


def florentine() -> Graph:
    families = nx.florentine_families_graph()
    return _with_communities(families, nx.community.greedy_modularity_communities(families))


def digits(neighbors: int) -> Graph:
    pixels, labels = _handwritten_digits()
    return build_graph(
        node_table(len(labels), digit=labels),
        nearest_arcs(pixels, neighbors),
        features=csr_array(pixels / 16),
        target="digit",
        picture_side=8,
    )


def digit_graphs() -> GraphSet:
    """Each digit as its inked pixels, joined to their 8 neighbours."""
    pixels, labels = _handwritten_digits()
    inked = pixels.ravel() > 0
    arcs = (grid_arcs(8, 8, diagonals=True) + 64 * np.arange(len(labels))[:, None, None]).reshape(
        -1, 2
    )
    row, column = np.divmod(np.flatnonzero(inked) % 64, 8)
    union = build_graph(
        node_table(len(row), ink=pixels.ravel()[inked], row=row, column=column),
        (np.cumsum(inked) - 1)[arcs[inked[arcs].all(axis=1)]],
        feature_columns=("ink", "row", "column"),
        positions=np.c_[column, -row].astype(float),
    )
    offsets = np.r_[0, np.cumsum((pixels > 0).sum(axis=1))]
    return GraphSet(union, offsets, pd.DataFrame({"digit": labels}), "digit")


def image(side: int) -> Graph:
    """A smiling face on an 8-neighbour grid: sharp edges and flat areas for filters to act on."""
    row, column = np.divmod(np.arange(side * side), side)
    point = ((2 * column + 1) / side - 1) + 1j * (1 - (2 * row + 1) / side)
    eyes = np.abs(np.abs(point.real) - 0.34 + 1j * (point.imag - 0.28)) < 0.16
    mouth = (np.abs(np.abs(point) - 0.52) < 0.09) & (point.imag < -0.18)
    part = np.where(eyes | mouth, 2, np.abs(point) < 0.88)
    brightness = np.array([0.0, 1.0, -1.0])[part]
    nodes = node_table(
        side * side,
        brightness=brightness,
        # The clean picture would give each pixel's part away.
        noisy_brightness=brightness + np.random.default_rng(0).normal(0, 0.6, len(part)),
        part=pd.Categorical.from_codes(part, ["background", "face", "eyes and mouth"]),
    )
    return replace(
        pixel_grid(side), nodes=nodes, feature_columns=("noisy_brightness",), target="part"
    )


def _handwritten_digits() -> tuple[Any, Any]:
    from sklearn.datasets import load_digits  # Slow to import, and most graphs do without it.

    pixels, labels = load_digits(return_X_y=True)
    return pixels, labels


def _with_communities(source: Any, communities: Any, *, weighted: bool = True) -> Graph:
    group = {node: number for number, members in enumerate(communities) for node in members}
    names = [f"community {number + 1}" for number in range(len(communities))]
    numbered = nx.convert_node_labels_to_integers(source)
    return build_graph(
        node_table(source, community=pd.Categorical.from_codes([group[n] for n in source], names)),
        list(numbered.edges),
        [weight for _, _, weight in numbered.edges(data="weight", default=1)] if weighted else None,
        target="community",
    )
