"""How eigenvalues, and a signal's energy, are spread over frequency, without computing any."""

from itertools import islice, pairwise

import numpy as np
from scipy.sparse import csr_array

from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import chebyshev_terms, rescale

_MOMENTS, _PROBES = 120, 12


def band_energies(laplacian: csr_array, lambda_max: float, signals: Floats, bins: int) -> Floats:
    """Return tr(Xᵀ g(L) X) for the band filters g that cut 0 to `lambda_max` into equal bins.

    This is the kernel polynomial method (Weiße et al. 2006): each g is a Chebyshev series, so all
    bands need only the traces tr(Xᵀ Tₖ(L̃) X). They add up to ‖X‖².
    """
    # T₂ₖ = 2Tₖ² − T₀ and T₂ₖ₊₁ = 2TₖTₖ₊₁ − T₁, so each product gives two traces.
    terms = chebyshev_terms(rescale(laplacian, lambda_max).astype(signals.dtype), signals)
    pairs = islice(pairwise(terms), _MOMENTS // 2)
    products = np.array([(np.vdot(one, one), np.vdot(one, after)) for one, after in pairs], float)
    traces = (2 * products - products[0]).ravel()

    # Jackson's damping stops the cut-off series from ringing below zero.
    k, step = np.arange(_MOMENTS), np.pi / (_MOMENTS + 1)
    traces *= (
        ((_MOMENTS - k + 1) * np.cos(k * step) + np.sin(k * step) / np.tan(step)) * step / np.pi
    )
    angles = np.arccos(np.linspace(-1, 1, bins + 1))
    above = traces[0] * angles + 2 * np.sin(np.outer(angles, k[1:])) @ (traces[1:] / k[1:])
    return np.asarray(-np.diff(above) / np.pi)


def eigenvalue_histogram(laplacian: csr_array, lambda_max: float, bins: int = 40) -> Floats:
    """Estimate the number of eigenvalues in each bin: noise has equal energy in every one."""
    probes = np.random.default_rng(0).choice([-1.0, 1.0], (laplacian.shape[0], _PROBES))
    return band_energies(laplacian, lambda_max, probes, bins) / _PROBES
