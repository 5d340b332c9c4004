"""A graph auto-encoder on Cora, which scores pairs of nodes.

Run it as `python auto_encoder.py [EPOCHS]`, and then `gcnviz auto_encoder.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from sklearn.metrics import average_precision_score, roc_auc_score
from torch_geometric import seed_everything
from torch_geometric.datasets import Planetoid
from torch_geometric.nn import GAE, GCN
from torch_geometric.transforms import RandomLinkSplit

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 100
seed_everything(0)
hold_out = RandomLinkSplit(num_val=0, num_test=0.1, is_undirected=True)
data, _, held_out = hold_out(Planetoid("data", "Cora")[0])
pairs, labels = held_out.edge_label_index, held_out.edge_label

model = GAE(GCN(data.num_features, 32, num_layers=2, out_channels=16))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
recorder = gcnviz.Recorder(model, data, ["encoder.convs.0", "encoder.convs.1"])  # gcnviz

for epoch in range(EPOCHS):
    model.train()
    optimizer.zero_grad()
    loss = model.recon_loss(model.encode(data.x, data.edge_index), data.edge_index)
    loss.backward()
    optimizer.step()

    model.eval()
    with torch.no_grad():
        chances = model.decode(model.encode(data.x, data.edge_index), pairs)
    scores = {"labelled": roc_auc_score(labels, chances)}
    precision = average_precision_score(labels, chances)
    print(epoch, scores, precision)
    recorder.step(chances, loss, {"AP": precision}, pairs=pairs, labels=labels)  # gcnviz
recorder.save("auto_encoder.gcnviz")  # gcnviz
