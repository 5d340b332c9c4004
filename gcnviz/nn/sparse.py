"""A constant sparse matrix that multiplies quickly and lets gradients through."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag


@dataclass(frozen=True, eq=False)
class _Rows:
    """The pattern of a CSR matrix."""

    columns: Tensor
    starts: Tensor

    def times(self, values: Tensor, dense: Tensor) -> Tensor:
        # A row of the product is a weighted bag of rows of `dense`, and on a CPU this kernel is
        # several times faster than torch.sparse.mm.
        return embedding_bag(
            self.columns,
            dense.contiguous(),
            self.starts,
            mode="sum",
            per_sample_weights=values,
            include_last_offset=True,
        )


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """`matrix @ dense` works as for a tensor. The transpose's pattern is built once."""

    values: Tensor
    shape: tuple[int, int]
    rows: _Rows
    transposed_rows: _Rows
    transposed_order: Tensor

    @classmethod
    def of(cls, matrix: csr_array, device: torch.device | str = "cpu") -> Self:
        def indices(array: Any) -> Tensor:
            return torch.tensor(array, dtype=torch.int64, device=device)

        places = csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
        flipped = places.T.tocsr()
        return cls(
            torch.tensor(matrix.data, dtype=torch.float32, device=device),
            matrix.shape,
            _Rows(indices(matrix.indices), indices(matrix.indptr)),
            _Rows(indices(flipped.indices), indices(flipped.indptr)),
            indices(flipped.data),
        )

    def with_values(self, values: Tensor) -> Self:
        return replace(self, values=values)

    def __matmul__(self, dense: Tensor) -> Tensor:
        product: Tensor = _Product.apply(dense, self)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    """Y = MX, whose gradient with respect to X is Mᵀ times that of Y."""

    @staticmethod
    def forward(context: Any, dense: Tensor, matrix: SparseMatrix) -> Tensor:
        context.matrix = matrix
        return matrix.rows.times(matrix.values, dense.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        matrix: SparseMatrix = context.matrix
        values = matrix.values.index_select(0, matrix.transposed_order)
        return matrix.transposed_rows.times(values, gradient), None


Matrix = Tensor | SparseMatrix


def as_matrix(array: csr_array, device: torch.device | str = "cpu") -> Matrix:
    """Keep a mostly empty matrix sparse, and make any other a plain tensor."""
    if array.nnz < 0.25 * array.shape[0] * array.shape[1]:
        return SparseMatrix.of(array, device)
    return torch.tensor(array.toarray(), dtype=torch.float32, device=device)
