"""Where a layer's attention goes, and how that differs from a plain mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from gcnviz.analysis.layers.explanations import NetworkInputs, network_at
from gcnviz.graphs.arcs import Arcs
from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.training.details import Detail
from gcnviz.training.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Attention:
    """One head's coefficient for each arc, a node's own loop included, and those arcs' weights."""

    receivers: Integers
    senders: Integers
    weights: Floats
    coefficients: Floats

    @cached_property
    def plain(self) -> "Attention":
        """The mean that it would be if it preferred nobody. Only the edges' weights count."""
        shares = self.weights / np.bincount(self.receivers, self.weights)[self.receivers]
        return Attention(self.receivers, self.senders, self.weights, shares)

    def into(self, node: int) -> tuple[Integers, Floats]:
        """A node's senders, and their coefficients."""
        arriving = self.receivers == node
        return self.senders[arriving], self.coefficients[arriving]

    @property
    def unevenness(self) -> float:
        """The share of a node's attention that would have to move to make it a plain mean.

        That is the total variation distance, averaged over the nodes that have a neighbour.
        """
        gaps = np.bincount(self.receivers, np.abs(self.coefficients - self.plain.coefficients))
        gaps = gaps[np.bincount(self.receivers) > 1]
        return float(gaps.mean() / 2) if len(gaps) else 0.0

    def own_class_share(self, codes: Integers) -> float:
        """Of what a labelled node gives its labelled neighbours, the share that goes to its class.

        It is the mean over such nodes, or NaN without any.
        """
        own, other = codes[self.receivers], codes[self.senders]
        counts = (self.receivers != self.senders) & (own != UNLABELLED) & (other != UNLABELLED)
        given = np.bincount(self.receivers, self.coefficients * counts)
        to_own = np.bincount(self.receivers, self.coefficients * (counts & (own == other)))
        return float((to_own[given > 0] / given[given > 0]).mean()) if given.any() else np.nan


def attention_at(inputs: NetworkInputs, snapshot: Snapshot, layer: int) -> list[Attention]:
    """Each head of one of our own layers, counted from 0. Most layers have none."""
    before = list(snapshot.layers.values())[layer - 1]
    features = torch.tensor(before) if layer else inputs.feature_matrix
    convolution = network_at(inputs, snapshot).stack.layers[layer].convolution
    heads = convolution.attention(features, inputs.message_graph)
    if heads is None:
        return []
    arcs = inputs.message_graph.looped
    weights = arcs.weights.numpy()
    return [Attention(arcs.receivers, arcs.senders, weights, head) for head in heads.numpy().T]


def recorded_attention(graph: Graph, snapshot: Snapshot, layer: int) -> list[Attention]:
    """The same for a recording, on the arcs that its layer has used. They all weigh the same."""
    heads = snapshot.details.get((Detail.ATTENTION, list(snapshot.layers)[layer]))
    if heads is None:
        return []
    arcs, used = Arcs.of(graph), ~np.isnan(heads[:, 0])
    receivers, senders, weights = arcs.receivers[used], arcs.senders[used], np.ones(used.sum())
    return [Attention(receivers, senders, weights, head) for head in heads[used].T]
