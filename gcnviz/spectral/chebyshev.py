"""Filtering without eigenvectors, by Chebyshev polynomials of the Laplacian."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.fft import dct
from scipy.sparse import csr_array, eye_array

from gcnviz.graphs.graph import Floats

Response = Callable[[Floats], Floats]
"""A filter as a function g(λ) of frequency."""

_QUADRATURE_POINTS = 4096


def chebyshev_terms(scaled_laplacian: csr_array, signal: Floats) -> Iterator[Floats]:
    """Yield T₀(L̃)x, T₁(L̃)x, … by the recurrence Tₖ = 2 L̃ Tₖ₋₁ − Tₖ₋₂.

    Each term costs one more sparse product and reaches one more hop (Hammond et al. 2011).
    """
    yield signal
    before, term = signal, scaled_laplacian @ signal
    while True:
        yield term
        before, term = term, 2 * (scaled_laplacian @ term) - before


def rescale(laplacian: csr_array, lambda_max: float) -> csr_array:
    """Return L̃ = 2L/λmax − I, whose eigenvalues lie in [−1, 1], where every |Tₖ| ≤ 1."""
    return csr_array(2 / lambda_max * laplacian - eye_array(laplacian.shape[0]))


@dataclass(frozen=True, eq=False)
class ChebyshevFilter:
    """The polynomial Σ θₖ Tₖ(2λ/λmax − 1). Order K has K + 1 coefficients."""

    coefficients: Floats
    lambda_max: float

    @classmethod
    def approximating(cls, response: Response, order: int, lambda_max: float) -> Self:
        """Return the Chebyshev series of `response` on [0, λmax], cut off after T_order."""
        angles = np.pi * (np.arange(_QUADRATURE_POINTS) + 0.5) / _QUADRATURE_POINTS
        series = dct(response(lambda_max * (np.cos(angles) + 1) / 2)) / _QUADRATURE_POINTS
        series[0] /= 2
        return cls(series[: order + 1], lambda_max)

    def __call__(self, frequencies: Floats) -> Floats:
        """Return the polynomial's own response at these frequencies."""
        scaled = 2 * frequencies / self.lambda_max - 1
        return np.asarray(np.polynomial.chebyshev.chebval(scaled, self.coefficients))

    def apply(self, laplacian: csr_array, signal: Floats) -> Floats:
        return self.apply_scaled(rescale(laplacian, self.lambda_max), signal)

    def apply_scaled(self, scaled_laplacian: csr_array, signal: Floats) -> Floats:
        """Return Σ θₖ Tₖ(L̃) x."""
        terms = chebyshev_terms(scaled_laplacian, signal)
        products = (theta * term for theta, term in zip(self.coefficients, terms, strict=False))
        return sum(products, np.zeros(signal.shape))
