"""Li et al. (2016), Gated graph sequence neural networks."""

from torch import Generator, Tensor

from gcnviz.nn.batch import Batch
from gcnviz.nn.linear import glorot
from gcnviz.nn.pool.pooling import GlobalPool


class AttentionPool(GlobalPool):
    """h = Σᵥ αᵥ zᵥ, where α is the softmax of the gate zᵥᵀg over the nodes of each graph."""

    def __init__(self, width: int, generator: Generator) -> None:
        super().__init__(width, generator)
        self.gate = glorot(width, 1, generator)

    def forward(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.sum(self.node_weights(embeddings, graphs) * embeddings)

    def node_weights(self, embeddings: Tensor, graphs: Batch) -> Tensor:
        return graphs.softmax(embeddings @ self.gate)
