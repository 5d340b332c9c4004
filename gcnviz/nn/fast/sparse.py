"""A sparse matrix that multiplies quickly and lets gradients through, to its values too."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag

from gcnviz.graphs.graph import Integers

Device = torch.device | str

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta", UserWarning)
warnings.filterwarnings("ignore", "Sparse invariant checks", UserWarning, __name__)


@dataclass(frozen=True, eq=False)
class _Pattern:
    """Where the values of a matrix are, in CSR form."""

    columns: Tensor
    starts: Tensor

    @classmethod
    def of(cls, matrix: csr_array, device: Device) -> Self:
        return cls(_indices(matrix.indices, device), _indices(matrix.indptr, device))

    def times(self, values: Tensor, dense: Tensor) -> Tensor:
        # A row of the product is a weighted bag of rows of `dense`, and on a CPU this kernel is
        # several times faster than torch.sparse.mm. It is fastest where it sees no gradients.
        return embedding_bag(
            self.columns,
            dense.detach().contiguous(),
            self.starts,
            mode="sum",
            per_sample_weights=values.detach(),
            include_last_offset=True,
        )


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """`matrix @ dense` works as for a tensor.

    Gradients need the transpose, so its pattern is built once. `_order` has the place among
    `values` of each of the transpose's values.
    """

    shape: tuple[int, int]
    values: Tensor
    _pattern: _Pattern
    _transposed: _Pattern
    _order: Tensor

    @classmethod
    def of(
        cls, matrix: csr_array, device: Device = "cpu", dtype: torch.dtype = torch.float32
    ) -> Self:
        numbers = np.arange(matrix.nnz, dtype=np.int32)
        places = csr_array((numbers, matrix.indices, matrix.indptr), matrix.shape)
        flipped = places.T.tocsr()
        return cls(
            matrix.shape,
            torch.tensor(matrix.data, dtype=dtype, device=device),
            _Pattern.of(matrix, device),
            _Pattern.of(flipped, device),
            _indices(flipped.data, device),
        )

    @property
    def rows(self) -> Tensor:
        """The row of each of `values`."""
        return torch.repeat_interleave(self._pattern.starts.diff())

    @property
    def columns(self) -> Tensor:
        return self._pattern.columns

    @property
    def pattern(self) -> object:
        """What matrices that differ only in their values have in common."""
        return self._pattern

    def with_values(self, values: Tensor) -> Self:
        return replace(self, values=values)

    def of_rows(self, rows: Integers) -> tuple[Self, Integers]:
        """Those rows as a matrix on the CPU, and the places of its values among this one's."""
        parts = np.arange(len(self.values)), self.columns.numpy(), self._pattern.starts.numpy()
        places = csr_array(parts, self.shape)[rows]
        return self.of(places).with_values(self.values[places.data]), places.data

    def __matmul__(self, dense: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return self._pattern.times(self.values, dense)
        product: Tensor = _Product.apply(self.values, dense, self)  # type: ignore[no-untyped-call]
        return product

    def transposed_times(self, dense: Tensor) -> Tensor:
        # An optimiser changes learned values in place, so only constants are reordered once.
        values = self._reordered() if self.values.requires_grad else self._reordered_once
        return self._transposed.times(values, dense)

    def sampled_product(self, left: Tensor, right: Tensor) -> Tensor:
        """The entries of LRᵀ where this matrix has its values."""
        parts = self._pattern.starts, self.columns, self.values.detach()
        pattern = torch.sparse_csr_tensor(*parts, self.shape, check_invariants=False)
        entries: Tensor = torch.sparse.sampled_addmm(pattern, left, right.T, beta=0).values()
        return entries

    def _reordered(self) -> Tensor:
        return self.values.detach().index_select(0, self._order)

    @cached_property
    def _reordered_once(self) -> Tensor:
        return self._reordered()


class _Product(torch.autograd.Function):
    """Y = MX. The gradient of X is Mᵀ times that of Y, and that of Mᵢⱼ is ∂Yᵢ · Xⱼ."""

    @staticmethod
    def forward(context: Any, values: Tensor, dense: Tensor, matrix: SparseMatrix) -> Tensor:
        context.matrix = matrix
        if values.requires_grad:
            context.save_for_backward(dense)
        return matrix @ dense

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        matrix: SparseMatrix = context.matrix
        of_values = of_dense = None
        if context.needs_input_grad[0]:
            (dense,) = context.saved_tensors
            of_values = matrix.sampled_product(gradient, dense)
        if context.needs_input_grad[1]:
            of_dense = matrix.transposed_times(gradient)
        return of_values, of_dense, None


Matrix = Tensor | SparseMatrix


def as_matrix(
    array: csr_array, device: Device = "cpu", dtype: torch.dtype = torch.float32
) -> Matrix:
    """Keep a large and mostly empty matrix sparse. Any other is quicker as a plain tensor."""
    entries = array.shape[0] * array.shape[1]
    if entries > 10_000 and array.nnz < entries / 4:
        return SparseMatrix.of(array, device, dtype)
    return torch.as_tensor(array.toarray(), dtype=dtype, device=device)


def with_rows_scaled(matrix: Matrix, scales: Tensor) -> Matrix:
    """diag(s) M."""
    if isinstance(matrix, SparseMatrix):
        return matrix.with_values(scales[matrix.rows] * matrix.values)
    return scales[:, None] * matrix


def _indices(array: Any, device: Device) -> Tensor:
    return torch.tensor(array, dtype=torch.int32, device=device)
