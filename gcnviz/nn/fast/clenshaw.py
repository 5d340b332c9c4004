"""A Chebyshev series of a matrix, applied from its highest term down (Clenshaw 1955)."""

from torch import Tensor

from gcnviz.nn.fast.sparse import Matrix


def clenshaw_sum(matrix: Matrix, terms: list[Tensor]) -> Tensor:
    """Return Σ Tₖ(P) Yₖ in one product with P for each k above 0.

    Tₖ = 2P Tₖ₋₁ − Tₖ₋₂ folds the highest Yₖ into the two beneath it, until T₁ = P and T₀ = I.
    """
    terms = list(terms)
    while len(terms) > 2:
        highest = terms.pop()
        terms[-1] = terms[-1] + 2 * (matrix @ highest)
        terms[-2] = terms[-2] - highest
    return terms[0] + matrix @ terms[1] if len(terms) == 2 else terms[0]
