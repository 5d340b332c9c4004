"""The smallest eigenpairs of a large sparse matrix, repeated eigenvalues included.

One Lanczos run sees a single direction of each eigenspace, so it can return a list with repeats
missing and every residual tiny. The cure is to run again, orthogonally to all that has been found,
until nothing smaller turns up.

Lanczos finds large eigenvalues best, so it is given an operator with the same eigenvectors in which
the smallest have become the largest: the inverse, or where that costs too much, a polynomial.
"""

from collections.abc import Callable
from itertools import islice

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import shortest_path
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, splu

from gcnviz.graphs.graph import Floats
from gcnviz.long_work import apart
from gcnviz.spectral.chebyshev import chebyshev_terms

Operator = Callable[[Floats], Floats]

_DENSE_LIMIT = 600
_WIDEST_SEPARATOR = 2500
_MOST_DEGREE, _MOST_GAIN = 12, 1e6
_LARGEST_HUB = 10_000
_LONG_DENSE, _LONG_SPARSE = 1500, 10_000
"""With more nodes than these, a solve takes over a second."""


def smallest_pairs(
    matrix: csr_array, count: int, bound: float, null_vector: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return the `count` smallest eigenvalues, ascending, and their eigenvectors as columns.

    `matrix` is symmetric and connected, with eigenvalues in [0, `bound`].
    """
    size = matrix.shape[0]
    if size <= _DENSE_LIMIT or count > size // 5:
        return apart(_all_at_once, matrix, count, is_long=size > _LONG_DENSE)
    return apart(_by_lanczos, matrix, count, bound, null_vector, is_long=size > _LONG_SPARSE)


def _all_at_once(matrix: csr_array, count: int) -> tuple[Floats, Floats]:
    values, vectors = eigh(matrix.toarray(), driver="evd")
    return values[:count], vectors[:, :count]


def _by_lanczos(
    matrix: csr_array, count: int, bound: float, null_vector: Floats | None
) -> tuple[Floats, Floats]:
    size, rng = matrix.shape[0], np.random.default_rng(0)
    inverse = _inverse(matrix, bound) if _factorises_cheaply(matrix) else None
    found = np.zeros((size, 0)) if null_vector is None else null_vector[:, None]
    wanted, largest_kept = max(count - found.shape[1], 1), np.inf
    while True:
        reverse = inverse or _amplifier(matrix, bound, found, wanted, rng)
        new = _dominant_vectors(reverse, found, wanted, rng)
        smaller = np.einsum("ij,ij->j", new, matrix @ new) < largest_kept - 1e-11 * bound
        if not smaller.any():
            break
        # Rayleigh–Ritz: the best eigenpairs within the span of everything found so far.
        basis = np.hstack([found, new[:, smaller]])
        values, rotation = eigh(basis.T @ (matrix @ basis), basis.T @ basis)
        found = basis @ rotation
        # A check asks for one pair. If it finds one, more are likely to be missing.
        wanted = 1 if largest_kept == np.inf else min(count, 4 * wanted)
        largest_kept = values[count - 1] if len(values) >= count else np.inf
    return values[:count], found[:, :count]


def _dominant_vectors(
    operator: Operator, found: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """Run Lanczos for up to `count` eigenvectors in the space orthogonal to `found`."""
    found = np.asfortranarray(found)

    def deflate(vector: Floats) -> Floats:
        return vector - found @ (found.T @ vector)

    size = len(found)
    deflated = LinearOperator((size, size), lambda x: deflate(operator(deflate(x))), dtype=float)
    start = deflate(rng.normal(size=size))
    try:
        _, vectors = eigsh(deflated, count, which="LA", v0=start, tol=1e-10)
    except ArpackError:
        # With very few distinct eigenvalues, as on a star, ARPACK runs out of shifts.
        if count == 1:
            raise
        return _dominant_vectors(operator, found, count // 2, rng)
    return np.asarray(vectors)


def _factorises_cheaply(matrix: csr_array) -> bool:
    """Meshes and trees do, and small-world graphs do not."""
    size = matrix.shape[0]
    hops = shortest_path(abs(matrix), unweighted=True, indices=0)
    widest_level = np.bincount(hops.astype(int)).max()
    independent_cycles = (matrix.nnz - size) // 2 - size + 1
    return bool(min(widest_level, independent_cycles) <= _WIDEST_SEPARATOR)


def _inverse(matrix: csr_array, bound: float) -> Operator:
    shifted = (matrix + 1e-9 * bound * eye_array(matrix.shape[0])).tocsc()
    # Minimum degree gives the sparser factors, but takes time as the square of a hub's degree.
    ordering = "COLAMD" if np.diff(shifted.indptr).max() > _LARGEST_HUB else "MMD_AT_PLUS_A"
    factors = splu(shifted, ordering, diag_pivot_thresh=0, options={"SymmetricMode": True})
    return lambda vector: np.asarray(factors.solve(vector))


def _amplifier(
    matrix: csr_array, bound: float, found: Floats, count: int, rng: np.random.Generator
) -> Operator:
    """A Chebyshev polynomial that soars on the next `count` eigenvalues, and stays in ±1 beyond.

    The largest Rayleigh quotient in any subspace of k dimensions is at least the k-th eigenvalue
    (Courant and Fischer), so smoothed noise gives a safe place to cut.
    """
    basis = rng.normal(size=(len(found), count + 4))
    for _ in range(5):
        for _ in range(8):
            basis -= matrix @ basis / bound
        basis = np.linalg.qr(basis - found @ (found.T @ basis))[0]
    cut = eigh(basis.T @ (matrix @ basis), eigvals_only=True)[-1] + 0.005 * bound
    top = max(bound, 1.1 * cut)
    scaled = csr_array((top + cut) * eye_array(len(found)) - 2 * matrix) / (top - cut)
    # Too steep a polynomial would drown the last of them in the rounding errors of the first.
    degree = min(int(np.arccosh(_MOST_GAIN) / np.arccosh((top + cut) / (top - cut))), _MOST_DEGREE)
    return lambda vector: next(islice(chebyshev_terms(scaled, vector), degree, None))
