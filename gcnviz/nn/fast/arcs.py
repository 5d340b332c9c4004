"""Moving numbers between nodes and arcs, for layers whose coefficients are learned."""

from collections.abc import Callable

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array
from torch import Tensor

from gcnviz.nn.fast.sparse import Device, SparseMatrix

_SAFE_EXPONENT = 15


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
        powers = self._powers(scores)
        return powers / (self.at_receivers @ (self._arriving @ powers))

    def softmax_sums(
        self, scores: Tensor, values: Tensor, dropout: Callable[[Tensor], Tensor]
    ) -> Tensor:
        """Σᵤ dropout(softmax(scores))ᵥᵤ valuesᵤ, for heads that each have a block of `values`.

        The softmax's division is done once for each node, and not for each arc.
        """
        heads, powers = scores.shape[1], self._powers(scores)
        if heads not in self._by_heads:
            self._by_heads[heads] = self._copies(heads)
        matrix, places = self._by_heads[heads]
        matrix = matrix.with_values(dropout(powers).flatten().index_select(0, places))
        sums = matrix @ values.reshape(matrix.shape[1], -1)
        return (sums * (self._arriving @ powers).reciprocal().view(-1, 1)).view(values.shape)

    def _powers(self, scores: Tensor) -> Tensor:
        lowest, highest = scores.detach().aminmax()
        if max(-lowest, highest) > _SAFE_EXPONENT:
            # Taking off each node's largest changes no softmax, and keeps the powers finite.
            lengths = torch.tensor(np.diff(self._matrix.indptr), device=self._device)
            largest = torch.segment_reduce(scores.detach(), "max", lengths=lengths)
            scores = scores - self.at_receivers @ largest
        return scores.exp()

    @torch.inference_mode(False)
    def _copies(self, heads: int) -> tuple[SparseMatrix, Tensor]:
        """A graph with a copy of each node for each head, and the place of each coefficient."""
        matrix, count = self._matrix, self._matrix.shape[0]
        numbers = np.arange(matrix.nnz, dtype=np.int32)
        numbered = csr_array((numbers, matrix.indices, matrix.indptr), matrix.shape)
        rows = numbered[np.repeat(np.arange(count), heads)]
        head = np.repeat(np.tile(np.arange(heads, dtype=np.int32), count), np.diff(rows.indptr))
        parts = rows.data * heads + head, rows.indices * heads + head, rows.indptr
        copies = csr_array(parts, (count * heads, count * heads))
        places = torch.tensor(copies.data, device=self._device)
        return SparseMatrix.of(copies, self._device, self._dtype), places
