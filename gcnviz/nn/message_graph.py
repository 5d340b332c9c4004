"""A graph as the layers see it."""

from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array
from torch import Tensor

from gcnviz.nn.fast.arcs import Arcs
from gcnviz.nn.fast.masks import Among
from gcnviz.nn.fast.neighbour_max import NeighbourMax
from gcnviz.nn.fast.sparse import Device, Matrix, as_matrix
from gcnviz.spectral.laplacian import normalized_adjacency
from gcnviz.spectral.propagation import renormalized


class MessageGraph:
    """The edges that messages follow, and the matrices made from them, each built on first use."""

    among: Among | None = None
    """For a part of a graph, where its features are among those of the whole."""

    def __init__(
        self, adjacency: csr_array, device: Device = "cpu", dtype: torch.dtype = torch.float32
    ) -> None:
        self._adjacency, self._device, self._dtype = adjacency, device, dtype

    @property
    def as_array(self) -> csr_array:
        return self._adjacency

    @cached_property
    def edges(self) -> Tensor:
        """2 × 2m: the receiver and the sender of each edge, in both of its directions."""
        return self._tensor(np.array(self._adjacency.tocoo().coords), torch.int64)

    @cached_property
    def edge_weights(self) -> Tensor:
        return self._tensor(self._adjacency.data, self._dtype)

    @cached_property
    def adjacency(self) -> Matrix:
        """A."""
        return self._matrix(self._adjacency)

    @cached_property
    @torch.inference_mode(False)
    def looped(self) -> Arcs:
        """Each edge in both directions, and a loop of weight 1 on each node."""
        looped = csr_array(self._adjacency + eye_array(self._adjacency.shape[0]))
        return Arcs(looped, self._device, self._dtype)

    @cached_property
    def neighbour_mean(self) -> Matrix:
        """D⁻¹A, with a row of zeros for a lone node."""
        degrees = self._adjacency.sum(axis=1)
        inverses = diags_array(1 / np.where(degrees > 0, degrees, 1))
        return self._matrix(csr_array(inverses @ self._adjacency))

    @cached_property
    def neighbour_max(self) -> NeighbourMax:
        return NeighbourMax(self._adjacency)

    @cached_property
    def normalized(self) -> Matrix:
        """S = D^-1/2 A D^-1/2."""
        return self._matrix(normalized_adjacency(self._adjacency))

    @cached_property
    def renormalized(self) -> Matrix:
        """Â = D̃^-1/2 (A + I) D̃^-1/2."""
        return self._matrix(renormalized(self._adjacency))

    @cached_property
    def scaled_laplacian(self) -> Matrix:
        """L̃ = 2L/λmax − I with λmax = 2, which is −S."""
        return self._matrix(-normalized_adjacency(self._adjacency))

    def impulse(self, node: int) -> Tensor:
        """A column with a 1 for this node. A symmetric matrix turns it into that node's row."""
        impulse = torch.zeros(self._adjacency.shape[0], 1, dtype=self._dtype, device=self._device)
        impulse[node] = 1
        return impulse

    # What is first used in an evaluation must still be fit for training afterwards.
    @torch.inference_mode(False)
    def _matrix(self, array: csr_array) -> Matrix:
        return as_matrix(array, self._device, self._dtype)

    @torch.inference_mode(False)
    def _tensor(self, array: np.ndarray, dtype: torch.dtype) -> Tensor:
        return torch.tensor(array, dtype=dtype, device=self._device)
