"""What the levels of a hierarchy make of one graph, and whether they have collapsed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gcnviz.graphs.graph import Floats, Mask
from gcnviz.nn.batch import Subgraphs
from gcnviz.nn.pool.hierarchy import cluster_counts
from gcnviz.nn.pool.pooling import Level
from gcnviz.training.run import Run

_COLLAPSED_BELOW, _GRACE_EPOCHS = 1.1, 10


@dataclass(frozen=True, eq=False)
class Clustering:
    """A level that merges nodes.

    Attributes:
        assignment: C, from the level below to this level's clusters.
        membership: from the graph's own nodes to them, the product of every C so far.
        adjacency: A′, between the clusters.
    """

    assignment: Floats
    membership: Floats
    adjacency: Floats


@dataclass(frozen=True, eq=False)
class Selection:
    """A level that keeps some nodes. The gate of one that a level below has dropped is NaN."""

    gates: Floats
    kept: Mask


def levels_of(levels: Sequence[Level]) -> list[Clustering | Selection]:
    """Those of a batch of one graph."""
    found: list[Clustering | Selection] = []
    for level in levels:
        assignment, below = (
            level.assignment.flatten(end_dim=-2).numpy(),
            next(reversed(found), None),
        )
        if isinstance(level.coarse, Subgraphs):
            gates = assignment[:, 0]
            if isinstance(below, Selection):
                gates = np.where(below.kept, gates, np.nan)
            found.append(Selection(gates, level.coarse.kept[:, 0].numpy() > 0))
        else:
            membership = (
                below.membership @ assignment if isinstance(below, Clustering) else assignment
            )
            found.append(Clustering(assignment, membership, level.coarse.adjacency[0].numpy()))
    return found


def collapse_warning(run: Run, epoch: int) -> str:
    """Say which level has stopped telling nodes apart, and for DiffPool how, and what helps."""
    record, counts = run.settings.pooling_record, cluster_counts(run.settings)
    levels = run.metrics[epoch].levels if epoch >= _GRACE_EPOCHS else ()
    for number, ((*losses, in_use), count) in enumerate(zip(levels, counts, strict=False), 1):
        if count == 1 or in_use >= _COLLAPSED_BELOW:
            continue
        where = f"Level {number} has" if len(counts) > 1 else "The clusters have"
        entropy = dict(zip(record.losses, losses, strict=False)).get("entropy")
        if entropy is None:
            how = "all nodes are assigned alike; train on, or try another seed"
        elif entropy > 0.5:
            how = "every node is spread over the clusters alike; raise the entropy weight"
        else:
            how = "one cluster takes every node; lower the entropy weight, or raise the link's"
        return f"{where} collapsed into global pooling: {how}."
    return ""
