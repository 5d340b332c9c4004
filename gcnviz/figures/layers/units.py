"""One layer's units painted on the graph, beside its weight matrices."""

from dataclasses import replace

import numpy as np

from gcnviz.analysis.replica import layer_thetas
from gcnviz.figures.numbers import subscript
from gcnviz.figures.scene import Drawing, Heatmap, Scene, signal_panel
from gcnviz.figures.training.run_scenes import grid_columns
from gcnviz.graphs.graph import Floats
from gcnviz.training.run import Run, Snapshot

UNITS_AT_ONCE, _MOST_CELLS_A_SIDE, _MOST_MATRICES = 8, 48, 4


def units(run: Run, snapshot: Snapshot, drawing: Drawing, layer: int, first: int) -> Scene:
    name, embedding = list(snapshot.layers.items())[layer]
    panels = tuple(
        signal_panel(
            f"Unit {k + 1}", drawing, values, "0 on every node" * (not values.any()), _limit(values)
        )
        for k, values in list(enumerate(embedding.T))[first : first + UNITS_AT_ONCE]
    )
    matrices = _weights(run, snapshot, layer)
    axes = ("column", "row") if run.is_recorded else ("output unit", "input unit")
    shown = list(matrices.items())[:_MOST_MATRICES]
    return Scene(
        panels,
        columns=grid_columns(len(panels)),
        heatmaps=tuple(_heatmap(title, weights, axes) for title, weights in shown),
        charts_at="beside, narrow",
        readout=f"{name}: units {first + 1} to {first + len(panels)} of {embedding.shape[1]:,}"
        + f"; {len(shown)} of its {len(matrices)} matrices" * (len(shown) < len(matrices)),
        epoch=snapshot.epoch,
    )


def _limit(values: Floats) -> float:
    """Among many nodes, a few hubs would grey all the rest."""
    return float(np.quantile(np.abs(values), 0.98 if len(values) > 1000 else 1))


def _heatmap(title: str, weights: Floats, axes: tuple[str, str]) -> Heatmap:
    """A large matrix is cut to its strongest rows and its first columns, and says so."""
    rows = np.sort(np.argsort(-np.abs(weights).sum(axis=1), kind="stable")[:_MOST_CELLS_A_SIDE])
    across, down = axes
    if weights.shape[1] > _MOST_CELLS_A_SIDE:
        across += f", first {_MOST_CELLS_A_SIDE}"
    if len(rows) < len(weights):
        down = f"{len(rows)} strongest"
    heatmap = Heatmap.of(title, weights[rows, :_MOST_CELLS_A_SIDE], (across, down))
    size = "{:,} × {:,}".format(*weights.shape)
    return replace(heatmap, note=f"{size}; {heatmap.note}", is_signed=True)


def _weights(run: Run, snapshot: Snapshot, layer: int) -> dict[str, Floats]:
    names, stored = list(snapshot.layers), snapshot.weights.items()
    if run.is_recorded:
        start = f"{names[layer]}/"
        return {key.removeprefix(start): each for key, each in stored if key.startswith(start)}
    thetas = layer_thetas(snapshot, layer)
    found = {"Θ" + subscript(k) * (len(thetas) > 1): theta for k, theta in enumerate(thetas)}
    heads = [each for key, each in stored if key.startswith("head.") and each.ndim == 2]
    for k, weights in enumerate(heads if layer == len(names) - 1 else []):
        found["Head W" + subscript(k) * (len(heads) > 1)] = weights
    return found
