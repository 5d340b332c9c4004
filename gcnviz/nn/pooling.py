"""From the embeddings of many nodes to one for their graph, at once or through clusters."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import one_hot

from gcnviz.nn.batch import Batch, DenseBatch
from gcnviz.nn.layers import GraphConvolution, Linear
from gcnviz.nn.networks import ConvolutionStack, hidden_widths
from gcnviz.settings import Model, Pooling, Settings

GLOBAL_POOLINGS: dict[Pooling, Callable[[Tensor, Batch], Tensor]] = {
    Pooling.MEAN: lambda nodes, batch: batch.sum(nodes) / batch.sizes[:, None],
    Pooling.MAX: lambda nodes, batch: batch.max(nodes),
    Pooling.SUM: lambda nodes, batch: batch.sum(nodes),
}


class Level(NamedTuple):
    """An assignment C of the nodes of `fine` to clusters, and the graph of those clusters."""

    assignment: Tensor
    fine: Batch | DenseBatch
    coarse: DenseBatch

    def link_loss(self) -> Tensor:
        """‖A − CCᵀ‖ relative to ‖A‖, for each graph.

        It is expanded as ‖A‖² − 2 tr(CᵀAC) + ‖CᵀC‖², which needs no n × n matrix. CCᵀ is at most
        1, so A is scaled to a typical weight of 1: heavier ones would draw all into one cluster.
        """
        squares, volumes = self.fine.squared_norms, self.fine.volumes
        scale = torch.where(squares > 0, squares / volumes, 1).detach()
        norms = squares / scale**2
        trace = self.coarse.adjacency.diagonal(dim1=1, dim2=2).sum(dim=1) / scale
        overlaps = self.fine.inner(self.assignment, self.assignment)
        error = norms - 2 * trace + overlaps.square().sum(dim=(1, 2))
        return (error / torch.where(norms > 0, norms, 1)).clamp(min=1e-12).sqrt()

    def entropy(self) -> Tensor:
        """The mean entropy of the rows of C, for each graph."""
        return self.fine.sum(_surprise(self.assignment)).sum(dim=1) / self.fine.sizes

    def clusters_in_use(self) -> Tensor:
        """e to the information that a node gives about its cluster, for each graph.

        It is k for k equal clusters with sure members. It is 1 if one cluster takes every node,
        and also if every node is spread alike, which counting the non-empty clusters would miss.
        """
        masses = self.fine.sum(self.assignment)
        shares = masses / masses.sum(dim=1, keepdim=True)
        return (_surprise(shares).sum(dim=1) - self.entropy()).exp()


def _surprise(chances: Tensor) -> Tensor:
    return -chances * (chances + 1e-12).log()


def coarsen(embeddings: Tensor, assignment: Tensor, graphs: Batch | DenseBatch) -> Level:
    """X′ = CᵀZ and A′ = CᵀAC (Ying et al. 2018, equations 3 and 4), for Z n × d and C n × k."""
    features = graphs.inner(assignment, embeddings)
    adjacency = graphs.inner(assignment, graphs.adjacency @ assignment)
    return Level(assignment, graphs, DenseBatch(features, adjacency))


def cluster_counts(settings: Settings) -> list[int]:
    """The clusters of each level. Spectral clusters have one level, and global pooling none."""
    levels = 1 if settings.pooling is Pooling.SPECTRAL else settings.levels
    return (
        [] if settings.pooling.is_global else [-(-settings.clusters // 2**k) for k in range(levels)]
    )


class Assigner(nn.Module):
    """C = softmax(GNN_B(A, X)) (equation 6)."""

    def __init__(
        self, inputs: int, clusters: int, settings: Settings, generator: Generator
    ) -> None:
        super().__init__()
        widths = [inputs, settings.hidden, clusters]
        self.stack = ConvolutionStack(widths, settings, generator, linear_output=True, bias=True)

    def forward(self, graphs: Batch | DenseBatch) -> Tensor:
        features = graphs.features
        if isinstance(graphs, Batch) and graphs.assigner_features is not None:
            features = graphs.assigner_features
        elif isinstance(graphs, DenseBatch):
            # Sums over many nodes are large and alike, and would saturate the softmax.
            centred = graphs.features - graphs.features.mean(dim=1, keepdim=True)
            features = centred * (centred.square().mean(dim=(1, 2), keepdim=True) + 1e-3).rsqrt()
        scores: Tensor = self.stack(features, graphs.propagation)[-1]
        return scores.softmax(dim=-1)


class Hierarchy(nn.Module):
    """At each level, sum within clusters and convolve the graph of clusters. Then take the max."""

    def __init__(self, inputs: int, width: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.counts = cluster_counts(settings)
        self.assigners, self.convolutions = nn.ModuleList(), nn.ModuleList()
        for count in self.counts:
            if settings.pooling is Pooling.DIFFPOOL:
                self.assigners.append(Assigner(inputs, count, settings, generator))
            self.convolutions.append(
                GraphConvolution(width, width, range(1, 2), generator, bias=True)
            )
            inputs, settings = width, settings.updated({"model": Model.GCN})

    def forward(self, embeddings: Tensor, batch: Batch) -> tuple[Tensor, list[Level]]:
        graphs: Batch | DenseBatch = batch
        levels = []
        for depth, convolution in enumerate(self.convolutions):
            assign = self.assigners[depth] if self.assigners else self._fixed
            levels.append(coarsen(embeddings, assign(graphs), graphs))
            graphs = levels[-1].coarse
            embeddings = convolution(graphs.features, graphs.propagation).relu()
        return graphs.max(embeddings), levels

    def _fixed(self, graphs: Batch | DenseBatch) -> Tensor:
        """The first level's clusters come with the batch, and later levels merge them in pairs."""
        if isinstance(graphs, Batch):
            return one_hot(graphs.clusters, self.counts[0]).float()
        pairs = one_hot(torch.arange(graphs.sizes, device=graphs.adjacency.device) // 2).float()
        return pairs.expand(len(graphs.adjacency), -1, -1)


class Pooled(NamedTuple):
    """For b graphs: the head's scores, the vector that it read, and the levels on the way."""

    scores: Tensor
    embedding: Tensor
    levels: list[Level]


class InputWidths(NamedTuple):
    """How many numbers a node has for GNN A, which embeds it, and for GNN B, which assigns it."""

    embedding: int
    assigning: int


class GraphNetwork(nn.Module):
    """GNN A embeds the nodes, they are pooled, and a linear head predicts."""

    def __init__(
        self, inputs: InputWidths, outputs: int, settings: Settings, generator: Generator
    ) -> None:
        super().__init__()
        widths = [inputs.embedding, *hidden_widths(settings, settings.layers)]
        self.pooling, width = settings.pooling, widths[-1]
        self.stack = ConvolutionStack(widths, settings, generator, bias=True)
        self.hierarchy = Hierarchy(inputs.assigning, width, settings, generator)
        dense = [Linear(width, width, generator), nn.ReLU()] if settings.dense else []
        self.dense = nn.Sequential(*dense)
        self.head = Linear(width, outputs, generator)

    def forward(self, batch: Batch) -> Pooled:
        nodes = self.stack(batch.features, batch.propagation)[-1]
        if self.pooling.is_global:
            pooled, levels = GLOBAL_POOLINGS[self.pooling](nodes, batch), []
        else:
            pooled, levels = self.hierarchy(nodes, batch)
        embedding = self.dense(pooled)
        return Pooled(self.head(embedding), embedding, levels)
