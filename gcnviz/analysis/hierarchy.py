"""The clusters that a trained network gives one graph, at any epoch that a run has kept."""

from dataclasses import dataclass

import numpy as np
import torch

from gcnviz.graphs.graph import Floats, GraphSet
from gcnviz.nn.pooling import GraphNetwork, Level
from gcnviz.training.objective import load_weights
from gcnviz.training.run import Run, Snapshot
from gcnviz.training.tasks.graph_batches import GraphBatches, input_widths

_COLLAPSED_BELOW, _GRACE_EPOCHS = 1.1, 10


@dataclass(frozen=True, eq=False)
class Clustering:
    """One level of one graph's hierarchy.

    Attributes:
        assignment: C, from the level below to this level's clusters.
        membership: from the graph's own nodes to them, the product of every C so far.
        adjacency: A′ = CᵀAC.
    """

    assignment: Floats
    membership: Floats
    adjacency: Floats


def clusterings(levels: list[Level]) -> list[Clustering]:
    """Read the levels of a batch that holds one graph."""
    found: list[Clustering] = []
    for level in levels:
        assignment = level.assignment.flatten(end_dim=-2).numpy()
        membership = found[-1].membership @ assignment if found else assignment
        found.append(Clustering(assignment, membership, level.coarse.adjacency[0].numpy()))
    return found


class MemberHierarchy:
    """Runs one graph of a set through a snapshot's weights, which are far smaller than every C."""

    def __init__(self, graphs: GraphSet, run: Run, member: int) -> None:
        self._batch = GraphBatches(graphs, run.settings).of(np.array([member]))
        sizes = input_widths(graphs, run.settings), run.snapshots[0].output.shape[1]
        self._network = GraphNetwork(*sizes, run.settings, torch.Generator()).eval()

    def __call__(self, snapshot: Snapshot) -> list[Clustering]:
        load_weights(self._network, snapshot.weights)
        with torch.no_grad():
            return clusterings(self._network(self._batch).levels)


def collapse_warning(run: Run, epoch: int, counts: list[int]) -> str:
    """Say which level has stopped telling nodes apart, in which way, and what helps."""
    levels = run.metrics[epoch].levels if epoch >= _GRACE_EPOCHS else ()
    for number, ((_, entropy, in_use), count) in enumerate(zip(levels, counts, strict=False), 1):
        if count > 1 and in_use < _COLLAPSED_BELOW:
            where = f"Level {number} has" if len(counts) > 1 else "DiffPool has"
            how = (
                "every node is spread over the clusters alike; raise the entropy weight"
                if entropy > 0.5
                else "one cluster takes every node; lower the entropy weight, or raise the link's"
            )
            return f"{where} collapsed, and acts as global pooling: {how}."
    return ""
