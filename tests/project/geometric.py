"""An ordinary PyTorch Geometric training script, with and without the Recorder's three lines."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout, elu
from torch_geometric.data import Data
from torch_geometric.nn import GATConv

import gcnviz
from gcnviz.graphs.columns import classes_of


class GAT(torch.nn.Module):
    def __init__(self, inputs, classes):
        super().__init__()
        self.conv1 = GATConv(inputs, 8, heads=4, dropout=0.5)
        self.conv2 = GATConv(32, classes)

    def forward(self, x, edge_index):
        hidden = dropout(elu(self.conv1(x, edge_index), inplace=True), 0.5, self.training)
        return self.conv2(hidden, edge_index)


def as_data(graph):
    split = graph.nodes[graph.splits[0]].to_numpy()
    parts = {"train_mask": "train", "val_mask": "validation", "test_mask": "test"}
    return Data(
        x=torch.tensor(graph.features.toarray(), dtype=torch.float32),
        edge_index=torch.tensor(np.array(graph.adjacency.nonzero()), dtype=torch.int64),
        y=torch.tensor(classes_of(graph.nodes, graph.target).codes),
        **{name: torch.tensor(split == part) for name, part in parts.items()},
    )


def train_gat(data, epochs, save_as=None):
    torch.manual_seed(0)
    model = GAT(data.num_features, int(data.y.max()) + 1)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
    recorder = save_as and gcnviz.Recorder(model, data, layers=["conv1", "conv2"])
    for _ in range(epochs):
        optimizer.zero_grad()
        loss = cross_entropy(
            model.train()(data.x, data.edge_index)[data.train_mask], data.y[data.train_mask]
        )
        loss.backward()
        optimizer.step()
        logits = model.eval()(data.x, data.edge_index)
        if recorder:
            recorder.step(output=logits, loss=loss)
    if recorder:
        recorder.save(save_as)
    return logits.detach()
