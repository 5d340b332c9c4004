"""A graph attention network on Cora. Its attention is kept without being asked for.

Run it as `python gat.py [EPOCHS]`, and then `gcnviz gat.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy, dropout, elu
from torch_geometric.datasets import Planetoid
from torch_geometric.nn import GATConv
from torch_geometric.transforms import NormalizeFeatures

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 200
torch.manual_seed(0)
data = Planetoid("data", "Cora", transform=NormalizeFeatures())[0]
masks = {"train": data.train_mask, "validation": data.val_mask, "test": data.test_mask}


class GAT(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = GATConv(data.num_features, 8, heads=8, dropout=0.6)
        self.conv2 = GATConv(64, 7, dropout=0.6)

    def forward(self, x, edge_index):
        x = elu(self.conv1(x, edge_index))
        return self.conv2(dropout(x, 0.6, self.training), edge_index)


model = GAT()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
recorder = gcnviz.Recorder(model, data, ["conv1", "conv2"])  # gcnviz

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
recorder.save("gat.gcnviz")  # gcnviz
