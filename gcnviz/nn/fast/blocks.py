"""Sums and maxima within each graph of a batch, as products of dense blocks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from gcnviz.graphs.graph import Integers
from gcnviz.nn.fast.sparse import Device


@dataclass(frozen=True, eq=False)
class Blocks:
    """Each graph's rows cut into blocks of one size, so that only its last block is padded.

    Padding every graph to the largest would let one huge graph multiply the memory of its batch.

    Attributes:
        slots: where each row goes among the padded ones.
        owners: the graph of each block.
    """

    graphs: int
    size: int
    slots: Tensor
    owners: Tensor

    @classmethod
    def of(cls, sizes: Integers, device: Device) -> Self:
        is_even = len(sizes) * sizes.max() <= 1.5 * sizes.sum()
        size = int(sizes.max() if is_even else np.median(sizes) // 2 + 1)
        counts = np.ceil(sizes / size).astype(int)
        padding = counts * size - sizes
        slots = np.arange(sizes.sum()) + np.repeat(np.cumsum(padding) - padding, sizes)
        owners = np.repeat(np.arange(len(sizes)), counts)
        return cls(len(sizes), size, *(torch.tensor(a, device=device) for a in (slots, owners)))

    def sum(self, rows: Tensor) -> Tensor:
        return self._added(self._cut(rows).sum(dim=1))

    def max(self, rows: Tensor) -> Tensor:
        tops = self._cut(rows, -torch.inf).max(dim=1).values
        if len(tops) == self.graphs:
            return tops
        lowest = tops.new_full((self.graphs, tops.shape[1]), -torch.inf)
        return lowest.scatter_reduce(0, self.owners[:, None].expand_as(tops), tops, "amax")

    def inner(self, left: Tensor, right: Tensor) -> Tensor:
        return self._added(self._cut(left).mT @ self._cut(right))

    def _cut(self, rows: Tensor, padding: float = 0.0) -> Tensor:
        slots, width = len(self.owners) * self.size, rows.shape[1]
        if slots > len(rows):
            rows = rows.new_full((slots, width), padding).index_copy_(0, self.slots, rows)
        return rows.reshape(len(self.owners), self.size, width)

    def _added(self, blocks: Tensor) -> Tensor:
        if len(blocks) == self.graphs:
            return blocks
        return blocks.new_zeros((self.graphs, *blocks.shape[1:])).index_add(0, self.owners, blocks)
