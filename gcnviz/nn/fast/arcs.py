"""Moving numbers between nodes and arcs, for layers whose coefficients are learned."""

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array, kron
from torch import Tensor

from gcnviz.nn.fast.sparse import Device, SparseMatrix

_SAFE_EXPONENT = 30


class Arcs:
    """Each entry of a square matrix is an arc, from its column's node to its row's.

    `at_receivers @ rows` and `at_senders @ rows` give each arc the row of one of its ends.
    """

    def __init__(self, matrix: csr_array, device: Device, dtype: torch.dtype) -> None:
        self._matrix, self._device, self._dtype = matrix, device, dtype
        self.receivers, self.senders = matrix.tocoo().coords
        self.weights = torch.tensor(matrix.data, device=device, dtype=dtype)
        identity = eye_array(matrix.shape[0], format="csr")
        self.at_receivers = SparseMatrix.of(identity[self.receivers], device, dtype)
        self.at_senders = SparseMatrix.of(identity[self.senders], device, dtype)
        self._arriving = SparseMatrix.of(identity[self.receivers].T.tocsr(), device, dtype)
        self._by_heads: dict[int, tuple[SparseMatrix, Tensor]] = {}

    def softmax(self, scores: Tensor) -> Tensor:
        """Over the arcs into each node, for each column of `scores`."""
        if scores.detach().abs().max() > _SAFE_EXPONENT:
            # Taking off each node's largest changes nothing, and keeps the powers finite.
            lengths = torch.tensor(np.diff(self._matrix.indptr), device=self._device)
            largest = torch.segment_reduce(scores.detach(), "max", lengths=lengths)
            scores = scores - self.at_receivers @ largest
        powers = scores.exp()
        return powers * (self.at_receivers @ (self._arriving @ powers).reciprocal())

    def weighted_sums(self, coefficients: Tensor, values: Tensor) -> Tensor:
        """Σᵤ cᵥᵤ valuesᵤ. Each head has a column of `coefficients` and a block of `values`."""
        heads = coefficients.shape[1]
        if heads not in self._by_heads:
            self._by_heads[heads] = self._copies(heads)
        matrix, places = self._by_heads[heads]
        matrix = matrix.with_values(coefficients.flatten().index_select(0, places))
        return (matrix @ values.view(matrix.shape[1], -1)).view(values.shape)

    @torch.inference_mode(False)
    def _copies(self, heads: int) -> tuple[SparseMatrix, Tensor]:
        """A graph with a copy of each node for each head, and the place of each coefficient."""
        matrix = self._matrix
        numbered = csr_array(
            (np.arange(matrix.nnz) + 1, matrix.indices, matrix.indptr), matrix.shape
        )
        copies = kron(numbered, eye_array(heads, dtype=np.int32), format="csr")
        places = (copies.data - 1) * heads + copies.indices % heads
        return SparseMatrix.of(copies, self._device, self._dtype), torch.tensor(
            places, device=self._device
        )
