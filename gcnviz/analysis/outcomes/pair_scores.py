"""An edge head's score, term by term, from a snapshot's embeddings and weights."""

import numpy as np
import torch

from gcnviz.analysis.layers.explanations import NetworkInputs, network_at
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.nn.networks import EdgeNetwork
from gcnviz.training.snapshot import Snapshot


def score_terms(inputs: NetworkInputs, snapshot: Snapshot, node: int, others: Integers) -> Floats:
    """Return one row for each of `others`, whose sum is the link score from `node` to it."""
    network, embeddings = network_at(inputs, snapshot), list(snapshot.layers.values())[-1]
    assert isinstance(network, EdgeNetwork)
    other = torch.tensor(embeddings[others])
    one = torch.tensor(embeddings[node]).expand_as(other)
    return network.head.terms(one, other).numpy()


def likeliest_links(
    inputs: NetworkInputs, snapshot: Snapshot, node: int, count: int
) -> tuple[Integers, Floats]:
    """Return the best-scoring nodes that `node` is not seen to be linked to, and their scores."""
    linked = np.append(inputs.graph.adjacency[[node]].indices, node)
    others = np.delete(np.arange(inputs.graph.node_count), linked)
    scores = score_terms(inputs, snapshot, node, others).sum(axis=1)
    best = np.argsort(-scores, kind="stable")[:count]
    return others[best], scores[best]
