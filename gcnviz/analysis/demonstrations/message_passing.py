"""Message passing with one number on each node and no weights to learn, to be followed by hand."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral.propagation import renormalized


class Rule(StrEnum):
    SUM = "sum"
    MEAN = "mean"
    MAX = "max"
    GCN = "GCN"


@dataclass(frozen=True, eq=False)
class Passing:
    """Node v hears from node u if `coefficients[v, u]` is not 0."""

    rule: Rule
    coefficients: Floats

    @classmethod
    def on(cls, graph: Graph, rule: Rule, *, with_own: bool = True) -> "Passing":
        """The GCN always counts a node's own number, and it alone heeds the edges' weights."""
        if rule is Rule.GCN:
            return cls(rule, renormalized(graph.adjacency).toarray())
        is_linked = graph.adjacency.toarray() > 0
        return cls(rule, is_linked + with_own * np.eye(graph.node_count))

    def senders(self, node: int) -> list[int]:
        """The node itself comes first."""
        heard = np.flatnonzero(self.coefficients[node]).tolist()
        return sorted(heard, key=lambda sender: sender != node)

    def round(self, numbers: Floats) -> Floats:
        return np.array([self._combined(node, numbers) for node in range(len(numbers))])

    def _combined(self, node: int, numbers: Floats) -> float:
        senders = self.senders(node)
        messages = self.coefficients[node, senders] * numbers[senders]
        if not senders:
            return 0.0
        if self.rule is Rule.MAX:
            return float(messages.max())
        return float(messages.mean() if self.rule is Rule.MEAN else messages.sum())

    def history(self, start: Floats, rounds: int) -> list[Floats]:
        """The numbers at the start, and after each round."""
        numbers = [start]
        for _ in range(rounds):
            numbers.append(self.round(numbers[-1]))
        return numbers

    def heard_from(self, node: int, rounds: int) -> set[int]:
        """The nodes whose starting numbers go into the node's after so many rounds."""
        leaves = {node}
        for _ in range(rounds):
            leaves = {sender for leaf in leaves for sender in self.senders(leaf)}
        return leaves
