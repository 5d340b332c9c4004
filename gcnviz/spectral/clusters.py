"""Coordinates and clusters from the smoothest eigenvectors."""

from functools import lru_cache

import numpy as np

from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers
from gcnviz.long_work import one_at_a_time
from gcnviz.spectral.spectrum import lowest, lowest_of_each


def eigenvector_coordinates(graph: Graph, count: int) -> Floats:
    """Return eigenvectors 2 to `count` + 1, times D^-1/2 and standardised.

    D^-1/2 takes the degrees out, which leaves a well-connected region at nearly one point
    (Shi and Malik 2000). A graph with too few nodes is padded with zeros.
    """
    if not count:
        return np.zeros((graph.node_count, 0))
    return _standardised(lowest(graph, count + 1).vectors, graph.degrees, count)


def coordinates_in_each(graphs: GraphSet, count: int) -> Floats:
    """The same for every graph of a set, one below the other."""
    if not count:
        return np.zeros((graphs.union.node_count, 0))
    with one_at_a_time((graphs, count)):
        return _coordinates_in_each(graphs, count)


@lru_cache(maxsize=8)
def _coordinates_in_each(graphs: GraphSet, count: int) -> Floats:
    degrees = np.split(graphs.union.degrees, graphs.offsets[1:-1])
    of_graphs = zip(lowest_of_each(graphs, count + 1), degrees, strict=True)
    return np.vstack([_standardised(vectors, own, count) for vectors, own in of_graphs])


def _standardised(vectors: Floats, degrees: Floats, count: int) -> Floats:
    vectors = vectors[:, 1:] / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
    scores = (vectors - vectors.mean(axis=0)) / (vectors.std(axis=0) + 1e-12)
    return np.pad(scores, ((0, 0), (0, count - scores.shape[1])))


def spectral_clusters(graph: Graph, count: int) -> Integers:
    """Return each node's cluster: k-means on the eigenvector coordinates."""
    return k_means(eigenvector_coordinates(graph, count - 1), count)


def normalized_cut(graph: Graph, clusters: Integers) -> float:
    """Σ cut(c) / vol(c): for each cluster, the share of its edges' weight that leaves it."""
    members = np.eye(clusters.max() + 1)[clusters]
    links = members.T @ (graph.adjacency @ members)
    volumes = links.sum(axis=1)
    return float(np.sum((volumes - links.diagonal()) / np.where(volumes > 0, volumes, 1)))


def k_means(points: Floats, count: int) -> Integers:
    """Cluster `points`, numbering the clusters in the order of their first members."""
    from sklearn.cluster import KMeans  # A second to import, which `gcnviz spectrum` is spared.

    # Points that differ only by rounding are one, and k-means needs one for each cluster.
    count = min(count, len(np.unique(points.round(6), axis=0)))
    if count < 2:
        return np.zeros(len(points), dtype=np.int64)
    labels = KMeans(count, n_init=3, random_state=0).fit_predict(points)
    _, first, cluster = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[cluster]
