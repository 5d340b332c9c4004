"""Coordinates and clusters from the smoothest eigenvectors."""

import numpy as np

from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.spectral.spectrum import lowest


def eigenvector_coordinates(graph: Graph, count: int) -> Floats:
    """Return eigenvectors 2 to `count` + 1, times D^-1/2 and standardised.

    D^-1/2 takes the degrees out, which leaves a well-connected region at nearly one point
    (Shi and Malik 2000). A graph with too few nodes is padded with zeros.
    """
    if not count:
        return np.zeros((graph.node_count, 0))
    vectors = lowest(graph, count + 1).vectors[:, 1:]
    vectors = vectors / np.sqrt(np.where(graph.degrees > 0, graph.degrees, 1))[:, None]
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
