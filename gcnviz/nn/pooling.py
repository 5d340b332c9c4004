"""From the embeddings of many nodes to one for their graph, at once or through clusters."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn

from gcnviz.nn.batch import Batch
from gcnviz.nn.layers import GraphConvolution, Linear
from gcnviz.nn.networks import ConvolutionStack, hidden_widths
from gcnviz.settings import Pooling, Settings

GLOBAL_POOLINGS: dict[Pooling, Callable[[Tensor, Batch], Tensor]] = {
    Pooling.MEAN: lambda nodes, batch: batch.by_graph(nodes).sum(dim=1) / batch.sizes[:, None],
    Pooling.MAX: lambda nodes, batch: batch.by_graph(nodes, -torch.inf).max(dim=1).values,
    Pooling.SUM: lambda nodes, batch: batch.by_graph(nodes).sum(dim=1),
}


class Coarsened(NamedTuple):
    """b graphs of k clusters each, and what the assignment cost each graph."""

    features: Tensor
    adjacency: Tensor
    link_loss: Tensor
    entropy: Tensor


def coarsen(embeddings: Tensor, assignment: Tensor, batch: Batch) -> Coarsened:
    """X′ = CᵀZ and A′ = CᵀAC (Ying et al. 2018, equations 3 and 4), for Z n × d and C n × k.

    The link loss is ‖A − CCᵀ‖ relative to ‖A‖. It is expanded as ‖A‖² − 2 tr(CᵀAC) + ‖CᵀC‖²,
    which needs no n × n matrix. Padding rows of C are zero, so they add to nothing.
    """
    clusters = batch.by_graph(assignment)
    features = clusters.mT @ batch.by_graph(embeddings)
    adjacency = clusters.mT @ batch.by_graph(batch.adjacency @ assignment)

    trace = adjacency.diagonal(dim1=1, dim2=2).sum(dim=1)
    error = batch.squared_norms - 2 * trace + (clusters.mT @ clusters).square().sum(dim=(1, 2))
    scale = torch.where(batch.squared_norms > 0, batch.squared_norms, 1)
    entropy = -(clusters * (clusters + 1e-12).log()).sum(dim=(1, 2)) / batch.sizes
    return Coarsened(features, adjacency, (error / scale).clamp(min=1e-12).sqrt(), entropy)


def renormalized(adjacency: Tensor) -> Tensor:
    """Â of dense, weighted graphs. I is added to whatever diagonal pooling has left."""
    looped = adjacency + torch.eye(adjacency.shape[-1], device=adjacency.device)
    scale = looped.sum(dim=-1).rsqrt()
    return scale[..., :, None] * looped * scale[..., None, :]


class Pooled(NamedTuple):
    """One embedding for each graph, with the assignment and its losses where there are clusters."""

    embedding: Tensor
    assignment: Tensor | None = None
    coarsened: Coarsened | None = None


class GlobalPooling(nn.Module):
    """The mean, max or sum of all nodes, then a dense layer to match the hierarchy's depth."""

    def __init__(self, width: int, pooling: Pooling, generator: Generator) -> None:
        super().__init__()
        self.pool = GLOBAL_POOLINGS[pooling]
        self.dense = Linear(width, width, generator)

    def forward(self, embeddings: Tensor, batch: Batch) -> Pooled:
        return Pooled(self.dense(self.pool(embeddings, batch)).relu())


class HierarchicalPooling(nn.Module):
    """Sum within clusters, convolve the graph of clusters, and keep the largest response.

    For DiffPool the assignment is C = softmax(GNN_B(A, X)); otherwise it comes with the batch.
    """

    def __init__(self, inputs: int, width: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.clusters = settings.clusters
        self.assigner = None
        if settings.pooling is Pooling.DIFFPOOL:
            widths = [inputs, settings.hidden, settings.clusters]
            self.assigner = ConvolutionStack(
                widths, settings, generator, linear_output=True, bias=True
            )
        self.convolution = GraphConvolution(width, width, range(1, 2), generator, bias=True)

    def forward(self, embeddings: Tensor, batch: Batch) -> Pooled:
        if self.assigner is None:
            assignment = nn.functional.one_hot(batch.clusters, self.clusters).float()
        else:
            assignment = self.assigner(batch.features, batch.propagation)[-1].softmax(dim=1)
        coarse = coarsen(embeddings, assignment, batch)
        clusters = self.convolution(coarse.features, renormalized(coarse.adjacency)).relu()
        return Pooled(clusters.max(dim=1).values, assignment, coarse)


class GraphNetwork(nn.Module):
    """Scores for each graph: GNN A embeds the nodes, they are pooled, a linear head predicts."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        widths = [inputs, *hidden_widths(settings, settings.layers)]
        self.stack = ConvolutionStack(widths, settings, generator, bias=True)
        self.pooling = (
            GlobalPooling(widths[-1], settings.pooling, generator)
            if settings.pooling.is_global
            else HierarchicalPooling(inputs, widths[-1], settings, generator)
        )
        self.head = Linear(widths[-1], outputs, generator)

    def forward(self, batch: Batch) -> tuple[Tensor, Pooled]:
        pooled = self.pooling(self.stack(batch.features, batch.propagation)[-1], batch)
        return self.head(pooled.embedding), pooled
