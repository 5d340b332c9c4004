"""Several graphs at once: sparse ones of any size, or the small dense ones that pooling leaves.

Both kinds have the same operations, each within a graph, so a pooling is written once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gcnviz.graphs.graph import Integers
from gcnviz.nn.fast.blocks import Blocks
from gcnviz.nn.fast.sparse import Device, as_matrix
from gcnviz.nn.message_graph import MessageGraph


class Batch(MessageGraph):
    """b graphs with n nodes in all, as one block-diagonal graph.

    Attributes:
        features: n × f.
        pool_features: what a pooling that learns its clusters reads, by default `features`.
        clusters: each node's cluster, for a pooling that does not learn them.
        sizes, volumes, squared_norms: each graph's nodes, and the sum of its A and of its squares.
    """

    def __init__(
        self,
        features: csr_array,
        adjacency: csr_array,
        sizes: Integers,
        device: Device = "cpu",
        dtype: torch.dtype = torch.float32,
        *,
        pool_features: csr_array | None = None,
        clusters: Integers | None = None,
    ) -> None:
        super().__init__(adjacency, device, dtype)
        self.features = self.pool_features = as_matrix(features, device, dtype)
        if pool_features is not None:
            self.pool_features = as_matrix(pool_features, device, dtype)
        self.clusters = None if clusters is None else self._tensor(clusters, torch.int64)
        starts = np.cumsum(sizes) - sizes
        self.sizes = self._tensor(sizes, dtype)
        self.volumes = self._tensor(np.add.reduceat(adjacency.sum(axis=1), starts), dtype)
        squares = adjacency.power(2).sum(axis=1)
        self.squared_norms = self._tensor(np.add.reduceat(squares, starts), dtype)
        self._blocks = Blocks.of(sizes, device)

    def sum(self, rows: Tensor) -> Tensor:
        """From n × d to b × d."""
        return self._blocks.sum(rows)

    def max(self, rows: Tensor) -> Tensor:
        return self._blocks.max(rows)

    def inner(self, left: Tensor, right: Tensor) -> Tensor:
        """LᵀR of each graph: from n × k and n × d to b × k × d."""
        return self._blocks.inner(left, right)


@dataclass(frozen=True, eq=False)
class DenseBatch:
    """b graphs of k nodes each: features b × k × d and adjacency b × k × k."""

    features: Tensor
    adjacency: Tensor

    @cached_property
    def renormalized(self) -> Tensor:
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


Graphs = Batch | DenseBatch
