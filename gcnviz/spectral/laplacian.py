"""The graph Laplacian, and the normalised adjacency it is made from."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from gcnviz.graphs.graph import Graph
from gcnviz.settings import Laplacian


def normalized_adjacency(adjacency: csr_array) -> csr_array:
    """Return S = D^-1/2 A D^-1/2, in which a lone node has a zero row."""
    degrees = adjacency.sum(axis=1)
    scale = diags_array(np.divide(1, np.sqrt(degrees), np.zeros(len(degrees)), where=degrees > 0))
    return csr_array(scale @ adjacency @ scale)


def laplacian(graph: Graph, kind: Laplacian = Laplacian.NORMALIZED) -> csr_array:
    """Return L = I − S or L = D − A.

    A lone node has a zero row in both, so that the zero eigenvalues count the components.
    """
    if kind is Laplacian.COMBINATORIAL:
        return csr_array(diags_array(graph.degrees) - graph.adjacency)
    identity = diags_array((graph.degrees > 0).astype(float))
    return csr_array(identity - normalized_adjacency(graph.adjacency))
