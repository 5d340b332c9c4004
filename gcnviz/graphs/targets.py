"""Targets that any labelled graph has by nature, so that every task can be tried on it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import shortest_path

from gcnviz.graphs.columns import UNLABELLED, classes_of
from gcnviz.graphs.graph import Graph


def with_natural_targets(graph: Graph) -> Graph:
    """Give each node its hops from the first, and each edge the class that it lies within."""
    hops = shortest_path(graph.adjacency, unweighted=True, indices=0)
    classes = classes_of(graph.nodes, graph.target)
    one, other = classes.codes[graph.pairs].T
    codes = np.where((one == other) & (one != UNLABELLED), one, len(classes.names))
    within = pd.Categorical.from_codes(
        codes, [*(f"in {name}" for name in classes.names), "between"]
    )
    return replace(
        graph,
        nodes=graph.nodes.assign(hops=np.where(np.isfinite(hops), hops, np.nan)),
        edges=graph.edges.assign(within=within),
        numeric_target="hops",
        edge_target="within",
    )
