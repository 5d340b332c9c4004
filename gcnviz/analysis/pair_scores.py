"""An edge head's score, term by term, from a snapshot's embeddings and weights."""

import numpy as np

from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.settings import Head
from gcnviz.training.run import Snapshot


def score_terms(head: Head, snapshot: Snapshot, node: int, others: Integers) -> Floats:
    """Return one row for each of `others`, whose sum is the link score from `node` to it.

    A term belongs to one unit of the embedding, except for `concat`, which has one for each end
    and the bias.
    """
    embeddings, weights = list(snapshot.layers.values())[-1], snapshot.weights
    one, other = embeddings[node], embeddings[others]
    if head is Head.CONCAT:
        first, second = np.split(weights["head.linear.weights"][:, 0], 2)
        return np.column_stack(
            np.broadcast_arrays(one @ first, other @ second, weights["head.linear.bias"])
        )
    return np.asarray((one @ weights["head.weights.0"] if head is Head.MULTI_HEAD else one) * other)


def likeliest_links(
    head: Head, snapshot: Snapshot, seen: Graph, node: int, count: int
) -> tuple[Integers, Floats]:
    """Return the best-scoring nodes that `node` is not seen to be linked to, and their scores."""
    linked = np.append(seen.adjacency[[node]].indices, node)
    others = np.delete(np.arange(seen.node_count), linked)
    scores = score_terms(head, snapshot, node, others).sum(axis=1)
    best = np.argsort(-scores, kind="stable")[:count]
    return others[best], scores[best]
