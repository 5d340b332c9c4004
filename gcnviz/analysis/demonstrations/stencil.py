"""Where an image's 3 × 3 stencil would fit on a graph."""

import networkx as nx
import numpy as np

from gcnviz.graphs.generators import grid_arcs
from gcnviz.graphs.graph import Graph, Integers

_STENCIL = nx.Graph(grid_arcs(3, 3, diagonals=True).tolist())


def neighbours(graph: Graph, node: int) -> Integers:
    return np.sort(graph.adjacency[[node]].indices)


def stencil_fits(graph: Graph) -> Integers:
    """Return the nodes that, with their neighbours, are wired as a 3 × 3 block of pixels."""
    whole = nx.Graph(graph.ties.pairs.tolist())
    eights = (node for node, degree in whole.degree if degree == 8)
    fits = [node for node in eights if nx.is_isomorphic(nx.ego_graph(whole, node), _STENCIL)]
    return np.array(sorted(fits), dtype=np.int64)
