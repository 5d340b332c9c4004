"""One layer's units painted on the graph, beside its weight matrices."""

from dataclasses import replace

import numpy as np

from gcnviz.analysis.layers.explanations import network_at
from gcnviz.figures.numbers import shortened
from gcnviz.figures.scene import Heatmap, Scene, signal_panel
from gcnviz.figures.training.outcomes import NOT_SEEN
from gcnviz.figures.training.run_scenes import RunScenes, grid_columns
from gcnviz.figures.training.unit_names import unit_names
from gcnviz.graphs.graph import Floats
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot

UNITS_AT_ONCE, _MOST_CELLS_A_SIDE, _MOST_MATRICES = 8, 48, 4
_MOST_NAMED_ROWS, _HEAD = 14, "Head"


def units(run: Run, snapshot: Snapshot, scenes: RunScenes, layer: int, first: int) -> Scene:
    name, embedding = list(snapshot.layers.items())[layer]
    panels, names = [], unit_names(run, snapshot, layer)
    for k, values in list(enumerate(embedding.T))[first : first + UNITS_AT_ONCE]:
        note = "" if np.nan_to_num(values).any() else "0 on every node"
        limit = _limit(values)
        panels.append(signal_panel(names[k], scenes.drawing, values, note, limit, NOT_SEEN))
    rows: tuple[str, ...] = ()
    if run.is_recorded:
        matrices, axes = _recorded_weights(snapshot, name), ("column", "row")
    else:
        matrices, axes = _own_weights(scenes, snapshot, layer), ("output unit", "input unit")
        rows = scenes.input_names if layer == 0 and scenes.inputs.columns else ()
    shown = list(matrices.items())[:_MOST_MATRICES]
    readout = f"{name}: units {first + 1} to {first + len(panels)} of {embedding.shape[1]:,}"
    if len(shown) < len(matrices):
        readout += f"; {len(shown)} of its {len(matrices)} matrices"
    return Scene(
        tuple(panels),
        columns=grid_columns(len(panels)),
        heatmaps=tuple(
            _heatmap(title, weights, axes, () if title.startswith(_HEAD) else rows)
            for title, weights in shown
        ),
        charts_at="beside, narrow",
        readout=readout,
        epoch=snapshot.epoch,
        facts={
            "epoch": f"{snapshot.epoch:,}",
            "layer": str(layer + 1),
            "units": f"{embedding.shape[1]:,}",
            "dead_units": f"{(~np.nan_to_num(embedding).any(axis=0)).sum():,}",
        },
    )


def _limit(values: Floats) -> float:
    """Among many nodes, a few hubs would grey all the rest."""
    return float(np.nanquantile(np.abs(values), 0.98 if len(values) > 1000 else 1))


def _heatmap(title: str, weights: Floats, axes: tuple[str, str], names: tuple[str, ...]) -> Heatmap:
    """A large matrix is cut to its strongest rows and its first columns, and says so."""
    names = names if len(names) == len(weights) else ()
    most = _MOST_NAMED_ROWS if names else _MOST_CELLS_A_SIDE
    rows = np.sort(np.argsort(-np.abs(weights).sum(axis=1), kind="stable")[:most])
    across, down = axes
    if weights.shape[1] > _MOST_CELLS_A_SIDE:
        across += f", first {_MOST_CELLS_A_SIDE}"
    if len(rows) < len(weights):
        down = f"{len(rows)} strongest"
    heatmap = Heatmap.of(title, weights[rows, :_MOST_CELLS_A_SIDE], (across, down))
    size = "{:,} × {:,}".format(*weights.shape)
    if names and len(rows) < len(weights):
        size += f", {down}"
    if names:
        row_names = tuple(shortened(names[row], 18) for row in rows)
        heatmap = replace(heatmap, axes=(across, ""), row_names=row_names)
    return replace(heatmap, note=f"{size}; {heatmap.note}", is_signed=True)


def _recorded_weights(snapshot: Snapshot, layer: str) -> dict[str, Floats]:
    """A recording keeps each matrix under "layer/name"."""
    start, stored = f"{layer}/", snapshot.weights.items()
    return {key.removeprefix(start): each for key, each in stored if key.startswith(start)}


def _own_weights(scenes: RunScenes, snapshot: Snapshot, layer: int) -> dict[str, Floats]:
    """The last layer is shown with the head that reads it."""
    network = network_at(scenes.inputs, snapshot)
    found = network.stack.layers[layer].convolution.named_weights()
    if network.head is not None and layer == len(snapshot.layers) - 1:
        found |= {
            f"{_HEAD} {symbol}": each for symbol, each in network.head.named_weights().items()
        }
    return {symbol: weights.numpy() for symbol, weights in found.items() if weights.dim() == 2}
