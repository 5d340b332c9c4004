"""DiffPool on MUTAG, in dense batches, with its assignment of nodes to four clusters.

Run it as `python diffpool.py [EPOCHS]`, and then `gcnviz diffpool.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DenseDataLoader
from torch_geometric.nn import DenseGraphConv, dense_diff_pool
from torch_geometric.transforms import ToDense

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 60
torch.manual_seed(0)


def padded(graph):
    graph.edge_attr = None
    return ToDense(28)(graph)


dataset = TUDataset("data", "MUTAG", transform=padded).shuffle()
split = {"train": list(range(150)), "test": list(range(150, len(dataset)))}
loaders = {part: DenseDataLoader(dataset[rows], 32, shuffle=True) for part, rows in split.items()}


class DiffPool(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = DenseGraphConv(dataset.num_features, 32)
        self.assign = DenseGraphConv(dataset.num_features, 4)
        self.coarse = DenseGraphConv(32, 32)
        self.head = torch.nn.Linear(32, dataset.num_classes)

    def forward(self, batch):
        given = batch.x, batch.adj, batch.mask
        x, assignment = self.embed(*given).relu(), self.assign(*given)
        x, adjacency, link_loss, entropy = dense_diff_pool(x, batch.adj, assignment, batch.mask)
        logits = self.head(self.coarse(x, adjacency).relu().mean(dim=1))
        return logits, assignment, link_loss + 0.1 * entropy


model = DiffPool()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
recorder = gcnviz.Recorder(model, dataset, ["embed", "head"], split=split)  # gcnviz


@torch.no_grad()
def accuracy(loader):
    model.eval()
    right = 0
    for batch in loader:
        logits, assignment, _ = model(batch)
        recorder.add(batch, logits, assignment)  # gcnviz
        right += (logits.argmax(dim=1) == batch.y.view(-1)).sum().item()
    return right / len(loader.dataset)


for epoch in range(EPOCHS):
    model.train()
    for batch in loaders["train"]:
        optimizer.zero_grad()
        logits, _, pooling_loss = model(batch)
        (cross_entropy(logits, batch.y.view(-1)) + pooling_loss).backward()
        optimizer.step()
    scores = {part: accuracy(loader) for part, loader in loaders.items()}
    print(epoch, scores)
    recorder.step()  # gcnviz
recorder.save("diffpool.gcnviz")  # gcnviz
