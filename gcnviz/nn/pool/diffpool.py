"""Ying et al. (2018), Hierarchical graph representation learning with differentiable pooling."""

import torch
from torch import Generator, Tensor

from gcnviz.nn.batch import Batch, DenseBatch, Graphs
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.pool.pooling import Level, LevelPool, LevelWidths
from gcnviz.nn.stack import Stack
from gcnviz.settings import Settings


class DiffPool(LevelPool):
    """C = softmax(GNN(A, X)), X′ = CᵀZ and A′ = CᵀAC (equations 6, 3 and 4).

    The embeddings Z are n × d, and the assignment C is n × k. The paper calls it S.
    """

    def __init__(self, widths: LevelWidths, settings: Settings, generator: Generator) -> None:
        super().__init__(widths, settings, generator)
        of_gnn = [widths.inputs, settings.hidden, widths.clusters]
        self.gnn = Stack(of_gnn, settings, generator, linear_output=True, bias=True)

    def forward(self, embeddings: Tensor, graphs: Graphs) -> Level:
        assignment = self.gnn(_features(graphs), graphs)[-1].softmax(dim=-1)
        return self.pooled(embeddings, assignment, graphs)

    @staticmethod
    def pooled(embeddings: Tensor, assignment: Tensor, graphs: Graphs) -> Level:
        features = graphs.inner(assignment, embeddings)
        adjacency = graphs.inner(assignment, graphs.adjacency @ assignment)
        losses = {
            "link": link_loss(assignment, graphs, adjacency),
            "entropy": mean_entropy(assignment, graphs),
        }
        return Level(assignment, DenseBatch(features, adjacency), losses)


def link_loss(assignment: Tensor, graphs: Graphs, coarse_adjacency: Tensor) -> Tensor:
    """‖A − CCᵀ‖ relative to ‖A‖, for each graph.

    It is expanded as ‖A‖² − 2 tr(CᵀAC) + ‖CᵀC‖², which needs no n × n matrix. CCᵀ is at most 1,
    so A is scaled to a typical weight of 1: heavier ones would draw all into one cluster.
    """
    squares = graphs.squared_norms
    scale = torch.where(squares > 0, squares / graphs.volumes, 1).detach()
    norms = squares / scale**2
    trace = coarse_adjacency.diagonal(dim1=1, dim2=2).sum(dim=1) / scale
    overlaps = graphs.inner(assignment, assignment)
    error = norms - 2 * trace + overlaps.square().sum(dim=(1, 2))
    return (error / torch.where(norms > 0, norms, 1)).clamp(min=1e-12).sqrt()


def mean_entropy(assignment: Tensor, graphs: Graphs) -> Tensor:
    """The mean entropy of the rows of C, for each graph."""
    return graphs.sum(_entropy_terms(assignment)).sum(dim=1) / graphs.sizes


def clusters_in_use(assignment: Tensor, graphs: Graphs) -> Tensor:
    """e to the information that a node gives about its cluster, for each graph.

    It is k for k equal clusters with sure members. It is 1 if one cluster takes every node, and
    also if every node is spread alike, which counting the non-empty clusters would miss.
    """
    masses = graphs.sum(assignment)
    shares = masses / masses.sum(dim=1, keepdim=True)
    return (_entropy_terms(shares).sum(dim=1) - mean_entropy(assignment, graphs)).exp()


def _entropy_terms(chances: Tensor) -> Tensor:
    return -chances * (chances + 1e-12).log()


def _features(graphs: Graphs) -> Matrix:
    if isinstance(graphs, Batch):
        return graphs.pool_features
    # Sums over many nodes are large and alike, and would saturate the softmax.
    centred = graphs.features - graphs.features.mean(dim=1, keepdim=True)
    return centred * (centred.square().mean(dim=(1, 2), keepdim=True) + 1e-3).rsqrt()
