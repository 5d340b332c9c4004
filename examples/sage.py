"""GraphSAGE on Cora, on sampled subgraphs. The nodes with no part in the split are never seen.

Run it as `python sage.py [EPOCHS]`, and then `gcnviz sage.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy
from torch_geometric.datasets import Planetoid
from torch_geometric.nn import GraphSAGE
from torch_geometric.utils import dropout_edge, k_hop_subgraph

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 50
torch.manual_seed(0)
data = Planetoid("data", "Cora")[0]
masks = {"train": data.train_mask, "validation": data.val_mask, "test": data.test_mask}


def sampled(mask, batch_size):
    """Batches like NeighborLoader's, which needs pyg-lib: the seeds first, and then neighbours."""
    nodes = mask.nonzero()[:, 0]
    for seeds in nodes[torch.randperm(len(nodes))].split(batch_size):
        edges, _ = dropout_edge(data.edge_index, 0.2)
        reached, *_ = k_hop_subgraph(seeds, 2, edges, num_nodes=data.num_nodes)
        n_id = torch.cat([seeds, reached[~torch.isin(reached, seeds)]])
        yield data.subgraph(n_id).update({"n_id": n_id, "batch_size": len(seeds)})


model = GraphSAGE(data.num_features, 32, num_layers=2, out_channels=7, dropout=0.5)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
recorder = gcnviz.Recorder(model, data, ["convs.0", "convs.1"])  # gcnviz


@torch.no_grad()
def accuracy(mask):
    model.eval()
    right = 0
    for batch in sampled(mask, 500):
        logits = model(batch.x, batch.edge_index)[: batch.batch_size]
        recorder.add(batch, logits)  # gcnviz
        right += (logits.argmax(dim=1) == batch.y[: batch.batch_size]).sum().item()
    return right / mask.sum().item()


for epoch in range(EPOCHS):
    model.train()
    for batch in sampled(data.train_mask, 70):
        optimizer.zero_grad()
        logits = model(batch.x, batch.edge_index)[: batch.batch_size]
        cross_entropy(logits, batch.y[: batch.batch_size]).backward()
        optimizer.step()
    scores = {part: accuracy(mask) for part, mask in masks.items()}
    print(epoch, scores)
    recorder.step()  # gcnviz
recorder.save("sage.gcnviz")  # gcnviz
