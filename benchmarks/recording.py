"""What the Recorder adds to an epoch of PyTorch Geometric's usual examples, and what it holds."""

import psutil
import torch
from threadpoolctl import threadpool_limits
from torch import nn
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import MLP, GCNConv, GINConv, global_add_pool

import gcnviz
from benchmarks.geometric import arcs
from benchmarks.measuring import megabytes, spread, timed
from gcnviz.graphs.columns import classes_of
from gcnviz.sources.recipes import natural_settings
from gcnviz.training.inputs import model_input
from gcnviz.training.run import SNAPSHOT_BUDGET

ROUNDS, EPOCHS_A_ROUND, LONG_RUN = 15, 20, 10_000


class GCN(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = GCNConv(1433, 16), GCNConv(16, 7)

    def forward(self, data):
        x = self.conv1(dropout(data.x, 0.5, self.training), data.edge_index).relu()
        return self.conv2(dropout(x, 0.5, self.training), data.edge_index)


class GIN(nn.Module):
    def __init__(self):
        super().__init__()
        self.convs = nn.ModuleList(GINConv(MLP([k, 32, 32])) for k in (7, 32, 32, 32, 32))
        self.head = MLP([32, 32, 2], norm=None, dropout=0.5)

    def forward(self, batch):
        x = batch.x
        for conv in self.convs:
            x = conv(x, batch.edge_index).relu()
        return self.head(global_add_pool(x, batch.batch))


def as_data(graph, settings, y):
    x = torch.tensor(model_input(graph, settings).toarray())
    return Data(x, arcs(graph.adjacency), y=torch.tensor(y))


def on_cora(is_recorded):
    """Return one epoch, with its evaluation, and any Recorder."""
    graph, model = gcnviz.load("cora"), GCN()
    data = as_data(graph, natural_settings(graph), classes_of(graph.nodes, graph.target).codes)
    split = {"train": range(140), "validation": range(140, 640), "test": range(1708, 2708)}
    optimizer = torch.optim.Adam(model.parameters(), 0.01, weight_decay=5e-4)
    recorder = is_recorded and gcnviz.Recorder(model, data, ["conv1", "conv2"], split=split)

    def epoch(trains=True):
        loss = None
        if trains:
            optimizer.zero_grad()
            loss = cross_entropy(model.train()(data)[:140], data.y[:140])
            loss.backward()
            optimizer.step()
        with torch.no_grad():
            logits = model.eval()(data)
        if recorder:
            recorder.step(logits, loss)

    return epoch, recorder


def on_mutag(is_recorded):
    graphs, model = gcnviz.load("mutag"), GIN()
    settings, labels = natural_settings(graphs), classes_of(graphs.table, graphs.target).codes
    whole = as_data(graphs.union, settings, labels)
    del whole.y
    members = [
        whole.subgraph(torch.tensor(graphs.nodes_of(k))).update({"y": torch.tensor([y])})
        for k, y in enumerate(labels.tolist())
    ]
    loaders = [DataLoader(part, 128, shuffle=True) for part in (members[:169], members[169:])]
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    layers = [*(f"convs.{k}" for k in range(5)), "head"]
    split = {"train": range(169), "test": range(169, 188)}
    recorder = is_recorded and gcnviz.Recorder(model, members, layers, split=split)

    def epoch(trains=True):
        for batch in loaders[0] if trains else ():
            optimizer.zero_grad()
            cross_entropy(model.train()(batch), batch.y).backward()
            optimizer.step()
        for loader in loaders:
            for batch in loader:
                with torch.no_grad():
                    logits = model.eval()(batch)
                if recorder:
                    recorder.add(batch, logits)
        if recorder:
            recorder.step()

    return epoch, recorder


def overhead(name, build):
    seconds = {False: [], True: []}
    epochs = {is_recorded: build(is_recorded)[0] for is_recorded in seconds}
    for _ in range(ROUNDS + 1):
        for is_recorded, epoch in epochs.items():
            _, taken = timed(lambda epoch=epoch: [epoch() for _ in range(EPOCHS_A_ROUND)])
            seconds[is_recorded].append(taken / EPOCHS_A_ROUND)
    plain, recorded = seconds[False][1:], seconds[True][1:]
    added = [100 * (ours / theirs - 1) for ours, theirs in zip(recorded, plain, strict=True)]
    print(f"  {name}: an epoch takes {spread([1000 * k for k in plain], ' ms')}", end="")
    print(f", and recording adds {spread(added, '%')}")


def memory(name, build):
    """The model is only evaluated, as training it changes nothing that is kept."""
    (epoch, recorder), process = build(True), psutil.Process()
    epoch()
    history, before, most = recorder.recording.run, megabytes(process), 0
    for _ in range(LONG_RUN):
        epoch(trains=False)
        most = max(most, len(history.snapshots) * history.snapshots[-1].size)
    growth, budget = megabytes(process) - before, SNAPSHOT_BUDGET / 1e6
    print(
        f"  {name}, {LONG_RUN:,} epochs: snapshots took {most / 1e6:.0f} of {budget:.0f} MB", end=""
    )
    print(f" at most, and the process has grown by {growth:.0f} MB")


def run():
    print(f"\nRecording, in {ROUNDS} rounds that take turns, on one thread")
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for measure in (overhead, memory):
            measure("GCN on Cora", on_cora)
            measure("GIN on MUTAG", on_mutag)
