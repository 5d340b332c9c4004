"""A number for each way that a message can go: along an edge, back, or from a node to itself."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from gcnviz.graphs.graph import Floats, Graph, Integers


@dataclass(frozen=True, eq=False)
class Arcs:
    """The m edges from source to target, then those reversed, then n loops.

    Recordings are stored in this order.
    """

    senders: Integers
    receivers: Integers
    node_count: int

    @classmethod
    @lru_cache(maxsize=4)
    def of(cls, graph: Graph) -> Self:
        (source, target), nodes = graph.pairs.T, np.arange(graph.node_count)
        return cls(np.r_[source, target, nodes], np.r_[target, source, nodes], len(nodes))

    def __len__(self) -> int:
        return len(self.senders)

    def places_of(self, senders: Integers, receivers: Integers) -> Integers:
        """The number of each of these arcs, or −1 for one that the graph lacks."""
        keys, order = self._sorted
        wanted = senders.astype(np.int64) * self.node_count + receivers
        found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[found] == wanted, order[found], -1)

    @cached_property
    def _sorted(self) -> tuple[Integers, Integers]:
        keys = self.senders.astype(np.int64) * self.node_count + self.receivers
        order = np.argsort(keys)
        return keys[order], order


def by_edge(graph: Graph, of_arcs: Floats) -> Floats:
    """Of the values of each edge's two directions, the one that is farther from 0."""
    forth, back = of_arcs[: 2 * graph.edge_count].reshape(2, -1)
    return np.where(np.isnan(forth) | (np.abs(back) > np.abs(forth)), back, forth)
