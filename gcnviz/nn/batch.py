"""Several graphs as one block-diagonal graph, so that one pass serves them all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gcnviz.graphs.graph import Floats, Integers
from gcnviz.nn.sparse import SparseMatrix


@dataclass(frozen=True, eq=False)
class Batch:
    """b graphs with n nodes in all, of which the largest graph has n_max.

    Attributes:
        features: n × f, the given features and then the eigenvector coordinates.
        adjacency: A, n × n.
        propagation: the model's matrix, such as Â.
        sizes: the number of nodes of each graph.
        squared_norms: ‖A‖² of each graph.
        slots: the row of each node in a table of b · n_max rows.
        clusters: each node's cluster, for the poolings that do not learn one.
    """

    features: Tensor
    adjacency: SparseMatrix
    propagation: SparseMatrix
    sizes: Tensor
    squared_norms: Tensor
    slots: Tensor
    largest: int
    clusters: Tensor

    @classmethod
    def of(
        cls,
        features: Floats,
        adjacency: csr_array,
        propagation: csr_array,
        sizes: Integers,
        clusters: Integers,
        device: torch.device | str = "cpu",
    ) -> Self:
        owner, largest = np.repeat(np.arange(len(sizes)), sizes), int(sizes.max())
        place = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
        squared_norms = np.bincount(owner, adjacency.power(2).sum(axis=1))
        return cls(
            torch.tensor(features, dtype=torch.float32, device=device),
            SparseMatrix.of(adjacency, device),
            SparseMatrix.of(propagation, device),
            torch.tensor(sizes, dtype=torch.float32, device=device),
            torch.tensor(squared_norms, dtype=torch.float32, device=device),
            torch.tensor(owner * largest + place, device=device),
            largest,
            torch.tensor(clusters, dtype=torch.int64, device=device),
        )

    def by_graph(self, rows: Tensor, padding: float = 0.0) -> Tensor:
        """Rearrange n × d as b × n_max × d, filling the smaller graphs with `padding`."""
        slots, width = len(self.sizes) * self.largest, rows.shape[1]
        if slots > len(rows):
            rows = rows.new_full((slots, width), padding).index_copy(0, self.slots, rows)
        return rows.view(-1, self.largest, width)
