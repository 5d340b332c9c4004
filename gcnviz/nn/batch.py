"""Several graphs at once: sparse ones of any size, and the smaller ones that pooling leaves.

All kinds have their operations within each graph, so a pooling is written once for every level.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gcnviz.graphs.graph import Integers
from gcnviz.nn.fast.blocks import Blocks
from gcnviz.nn.fast.sparse import Device, Matrix, as_matrix
from gcnviz.nn.message_graph import MessageGraph


class Batch(MessageGraph):
    """b graphs with n nodes in all, as one block-diagonal graph.

    Attributes:
        features: n × f.
        pool_features: what a pooling that learns its clusters reads, by default `features`.
        clusters: each node's cluster, for a pooling that does not learn them.
        owners: each node's graph.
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
        self.owners = self._tensor(np.repeat(np.arange(len(sizes)), sizes), torch.int64)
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

    def at_nodes(self, rows: Tensor) -> Tensor:
        """From b × d to n × d: each node gets the row of its graph."""
        return rows.index_select(0, self.owners)

    def softmax(self, scores: Tensor) -> Tensor:
        powers = (scores - self.at_nodes(self.max(scores.detach()))).exp()
        return powers / self.at_nodes(self.sum(powers))

    def ranks(self, scores: Tensor) -> Tensor:
        """Each node's place in its graph by n × 1 `scores`, from 0 for the highest.

        Among equals the earlier node comes first.
        """
        order = scores[:, 0].argsort(descending=True, stable=True)
        order = order[self.owners[order].argsort(stable=True)]
        starts = torch.searchsorted(self.owners, self.owners)
        return (order.argsort() - starts)[:, None]


@dataclass(frozen=True, eq=False)
class DenseBatch:
    """b graphs of k nodes each: features b × k × d and adjacency b × k × k."""

    features: Tensor
    adjacency: Tensor
    among: ClassVar[None] = None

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


@dataclass(frozen=True, eq=False)
class Subgraphs:
    """The nodes of the `whole` batch at which `kept`, n × 1, is 1, and the edges among them.

    The others keep their rows, as zeros, so no matrix has to be built anew.
    """

    whole: Batch
    kept: Tensor
    features: Tensor
    among: ClassVar[None] = None

    @classmethod
    def of_all(cls, whole: Batch) -> Self:
        kept = whole.at_nodes(torch.ones_like(whole.sizes[:, None]))
        return cls(whole, kept, kept)

    @property
    def sizes(self) -> Tensor:
        return self.whole.sum(self.kept)

    @cached_property
    def renormalized(self) -> "_Renormalized":
        degrees = 1 + self.whole.adjacency @ self.kept
        return _Renormalized(self.whole.adjacency, self.kept * degrees.rsqrt())

    def max(self, rows: Tensor) -> Tensor:
        return self.whole.max(self._among_kept(rows))

    def highest(self, scores: Tensor, counts: Tensor) -> Tensor:
        """A `kept` for the nodes with the highest scores, of which `counts` has b × 1."""
        ranks = self.whole.ranks(self._among_kept(scores))
        return (ranks < self.whole.at_nodes(counts)).to(scores.dtype)

    def _among_kept(self, rows: Tensor) -> Tensor:
        return rows.masked_fill(self.kept == 0, -torch.inf)


@dataclass(frozen=True, eq=False)
class _Renormalized:
    """Â = diag(s) (A + I) diag(s), to multiply by."""

    adjacency: Matrix
    scales: Tensor

    def __matmul__(self, rows: Tensor) -> Tensor:
        scaled = self.scales * rows
        return self.scales * (self.adjacency @ scaled + scaled)


Graphs = Batch | DenseBatch
