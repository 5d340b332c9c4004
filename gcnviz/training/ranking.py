"""How well scores rank edges above non-edges, quickly enough for every epoch and frame."""

import numpy as np

from gcnviz.graphs.graph import Floats, Integers


def auc(is_edge: Integers, scores: Floats) -> float:
    """The chance that an edge outscores a non-edge, a tie counting half (Mann and Whitney)."""
    edges, others = np.sort(scores[is_edge == 1]), np.sort(scores[is_edge == 0])
    wins = np.searchsorted(others, edges, "left") + np.searchsorted(others, edges, "right")
    return float(wins.sum() / (2 * len(edges) * len(others)))


def average_precision(is_edge: Integers, scores: Floats) -> float:
    """Over the edges, the mean share of edges among the pairs that score at least as high."""
    edges, pairs = np.sort(-scores[is_edge == 1]), np.sort(-scores)
    found, taken = (np.searchsorted(among, edges, "right") for among in (edges, pairs))
    return float(np.mean(found / taken))
