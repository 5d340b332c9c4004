"""The clusters that a trained network gives one graph, at any epoch that a run has kept."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from gcnviz.graphs.graph import Floats, GraphSet
from gcnviz.nn.batch import Batch
from gcnviz.nn.networks import GraphNetwork, InputWidths
from gcnviz.nn.weights import frozen_with
from gcnviz.settings import Settings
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


@dataclass(frozen=True, eq=False)
class MemberInputs:
    """What a run's network reads of one graph of a set."""

    batch: Batch
    widths: InputWidths
    settings: Settings

    @classmethod
    def of(cls, graphs: GraphSet, member: int, settings: Settings) -> Self:
        batch = GraphBatches(graphs, settings).of(np.array([member]))
        return cls(batch, input_widths(graphs, settings), settings)


def clusterings(inputs: MemberInputs, snapshot: Snapshot) -> list[Clustering]:
    """Run the graph through a snapshot's weights, which are far smaller to keep than every C."""
    outputs = snapshot.output.shape[1]
    network = GraphNetwork(inputs.widths, outputs, inputs.settings, torch.Generator())
    found: list[Clustering] = []
    for level in frozen_with(network, snapshot.weights)(inputs.batch).levels:
        assignment = level.assignment.flatten(end_dim=-2).numpy()
        membership = found[-1].membership @ assignment if found else assignment
        found.append(Clustering(assignment, membership, level.coarse.adjacency[0].numpy()))
    return found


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
