"""A GCN on Cora that learns too little. The manual's "Find a bug in your model" finds out why.

Run it as `python planted_bug.py [EPOCHS]`, and then `gcnviz planted_bug.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.datasets import Planetoid
from torch_geometric.nn import GCNConv
from torch_geometric.transforms import NormalizeFeatures

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 200
torch.manual_seed(0)
data = Planetoid("data", "Cora", transform=NormalizeFeatures())[0]
masks = {"train": data.train_mask, "validation": data.val_mask, "test": data.test_mask}


class GCN(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = GCNConv(data.num_features, 16)
        self.conv2 = GCNConv(16, 16)
        self.conv3 = GCNConv(16, 7)

    def forward(self, x, edge_index):
        x = self.conv1(x, edge_index).relu()
        x = self.conv2(x, edge_index).relu()
        return self.conv3(dropout(x, 0.5, self.training), edge_index)


model = GCN()
groups = [{"params": layer.parameters()} for layer in (model.conv2, model.conv3)]
optimizer = torch.optim.Adam(groups, lr=0.01, weight_decay=5e-4)
recorder = gcnviz.Recorder(model, data, ["conv1", "conv2", "conv3"])  # gcnviz

for epoch in range(EPOCHS):
    model.train()
    optimizer.zero_grad()
    loss = cross_entropy(model(data.x, data.edge_index)[data.train_mask], data.y[data.train_mask])
    loss.backward()
    optimizer.step()

    model.eval()
    with torch.no_grad():
        logits = model(data.x, data.edge_index)
    is_right = logits.argmax(dim=1) == data.y
    scores = {part: is_right[mask].float().mean().item() for part, mask in masks.items()}
    print(epoch, scores)
    recorder.step(logits, loss)  # gcnviz
recorder.save("planted_bug.gcnviz")  # gcnviz
