"""The matrices by which Kipf and Welling (2017) move features along edges."""

from scipy.sparse import csr_array, eye_array

from gcnviz.spectral.laplacian import normalized_adjacency


def renormalized(adjacency: csr_array) -> csr_array:
    """Return Â = D̃^-1/2 (A + I) D̃^-1/2, whose eigenvalues lie in (−1, 1]."""
    return normalized_adjacency(adjacency + eye_array(adjacency.shape[0]))


def identity_plus_normalized(adjacency: csr_array) -> csr_array:
    """Return I + S, whose eigenvalues lie in [0, 2]."""
    return csr_array(eye_array(adjacency.shape[0]) + normalized_adjacency(adjacency))
