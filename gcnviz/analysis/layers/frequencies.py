"""A trained network seen from the spectrum: where its layers' energy lies."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral.density import band_energies
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum

BANDS = 9
"""An odd number of bands keeps the very common eigenvalue 1 off their borders."""


class Spread(NamedTuple):
    """The share of a signal's energy in each band, and its mean frequency tr HᵀLH / ‖H‖²."""

    shares: Floats
    mean: float


class Bands:
    """Equal bands from 0 to 2: exact with a whole spectrum, and else by Chebyshev filters."""

    centres = (np.arange(BANDS) + 0.5) * 2 / BANDS

    def __init__(self, graph: Graph, spectrum: Spectrum | None = None) -> None:
        self._laplacian, self.spectrum = laplacian(graph), spectrum
        self.most_columns = 64 if graph.node_count <= 20_000 else 16

    def spread(self, signals: Floats | csr_array) -> Spread | None:
        """Where the columns' energy lies, or None if they are all zero.

        No mean is taken off. The smoothest signal goes as √degree and is not constant, so what
        would be left of it is rough.
        """
        if signals.shape[1] > self.most_columns:
            # Random mixtures of the columns have the same energies, on average.
            shape = (signals.shape[1], self.most_columns)
            signals = signals @ np.random.default_rng(0).choice([-1.0, 1.0], shape)
        dense = (signals if isinstance(signals, np.ndarray) else signals.toarray()).astype(float)
        if not dense.any():
            return None
        # At a norm of 1 the energies are shares, and single precision cannot overflow.
        unit = dense / np.linalg.norm(dense)
        if self.spectrum is None:
            shares = band_energies(self._laplacian, 2.0, unit.astype(np.float32), BANDS).clip(0)
        else:
            band = (self.spectrum.values.round(9) * BANDS / 2).astype(int).clip(max=BANDS - 1)
            shares = np.bincount(band, (self.spectrum.transform(unit) ** 2).sum(axis=1), BANDS)
        mean = max(float(np.vdot(unit, self._laplacian @ unit)), 0.0)
        return Spread(shares / shares.sum(), mean)
