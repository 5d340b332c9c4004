"""Our models written with PyTorch Geometric. Each function returns one epoch, with evaluation."""

import warnings

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.data import Batch, Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import (
    DenseGCNConv,
    GATConv,
    GCNConv,
    SAGEConv,
    dense_diff_pool,
    global_add_pool,
)
from torch_geometric.utils import add_self_loops, to_dense_adj, to_dense_batch, to_torch_csr_tensor

from gcnviz.training.inputs import model_input
from gcnviz.training.tasks.graph_batches import GraphBatches

warnings.filterwarnings("ignore", "Sparse", UserWarning)


def arcs(adjacency):
    return torch.tensor(np.array(adjacency.nonzero()), dtype=torch.int64)


def _layers(inputs, outputs, settings, is_tuned):
    width, heads = settings.hidden, settings.attention_heads
    if settings.model == "gat":
        first = GATConv(inputs, width, heads, dropout=settings.dropout)
        second = GATConv(width * heads, outputs, dropout=settings.dropout)
        if is_tuned:  # The edges then come with their loops.
            first.add_self_loops = second.add_self_loops = False
        return first, second
    if settings.model == "sage":
        kind = NarrowSAGEConv if is_tuned else SAGEConv
        return kind(inputs, width, bias=False), kind(width, outputs, bias=False)
    return (
        GCNConv(inputs, width, cached=is_tuned, bias=False),
        GCNConv(width, outputs, cached=is_tuned, bias=False),
    )


class NarrowSAGEConv(SAGEConv):
    """The same layer with Θ applied before the mean, which is far quicker and takes a sparse X."""

    def forward(self, x, edges):
        narrow = self.lin_l(x)
        return self.propagate(edges, x=(narrow, narrow)) + self.lin_r(x)


def on_nodes(graph, settings, problem, *, is_tuned):
    """As in its examples, or at its best: cached, with sparse adjacency and sparse features."""
    features, edges = model_input(graph, settings), arcs(graph.adjacency)
    x, y = torch.tensor(features.toarray()), torch.tensor(problem.classes.codes)
    parts = [torch.tensor(rows) for rows in problem.split.parts().values()]
    if is_tuned:
        x = x.to_sparse_csr() if features.nnz < x.numel() / 4 else x
        if settings.model == "gat":
            edges, _ = add_self_loops(edges, num_nodes=graph.node_count)
        else:
            edges = to_torch_csr_tensor(edges, size=graph.node_count)
    first, second = _layers(x.shape[1], int(y.max()) + 1, settings, is_tuned)
    decay, rate = settings.weight_decay, settings.dropout
    groups = [
        {"params": first.parameters(), "weight_decay": decay},
        {"params": second.parameters(), "weight_decay": decay * settings.model_record.decays_all},
    ]
    optimizer = torch.optim.Adam(groups, lr=settings.learning_rate)
    activate = getattr(nn.functional, settings.activation)

    def forward(is_training):
        if x.is_sparse_csr:
            values = dropout(x.values(), rate, is_training)
            inputs = torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), values, x.shape)
        else:
            inputs = dropout(x, rate, is_training)
        hidden = activate(first.train(is_training)(inputs, edges))
        return second.train(is_training)(dropout(hidden, rate, is_training), edges)

    def epoch():
        optimizer.zero_grad()
        cross_entropy(forward(True)[parts[0]], y[parts[0]]).backward()
        optimizer.step()
        with torch.no_grad():
            predicted = forward(False).argmax(dim=1)
        return [(predicted[rows] == y[rows]).float().mean().item() for rows in parts]

    return epoch


class Pooler(nn.Module):
    """Two GCN layers, and then a sum, or one level of DiffPool, a GCN layer and a max."""

    def __init__(self, inputs, settings):
        super().__init__()
        width, self.is_global = settings.hidden, settings.pooling_record.is_global
        self.embed = nn.ModuleList([GCNConv(inputs, width), GCNConv(width, width)])
        self.head = nn.Linear(width, 2)
        if not self.is_global:
            self.assign = nn.ModuleList([GCNConv(inputs, width), GCNConv(width, settings.clusters)])
            self.coarse = DenseGCNConv(width, width)

    def forward(self, batch):
        x, edges = batch.x, batch.edge_index
        z = self.embed[1](self.embed[0](x, edges).relu(), edges).relu()
        if self.is_global:
            return self.head(global_add_pool(z, batch.batch)), 0
        scores = self.assign[1](self.assign[0](x, edges).relu(), edges)
        (z, mask), (scores, _) = (to_dense_batch(each, batch.batch) for each in (z, scores))
        z, adjacency, link, _ = dense_diff_pool(z, to_dense_adj(edges, batch.batch), scores, mask)
        return self.head(self.coarse(z, adjacency).relu().max(dim=1).values), link


def pooler(graphs, settings, problem, *, is_tuned):
    """With its DataLoader, or at its best with batches that are collated once."""
    features = GraphBatches(graphs, settings).of(np.arange(len(graphs))).features
    x = features @ torch.eye(features.shape[1])
    members = [
        Data(x[graphs.nodes_of(k)], arcs(graphs.member(k).adjacency), y=torch.tensor([code]))
        for k, code in enumerate(problem.classes.codes)
    ]
    training = DataLoader([members[k] for k in problem.split.train], 32, shuffle=True)
    everything = DataLoader(members, 32)
    if is_tuned:
        training, everything = list(training), list(everything)
        if settings.pooling_record.is_global:
            everything = [
                Batch.from_data_list(members[k : k + 256]) for k in range(0, len(members), 256)
            ]
    model = Pooler(x.shape[1], settings)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

    def epoch():
        for batch in training:
            optimizer.zero_grad()
            scores, link = model(batch)
            (cross_entropy(scores, batch.y) + link).backward()
            optimizer.step()
        with torch.no_grad():
            return sum(
                (model(batch)[0].argmax(dim=1) == batch.y).sum().item() for batch in everything
            )

    return epoch
