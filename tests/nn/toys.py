"""A layer and a pooling that gcnviz does not have, each written as a contributor would."""

import torch
from torch import nn

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.conv.gcn import GCNConv
from gcnviz.nn.linear import glorot
from gcnviz.nn.pool.pooling import Level, LevelPool, coarsen
from gcnviz.nn.steps import Messages, Steps
from gcnviz.settings.models import MODELS, Model
from gcnviz.settings.poolings import POOLINGS, Pooling


class MaxConv(Convolution):
    """zᵥ = maxᵤ wᵤᵥ xᵤΘ + xᵥW, which is no polynomial of any matrix. It has dropout of its own."""

    def __init__(self, inputs, outputs, settings, generator):
        super().__init__()
        self.theta, self.own = (glorot(inputs, outputs, generator) for _ in range(2))
        self.dropout = nn.Dropout(0.1)

    def forward(self, features, graph):
        receivers, senders = graph.edges
        values = features @ self.theta
        messages = graph.edge_weights[:, None] * values[senders]
        largest = torch.zeros_like(values).scatter_reduce(
            0, receivers[:, None].expand_as(messages), messages, "amax", include_self=False
        )
        return self.dropout(largest) + features @ self.own

    def named_weights(self):
        return {"Θ": self.theta, "W": self.own}

    def explain(self, features, graph, node):
        neighbours = Messages.of(graph.adjacency @ graph.impulse(node), features, self.theta)
        own = (features[[node]] @ self.own.numpy(force=True))[0]
        return Steps([neighbours], "max").then("+ hᵥW", lambda largest: largest + own)


class NormedConv(GCNConv):
    """The GCN and a batch norm, whose running statistics are state but not weights."""

    def __init__(self, inputs, outputs, settings, generator):
        super().__init__(inputs, outputs, settings, generator)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, features, graph):
        return self.norm(super().forward(features, graph))


class PrototypePool(LevelPool):
    """C = softmax(Z P), with a loss that keeps the clusters about equally large."""

    def __init__(self, widths, settings, generator):
        super().__init__(widths, settings, generator)
        self.prototypes = glorot(widths.embedding, widths.clusters, generator)

    def forward(self, embeddings, graphs):
        assignment = (embeddings @ self.prototypes).softmax(dim=-1)
        masses = graphs.sum(assignment)
        balance = (masses / masses.sum(dim=1, keepdim=True)).var(dim=1)
        return Level(assignment, coarsen(embeddings, assignment, graphs), {"balance": balance})


TOY_MODEL = Model("toy-max", "Toy", "", r"\max_u h_u \Theta + h_v W", "tests.nn.toys:MaxConv")
TOY_POOLING = Pooling("toy-prototypes", "", "tests.nn.toys:PrototypePool")


def register(set_item=dict.__setitem__):
    set_item(MODELS, TOY_MODEL.name, TOY_MODEL)
    set_item(POOLINGS, TOY_POOLING.name, TOY_POOLING)
