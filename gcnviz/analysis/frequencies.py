"""A trained network seen from the spectrum: where its layers' energy lies, and its filters."""

import numpy as np
from numpy.polynomial.chebyshev import chebval
from scipy.sparse import csr_array

from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral.density import band_energies
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum

BANDS = 9
"""An odd number of bands keeps the very common eigenvalue 1 off their borders."""


class Bands:
    """Equal bands from 0 to 2: exact with a whole spectrum, and else by Chebyshev filters."""

    centres = (np.arange(BANDS) + 0.5) * 2 / BANDS

    def __init__(self, graph: Graph, spectrum: Spectrum | None = None) -> None:
        self._laplacian, self.spectrum = laplacian(graph), spectrum
        self.most_columns = 64 if graph.node_count <= 20_000 else 16

    def shares(self, signals: Floats | csr_array) -> Floats:
        """The share of the energy in each band, after each column's mean is taken off."""
        if signals.shape[1] > self.most_columns:
            # Random mixtures of the columns have the same energies, on average.
            shape = (signals.shape[1], self.most_columns)
            signals = signals @ np.random.default_rng(0).choice([-1.0, 1.0], shape)
        dense = signals if isinstance(signals, np.ndarray) else signals.toarray()
        centred = dense - dense.mean(axis=0, dtype=float)
        if self.spectrum is None:
            # At a norm of 1, single precision cannot overflow, and it takes half the time.
            single = (centred / (np.linalg.norm(centred) or 1)).astype(np.float32)
            energies = band_energies(self._laplacian, 2.0, single, BANDS).clip(0)
        else:
            band = (self.spectrum.values.round(9) * BANDS / 2).astype(int).clip(max=BANDS - 1)
            energies = np.bincount(band, (self.spectrum.transform(centred) ** 2).sum(axis=1), BANDS)
        return np.asarray(energies / (energies.sum() or 1))


def learned_responses(thetas: Floats, frequencies: Floats, count: int) -> Floats:
    """Return gᵢⱼ(λ) = Σ Θₖ[i, j] Tₖ(λ − 1) for the `count` strongest pairs of input and output."""
    coefficients = thetas.reshape(len(thetas), -1)
    strongest = np.argsort(-np.linalg.norm(coefficients, axis=0), kind="stable")[:count]
    return np.asarray(chebval(frequencies - 1, coefficients[:, strongest]))
