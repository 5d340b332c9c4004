"""Two levels of top-k pooling on MUTAG. The nodes that they keep are recorded unasked.

Run it as `python top_k.py [EPOCHS]`, and then `gcnviz top_k.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GraphConv, TopKPooling, global_add_pool

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 60
torch.manual_seed(0)
dataset = TUDataset("data", "MUTAG").shuffle()
split = {"train": list(range(150)), "test": list(range(150, len(dataset)))}
loaders = {part: DataLoader(dataset[rows], 32, shuffle=True) for part, rows in split.items()}


class TopK(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.pool1 = GraphConv(dataset.num_features, 32), TopKPooling(32, 0.7)
        self.conv2, self.pool2 = GraphConv(32, 32), TopKPooling(32, 0.7)
        self.head = torch.nn.Linear(32, dataset.num_classes)

    def forward(self, batch):
        x, edges, graphs = batch.x, batch.edge_index, batch.batch
        x, edges, _, graphs, _, _ = self.pool1(self.conv1(x, edges).relu(), edges, batch=graphs)
        x, edges, _, graphs, _, _ = self.pool2(self.conv2(x, edges).relu(), edges, batch=graphs)
        return self.head(global_add_pool(x, graphs))


model = TopK()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
recorder = gcnviz.Recorder(model, dataset, ["conv1", "conv2", "head"], split=split)  # gcnviz


@torch.no_grad()
def accuracy(loader):
    model.eval()
    right = 0
    for batch in loader:
        logits = model(batch)
        recorder.add(batch, logits)  # gcnviz
        right += (logits.argmax(dim=1) == batch.y.view(-1)).sum().item()
    return right / len(loader.dataset)


for epoch in range(EPOCHS):
    model.train()
    for batch in loaders["train"]:
        optimizer.zero_grad()
        cross_entropy(model(batch), batch.y).backward()
        optimizer.step()
    scores = {part: accuracy(loader) for part, loader in loaders.items()}
    print(epoch, scores)
    recorder.step()  # gcnviz
recorder.save("top_k.gcnviz")  # gcnviz
