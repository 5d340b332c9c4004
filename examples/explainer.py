"""A GCN on Cora, and GNNExplainer's masks for one of its answers.

Run it as `python explainer.py [EPOCHS]`, and then `gcnviz explainer.gcnviz`.
Without the lines that are marked "# gcnviz", it is an ordinary script.
"""

import sys

import torch
from torch.nn.functional import cross_entropy
from torch_geometric.datasets import Planetoid
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.nn import GCN
from torch_geometric.transforms import NormalizeFeatures

import gcnviz  # gcnviz

EPOCHS = int(sys.argv[1]) if sys.argv[1:] else 200
torch.manual_seed(0)
data = Planetoid("data", "Cora", transform=NormalizeFeatures())[0]
masks = {"train": data.train_mask, "validation": data.val_mask, "test": data.test_mask}

model = GCN(data.num_features, 16, num_layers=2, out_channels=7, dropout=0.5)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
recorder = gcnviz.Recorder(model, data, ["convs.0", "convs.1"])  # gcnviz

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

explainer = Explainer(
    model,
    GNNExplainer(epochs=EPOCHS),
    explanation_type="model",
    node_mask_type="object",
    edge_mask_type="object",
    model_config={"mode": "multiclass_classification", "task_level": "node", "return_type": "raw"},
)
why = explainer(data.x, data.edge_index, index=10)
recorder.step(values={"node mask": why.node_mask, "edge mask": why.edge_mask})  # gcnviz
recorder.save("explainer.gcnviz")  # gcnviz
