"""One graph of a set on its way through a network, and why it got its answer.

Each function builds a network of its own from a snapshot's weights, which are far smaller to keep
than what every graph's nodes become.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import torch

from gcnviz.analysis.layers.hierarchy import Clustering, Selection, levels_of
from gcnviz.graphs import edits
from gcnviz.graphs.graph import (
    PLANTED,
    Dataset,
    Floats,
    Graph,
    GraphSet,
    Integers,
    Mask,
    whole_graph,
)
from gcnviz.nn.batch import Batch
from gcnviz.nn.networks import GraphNetwork, InputWidths
from gcnviz.nn.pool.pooling import GlobalPool
from gcnviz.nn.weights import frozen_with
from gcnviz.settings import Settings
from gcnviz.training.details import POOLED, Detail
from gcnviz.training.inputs import named_layers
from gcnviz.training.metrics import auc
from gcnviz.training.objective import to_array
from gcnviz.training.snapshot import Snapshot, unseen_in
from gcnviz.training.tasks.graph_batches import GraphBatches, input_widths

MOST_RANKED = 200
"""An explanation is held against the truth on at most this many graphs."""


@dataclass(frozen=True)
class SetInputs:
    """What a run's network reads of a set of graphs, at every epoch."""

    graphs: GraphSet
    settings: Settings

    @cached_property
    def batches(self) -> GraphBatches:
        return GraphBatches(self.graphs, self.settings)

    @cached_property
    def widths(self) -> InputWidths:
        return input_widths(self.graphs, self.settings)

    def network_at(self, snapshot: Snapshot) -> GraphNetwork:
        outputs = snapshot.output.shape[1]
        network = GraphNetwork(self.widths, outputs, self.settings, torch.Generator())
        return frozen_with(network, snapshot.weights)


@lru_cache(maxsize=32)
def batch_of(inputs: SetInputs, *members: int) -> Batch:
    return inputs.batches.of(np.array(members))


@dataclass(frozen=True, eq=False)
class Passage:
    """A graph's nodes after each layer, and then their weights or the levels of a hierarchy.

    `vector` is what the pooling gives, before any dense layer. A recording may lack it.
    """

    layers: dict[str, Floats]
    node_weights: Floats | None
    levels: list[Clustering | Selection]
    vector: Floats | None


def passage(inputs: SetInputs, snapshot: Snapshot, member: int) -> Passage:
    network, batch = inputs.network_at(snapshot), batch_of(inputs, member)
    found, weights = network(batch), None
    if isinstance(network.pooling, GlobalPool):
        weights = to_array(network.pooling.node_weights(found.layers[-1], batch))[:, 0]
    layers = named_layers(found.layers)
    return Passage(layers, weights, levels_of(found.levels), to_array(found.pooled)[0])


def recorded_passage(data: Dataset, snapshot: Snapshot, member: int) -> Passage | None:
    """The same from what a script has recorded, if it saw that member of a set."""
    nodes: Integers = np.arange(whole_graph(data).node_count)
    vector = None
    if isinstance(data, GraphSet):
        if snapshot.unseen[member]:
            return None
        nodes = data.nodes_of(member)
        if POOLED in snapshot.layers:
            vector = snapshot.layers[POOLED][member]
    levels: list[Clustering | Selection] = []
    for gates in snapshot.of_kind(Detail.GATES).values():
        levels.append(Selection(gates[nodes, 0], ~np.isnan(gates[nodes, 0])))
    for matrix in snapshot.of_kind(Detail.ASSIGNMENT).values():
        if not unseen_in(own := matrix[nodes]).any():
            adjacency = whole_graph(data).adjacency[nodes][:, nodes]
            levels.append(Clustering(own, own, own.T @ (adjacency @ own)))
    layers = {name: rows[nodes] for name, rows in snapshot.of_kind(Detail.NODE_LAYER).items()}
    return Passage(layers, None, levels, vector)


class Explained(NamedTuple):
    """The network's scores for each graph, and each node's influence on its graph's answer."""

    scores: Floats
    influence: Floats


def explained(
    inputs: SetInputs, snapshot: Snapshot, batch: Batch, toward: int | None = None
) -> Explained:
    """Influence is how the answer grows as a node's last embedding is scaled up: zᵥᵀ ∂y/∂zᵥ.

    y is the logit of the class `toward`, by default the predicted one, less the mean logit. Or it
    is the first target in standard deviations. Under a sum and a linear head this is each node's
    own term of y, which is the class activation map of Pope et al. (2019).
    """
    found = inputs.network_at(snapshot).requires_grad_()(batch)
    scores, embeddings = found.scores, found.layers[-1]
    if inputs.settings.task.is_regression:
        answers = scores[:, 0]
    else:
        logits = scores.max(dim=1).values if toward is None else scores[:, toward]
        answers = logits - scores.mean(dim=1)
    (gradients,) = torch.autograd.grad(answers.sum(), embeddings)
    return Explained(to_array(scores), to_array((embeddings * gradients).sum(dim=1)))


@lru_cache(maxsize=32)
def without(inputs: SetInputs, member: int, graph: Graph, *ends: int) -> tuple[Graph, Batch]:
    """A member, drawn as `graph`, without one node, or without the edge between two."""
    kept = np.arange(graph.node_count)
    if len(ends) == 1:
        kept = np.delete(kept, ends)
        changed = graph.subgraph(kept)
    else:
        changed = edits.disconnect(graph, *(graph.names[end] for end in ends))
    return changed, inputs.batches.of_changed(member, kept, changed)


def planted_in(graph: Graph) -> Mask:
    column = graph.nodes.get(PLANTED)
    is_marked = column is not None and column.dtype == bool
    return np.asarray(column) if is_marked else np.zeros(graph.node_count, bool)


class Recovery(NamedTuple):
    """The mean AUC with which two rankings put the planted nodes of so many `graphs` first."""

    by_influence: float
    at_random: float
    graphs: int


def recovery(inputs: SetInputs, snapshot: Snapshot, members: Integers) -> Recovery | None:
    """Over those of the `members` that have both planted nodes and others."""
    planted = planted_in(inputs.graphs.union)
    truths = {int(member): planted[inputs.graphs.nodes_of(member)] for member in members}
    judged = [member for member, truth in truths.items() if 0 < truth.sum() < len(truth)]
    if not (judged := judged[:MOST_RANKED]):
        return None
    ends = np.cumsum([len(truths[member]) for member in judged])

    def mean_auc(values: Floats) -> float:
        of_each = zip(judged, np.split(values, ends[:-1]), strict=True)
        return float(np.mean([auc(truths[member], own) for member, own in of_each]))

    influence = explained(inputs, snapshot, batch_of(inputs, *judged)).influence
    chance = np.random.default_rng(0).random(len(influence))
    return Recovery(mean_auc(influence), mean_auc(chance), len(judged))
