"""Which of a table's columns have swayed a node's answer."""

import numpy as np

from gcnviz.analysis.layers.explanations import NetworkInputs, influence_by_feature
from gcnviz.figures.numbers import fixed, shortened
from gcnviz.figures.scene import Table
from gcnviz.graphs.columns import written
from gcnviz.training.snapshot import Snapshot

_STRONGEST = 5


def by_column(inputs: NetworkInputs, snapshot: Snapshot, node: int, unit: float) -> Table | None:
    """Its two columns of effects add up to the same total as the nodes' do."""
    if not inputs.columns:
        return None
    effects = unit * influence_by_feature(inputs, snapshot, node).astype(float)
    sums = {name: effects[:, list(places)].sum(axis=1) for name, places in inputs.columns.items()}
    listed = sorted(sums, key=lambda name: -np.abs(sums[name]).sum())[:_STRONGEST]
    rows = []
    for name in listed:
        value = written(inputs.graph.nodes[name].iloc[[node]]).iloc[0] or "blank"
        rows.append((shortened(name, 16), shortened(value, 10), *map(fixed, sums[name])))
    total = effects.sum(axis=1)
    if sum(len(inputs.columns[name]) for name in listed) < effects.shape[1]:
        rows.append(("the rest", "", *map(fixed, total - sum(sums[name] for name in listed))))
    rows.append(("total", "", *map(fixed, total)))
    nodes = (*[inputs.graph.names[node]] * len(listed), *[None] * (len(rows) - len(listed)))
    return Table(("Column", "Its value", "Own effect", "Others'"), tuple(rows), nodes)
