"""A filter applied exactly, and how well each Chebyshev order approximates it."""

import time
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import ChebyshevFilter, Response, chebyshev_terms, rescale
from gcnviz.spectral.spectrum import Spectrum

REFERENCE_ORDER = 200


@dataclass(frozen=True, eq=False)
class Filtered:
    """`slack` bounds the error of the response that was really applied; it is 0 when exact."""

    output: Floats
    seconds: float
    slack: float = 0.0


def filter_interval(lambda_max: float) -> float:
    """A graph with no edges has only the frequency 0, and takes the general bound of 2."""
    return float(lambda_max) or 2.0


def spectral_filter(spectrum: Spectrum, response: Response, signal: Floats) -> Floats:
    """Return U g(Λ) Uᵀ x: transform, multiply, transform back."""
    return spectrum.inverse(response(spectrum.values) * spectrum.transform(signal))


def exact_filter(
    laplacian: csr_array, spectrum: Spectrum, response: Response, signal: Floats
) -> Filtered:
    """Filter exactly, or with only part of the spectrum by a very long Chebyshev series."""
    start = time.perf_counter()
    if spectrum.is_complete:
        return Filtered(spectral_filter(spectrum, response, signal), time.perf_counter() - start)
    interval = filter_interval(spectrum.values[-1])
    series = ChebyshevFilter.approximating(response, REFERENCE_ORDER, interval)
    output, seconds = series.apply(laplacian, signal), time.perf_counter() - start
    grid = np.linspace(0, interval, 2001)
    return Filtered(output, seconds, float(np.abs(series(grid) - response(grid)).max()))


def polynomial_filter(laplacian: csr_array, series: ChebyshevFilter, signal: Floats) -> Filtered:
    """Only the products are timed, as L̃ is built once for any number of signals."""
    scaled, start = rescale(laplacian, series.lambda_max), time.perf_counter()
    return Filtered(series.apply_scaled(scaled, signal), time.perf_counter() - start)


def errors_by_order(
    laplacian: csr_array, series: ChebyshevFilter, signal: Floats, exact: Floats
) -> Floats:
    """Return ‖approximate − exact‖ / ‖exact‖ for the series cut at each order from 0."""
    terms = chebyshev_terms(rescale(laplacian, series.lambda_max), signal)
    residual, errors = exact, []
    for theta, term in zip(series.coefficients, terms, strict=False):
        residual = residual - theta * term
        errors.append(np.linalg.norm(residual))
    return np.array(errors) / (np.linalg.norm(exact) or 1)
