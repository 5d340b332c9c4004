"""Several graphs at once: sparse ones of any size, or the small dense ones that pooling leaves.

Both kinds have the same operations, each within a graph, so pooling is written once.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gcnviz.graphs.graph import Integers
from gcnviz.nn.sparse import Matrix, SparseMatrix, as_matrix


@dataclass(frozen=True, eq=False)
class _Blocks:
    """Each graph's rows cut into blocks of one size, so that only its last block is padded.

    Padding every graph to the largest would let one huge graph multiply the memory of its batch.
    """

    size: int
    slots: Tensor
    owners: Tensor

    @classmethod
    def of(cls, sizes: Integers, device: torch.device | str) -> Self:
        is_even = len(sizes) * sizes.max() <= 1.5 * sizes.sum()
        size = int(sizes.max() if is_even else np.median(sizes) // 2 + 1)
        counts = -(-sizes // size)
        padding = counts * size - sizes
        slots = np.arange(sizes.sum()) + np.repeat(np.cumsum(padding) - padding, sizes)
        owners = np.repeat(np.arange(len(sizes)), counts)
        return cls(size, torch.tensor(slots, device=device), torch.tensor(owners, device=device))

    def cut(self, rows: Tensor, padding: float = 0.0) -> Tensor:
        slots, width = len(self.owners) * self.size, rows.shape[1]
        if slots > len(rows):
            rows = rows.new_full((slots, width), padding).index_copy_(0, self.slots, rows)
        return rows.reshape(len(self.owners), self.size, width)


@dataclass(frozen=True, eq=False)
class Batch:
    """b graphs with n nodes in all, as one block-diagonal graph.

    Attributes:
        features: n × f.
        adjacency: A, n × n.
        propagation: the model's matrix, such as Â.
        sizes: the number of nodes of each graph.
        volumes, squared_norms: the sum of A and of its squares, for each graph.
        clusters: each node's cluster, for the poolings that do not learn one.
        assigner_features: what DiffPool's GNN B reads, if not `features`.
    """

    features: Matrix
    adjacency: SparseMatrix
    propagation: SparseMatrix
    sizes: Tensor
    volumes: Tensor
    squared_norms: Tensor
    clusters: Tensor
    _blocks: _Blocks
    assigner_features: Matrix | None = None

    @classmethod
    def of(
        cls,
        features: csr_array,
        adjacency: csr_array,
        propagation: csr_array,
        sizes: Integers,
        clusters: Integers,
        device: torch.device | str = "cpu",
    ) -> Self:
        starts = np.cumsum(sizes) - sizes
        squared_norms = np.add.reduceat(adjacency.power(2).sum(axis=1), starts)
        volumes = np.add.reduceat(adjacency.sum(axis=1), starts)
        return cls(
            as_matrix(features, device),
            SparseMatrix.of(adjacency, device),
            SparseMatrix.of(propagation, device),
            torch.tensor(sizes, dtype=torch.float32, device=device),
            torch.tensor(volumes, dtype=torch.float32, device=device),
            torch.tensor(squared_norms, dtype=torch.float32, device=device),
            torch.tensor(clusters, dtype=torch.int64, device=device),
            _Blocks.of(sizes, device),
        )

    def sum(self, rows: Tensor) -> Tensor:
        """From n × d to b × d."""
        return self._add_blocks(self._blocks.cut(rows).sum(dim=1))

    def max(self, rows: Tensor) -> Tensor:
        tops = self._blocks.cut(rows, -torch.inf).max(dim=1).values
        if len(tops) == len(self.sizes):
            return tops
        owners = self._blocks.owners[:, None].expand_as(tops)
        lowest = tops.new_full((len(self.sizes), tops.shape[1]), -torch.inf)
        return lowest.scatter_reduce(0, owners, tops, "amax")

    def inner(self, left: Tensor, right: Tensor) -> Tensor:
        """LᵀR of each graph: from n × k and n × d to b × k × d."""
        return self._add_blocks(self._blocks.cut(left).mT @ self._blocks.cut(right))

    def _add_blocks(self, blocks: Tensor) -> Tensor:
        if len(blocks) == len(self.sizes):
            return blocks
        totals = blocks.new_zeros((len(self.sizes), *blocks.shape[1:]))
        return totals.index_add(0, self._blocks.owners, blocks)


@dataclass(frozen=True, eq=False)
class DenseBatch:
    """b graphs of k nodes each: features b × k × d and adjacency b × k × k."""

    features: Tensor
    adjacency: Tensor

    @property
    def propagation(self) -> Tensor:
        """Â. I is added to whatever diagonal pooling has left."""
        looped = self.adjacency + torch.eye(self.sizes, device=self.adjacency.device)
        scale = looped.sum(dim=-1).rsqrt()
        return scale[..., :, None] * looped * scale[..., None, :]

    @property
    def sizes(self) -> int:
        return self.adjacency.shape[-1]

    @property
    def squared_norms(self) -> Tensor:
        return self.adjacency.square().sum(dim=(1, 2))

    @property
    def volumes(self) -> Tensor:
        return self.adjacency.sum(dim=(1, 2))

    def sum(self, rows: Tensor) -> Tensor:
        return rows.sum(dim=1)

    def max(self, rows: Tensor) -> Tensor:
        return rows.max(dim=1).values

    def inner(self, left: Tensor, right: Tensor) -> Tensor:
        return left.mT @ right
