"""The global poolings that have no weights."""

from torch import Tensor

from gcnviz.nn.batch import Batch
from gcnviz.nn.pool.pooling import GlobalPool


class SumPool(GlobalPool):
    """h = Σᵥ zᵥ."""

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.sum(embeddings)


class MeanPool(GlobalPool):
    """h = Σᵥ zᵥ / n."""

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.sum(embeddings) / graphs.sizes[:, None]


class MaxPool(GlobalPool):
    """h = maxᵥ zᵥ, unit by unit."""

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.max(embeddings)
