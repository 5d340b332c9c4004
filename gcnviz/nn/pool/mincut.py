"""Bianchi et al. (2020), Spectral clustering with graph neural networks for graph pooling."""

import math

import torch
from torch import Generator, Tensor
from torch.linalg import matrix_norm

from gcnviz.nn.batch import Batch, DenseBatch, Graphs
from gcnviz.nn.linear import Linear, glorot
from gcnviz.nn.pool.pooling import Level, LevelPool, LevelWidths
from gcnviz.settings import Settings

_TINY = 1e-12


class MinCutPool(LevelPool):
    """C = softmax(MLP(Z)) and X′ = CᵀZ. A′ is CᵀSC without its diagonal, normalised again.

    The embeddings Z are n × d, and the assignment C is n × k. If the run has eigenvectors, the
    MLP reads them beside Z.
    """

    def __init__(self, widths: LevelWidths, settings: Settings, generator: Generator) -> None:
        super().__init__(widths, settings, generator)
        self.hidden = Linear(widths.embedding, settings.hidden, generator)
        self.output = Linear(settings.hidden, widths.clusters, generator)
        self.of_eigenvectors = None
        if widths.inputs:
            self.of_eigenvectors = glorot(widths.inputs, settings.hidden, generator)

    def forward(self, embeddings: Tensor, graphs: Graphs) -> Level:
        hidden = self.hidden(embeddings)
        if self.of_eigenvectors is not None:
            assert isinstance(graphs, Batch)
            hidden = hidden + graphs.pool_features @ self.of_eigenvectors
        return self.pooled(embeddings, self.output(hidden.relu()).softmax(dim=-1), graphs)

    @staticmethod
    def pooled(embeddings: Tensor, assignment: Tensor, graphs: Graphs) -> Level:
        # A graph of clusters was normalised when it was made.
        normalized = graphs.normalized if isinstance(graphs, Batch) else graphs.adjacency
        links = graphs.inner(assignment, normalized @ assignment)
        degrees = normalized @ torch.ones_like(assignment[..., :1])
        volume = graphs.sum(degrees * assignment.square()).sum(dim=1)
        losses = {
            "cut": -links.diagonal(dim1=1, dim2=2).sum(dim=1) / volume.clamp(min=_TINY),
            "orthogonality": orthogonality_loss(assignment, graphs),
        }
        coarse = DenseBatch(graphs.inner(assignment, embeddings), _between_clusters(links))
        return Level(assignment, coarse, losses)


def orthogonality_loss(assignment: Tensor, graphs: Graphs) -> Tensor:
    """‖CᵀC / ‖CᵀC‖ − I / √k‖, which is 0 for equal clusters with sure members.

    The cut loss, −tr(CᵀSC) / tr(CᵀDC), would be content with one cluster for all.
    """
    overlaps, count = graphs.inner(assignment, assignment), assignment.shape[-1]
    even = torch.eye(count, device=overlaps.device) / math.sqrt(count)
    loss: Tensor = matrix_norm(overlaps / matrix_norm(overlaps, keepdim=True) - even)
    return loss


def _between_clusters(links: Tensor) -> Tensor:
    links = links * (1 - torch.eye(links.shape[-1], device=links.device))
    scales = links.sum(dim=-1).clamp(min=_TINY).rsqrt()
    return scales[..., :, None] * links * scales[..., None, :]
