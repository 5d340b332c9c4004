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
    """A matrix in CSR form."""

    values: Tensor
    columns: Tensor
    starts: Tensor

    def times(self, dense: Tensor) -> Tensor:
        # A row of the product is a weighted bag of rows of `dense`, and on a CPU this kernel is
        # several times faster than torch.sparse.mm.
        return embedding_bag(
            self.columns,
            dense.contiguous(),
            self.starts,
            mode="sum",
            per_sample_weights=self.values,
            include_last_offset=True,
        )


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """`matrix @ dense` works as for a tensor. The transpose, which gradients need, is built once.

    `order` has the place among the matrix's values of each of the transpose's.
    """

    shape: tuple[int, int]
    rows: _Rows
    transposed: _Rows
    order: Tensor

    @classmethod
    def of(cls, matrix: csr_array, device: torch.device | str = "cpu") -> Self:
        def indices(array: Any) -> Tensor:
            return torch.tensor(array, dtype=torch.int32, device=device)

        places = csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
        flipped = places.T.tocsr()
        values = torch.tensor(matrix.data, dtype=torch.float32, device=device)
        order = indices(flipped.data)
        return cls(
            matrix.shape,
            _Rows(values, indices(matrix.indices), indices(matrix.indptr)),
            _Rows(values[order], indices(flipped.indices), indices(flipped.indptr)),
            order,
        )

    @property
    def values(self) -> Tensor:
        return self.rows.values

    def with_values(self, values: Tensor) -> Self:
        transposed = replace(self.transposed, values=values.index_select(0, self.order))
        return replace(self, rows=replace(self.rows, values=values), transposed=transposed)

    def __matmul__(self, dense: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return self.rows.times(dense.detach())
        product: Tensor = _Product.apply(dense, self)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    """Y = MX, whose gradient with respect to X is Mᵀ times that of Y."""

    @staticmethod
    def forward(context: Any, dense: Tensor, matrix: SparseMatrix) -> Tensor:
        context.transposed = matrix.transposed
        return matrix.rows.times(dense.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.transposed.times(gradient), None


Matrix = Tensor | SparseMatrix


def as_matrix(array: csr_array, device: torch.device | str = "cpu") -> Matrix:
    """Keep a large and mostly empty matrix sparse. Any other is quicker as a plain tensor."""
    entries = array.shape[0] * array.shape[1]
    if entries > 10_000 and array.nnz < entries / 4:
        return SparseMatrix.of(array, device)
    return torch.as_tensor(array.toarray(), dtype=torch.float32, device=device)
