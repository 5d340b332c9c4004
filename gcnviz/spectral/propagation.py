"""How each model of Kipf and Welling's Table 3 moves features along edges."""

from collections.abc import Callable
from dataclasses import dataclass

from scipy.sparse import csr_array, eye_array

from gcnviz.settings import Model
from gcnviz.spectral.laplacian import normalized_adjacency


def renormalized(adjacency: csr_array) -> csr_array:
    """Return Â = D̃^-1/2 (A + I) D̃^-1/2, whose eigenvalues lie in (−1, 1]."""
    return normalized_adjacency(adjacency + eye_array(adjacency.shape[0]))


def identity_plus_normalized(adjacency: csr_array) -> csr_array:
    """Return I + S, whose eigenvalues lie in [0, 2]."""
    return csr_array(eye_array(adjacency.shape[0]) + normalized_adjacency(adjacency))


@dataclass(frozen=True)
class Rule:
    """A layer is Σ Tₖ(P) X Θₖ over some degrees k, for one sparse matrix P.

    As T₀(P) = I and T₁(P) = P, that one form covers the whole table.
    """

    matrix: Callable[[csr_array], csr_array]
    degrees: Callable[[int], range]
    formula: str


RULES = {
    Model.GCN: Rule(renormalized, lambda _: range(1, 2), r"\hat A H \Theta"),
    # With λmax = 2, L̃ = L − I = −S.
    Model.CHEBYSHEV: Rule(
        lambda adjacency: -normalized_adjacency(adjacency),
        lambda order: range(order + 1),
        r"\textstyle\sum_k T_k(\tilde L) H \Theta_k",
    ),
    Model.FIRST_ORDER: Rule(normalized_adjacency, lambda _: range(2), r"H\Theta_0 + S H \Theta_1"),
    Model.SINGLE_PARAMETER: Rule(
        identity_plus_normalized, lambda _: range(1, 2), r"(I + S) H \Theta"
    ),
    Model.NEIGHBORS_ONLY: Rule(normalized_adjacency, lambda _: range(1, 2), r"S H \Theta"),
    Model.MLP: Rule(normalized_adjacency, lambda _: range(1), r"H \Theta"),
}
