"""The global poolings that have no weights."""

import torch
from torch import Tensor

from gcnviz.nn.batch import Batch
from gcnviz.nn.pool.pooling import GlobalPool


class SumPool(GlobalPool):
    """h = Σᵥ zᵥ."""

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.sum(embeddings)

    def node_weights(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return torch.ones_like(embeddings[:, :1])


class MeanPool(GlobalPool):
    """h = Σᵥ zᵥ / n."""

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.sum(embeddings) / graphs.sizes[:, None]

    def node_weights(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return 1 / graphs.at_nodes(graphs.sizes[:, None])


class MaxPool(GlobalPool):
    """h = maxᵥ zᵥ, unit by unit."""

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.max(embeddings)

    def node_weights(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        """The share of the units in which a node has the largest value. Equals share a unit."""
        is_largest = (embeddings == graphs.at_nodes(graphs.max(embeddings))).to(embeddings.dtype)
        return (is_largest / graphs.at_nodes(graphs.sum(is_largest))).mean(dim=1, keepdim=True)
