"""Holding edges out for link prediction, and drawing pairs that are not edges."""

from dataclasses import dataclass, replace

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.training.splits import Split

_FEWEST_EDGES, _FEWEST_TO_VALIDATE = 8, 400


class NonEdges:
    """Draws distinct pairs of different nodes, evenly, from all but the `excluded` ones.

    The pair u < v is number v(v − 1)/2 + u. A rank among the allowed numbers is drawn and stepped
    past the excluded ones, so nothing is rejected, however dense the graph.
    """

    def __init__(self, nodes: int, excluded: Integers) -> None:
        low, high = np.sort(excluded, axis=1).astype(np.int64).T
        numbers = np.unique(high * (high - 1) // 2 + low)
        self._allowed_before = numbers - np.arange(len(numbers))
        self.count = nodes * (nodes - 1) // 2 - len(numbers)

    def draw(self, count: int, rng: np.random.Generator) -> Integers:
        ranks = rng.choice(self.count, min(count, self.count), replace=False)
        numbers = ranks + np.searchsorted(self._allowed_before, ranks, side="right")
        high = ((1 + np.sqrt(1 + 8 * numbers)) // 2).astype(np.int64)
        return np.column_stack([numbers - high * (high - 1) // 2, high])


def oriented_at_random(pairs: Integers, rng: np.random.Generator) -> Integers:
    """Stored as u < v, the order of the ends would itself tell a head something."""
    return np.where(rng.random((len(pairs), 1)) < 0.5, pairs, pairs[:, ::-1])


@dataclass(frozen=True, eq=False)
class LinkSplit:
    """Pairs to score, edges and non-edges alike, with `split` dividing their rows.

    Attributes:
        visible: the graph with its training edges only, which alone carry messages.
        negatives: what training may draw as a non-edge. It leaves out the held-out non-edges as
            well as all edges, or never having been drawn would mark a pair as an edge.
    """

    pairs: Integers
    is_edge: Integers
    split: Split
    visible: Graph
    negatives: NonEdges


def split_links(graph: Graph, seed: int) -> LinkSplit:
    """Split the edges 85/5/10, or on a small graph 85/0/15, with as many non-edges in each part."""
    graph = graph.ties
    rng, count = np.random.default_rng(seed), graph.edge_count
    validating = round(0.05 * count) if count >= _FEWEST_TO_VALIDATE else 0
    held = round(0.15 * count)
    non_edges = NonEdges(graph.node_count, graph.pairs)
    if count < _FEWEST_EDGES or non_edges.count < 2 * held:
        lack = "edges" if count < _FEWEST_EDGES else "unlinked pairs"
        raise UserError(f"This graph has too few {lack} to hold any out; try a larger graph.")

    order, held_non_edges = rng.permutation(count), non_edges.draw(held, rng)
    negatives = NonEdges(graph.node_count, np.r_[graph.pairs, held_non_edges])
    # Rows: the edges, held out first, and then the non-edges in the same order.
    pairs = np.r_[graph.pairs[order], held_non_edges, negatives.draw(count - held, rng)]
    rows = np.arange(len(pairs))
    place = np.where(rows < count, rows, rows - count)
    split = Split(
        rows[place >= held], rows[place < validating], rows[(place >= validating) & (place < held)]
    )
    visible = replace(graph, edges=graph.edges.iloc[np.sort(order[held:])])
    labels = np.where(rows < count, 1, 0)
    return LinkSplit(oriented_at_random(pairs, rng), labels, split, visible, negatives)
