"""A GIN on MUTAG, in shuffled mini-batches, with a metric of its own.

Run it as `python gin.py [EPOCHS]`, and then `gcnviz gin.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DataLoader
from torch_geometric.nn import MLP, GINConv, global_add_pool

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 100
torch.manual_seed(0)
dataset = TUDataset("data", "MUTAG").shuffle()
split = {"train": range(150), "test": range(150, len(dataset))}
loaders = {part: DataLoader(dataset[list(rows)], 64, shuffle=True) for part, rows in split.items()}


class GIN(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = GINConv(MLP([dataset.num_features, 32, 32]))
        self.conv2 = GINConv(MLP([32, 32, 32]))
        self.head = MLP([32, 32, dataset.num_classes], norm=None, dropout=0.5)

    def forward(self, batch):
        x = self.conv1(batch.x, batch.edge_index).relu()
        x = self.conv2(x, batch.edge_index).relu()
        return self.head(global_add_pool(x, batch.batch))


model = GIN()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.97)
recorder = gcnviz.Recorder(model, dataset, ["conv1", "conv2", "head"], split=split)  # gcnviz


@torch.no_grad()
def accuracy(loader):
    model.eval()
    right = 0
    for batch in loader:
        logits = model(batch)
        recorder.add(batch, logits)  # gcnviz
        right += (logits.argmax(dim=1) == batch.y).sum().item()
    return right / len(loader.dataset)


for epoch in range(EPOCHS):
    model.train()
    for batch in loaders["train"]:
        optimizer.zero_grad()
        cross_entropy(model(batch), batch.y).backward()
        optimizer.step()
    schedule.step()
    scores = {part: accuracy(loader) for part, loader in loaders.items()}
    print(epoch, scores)
    recorder.step(metrics={"learning rate": schedule.get_last_lr()[0]})  # gcnviz
recorder.save("gin.gcnviz")  # gcnviz
