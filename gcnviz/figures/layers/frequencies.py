"""Charts of each layer's energy over the graph's frequencies, and of its learned filters."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.analysis.explanations import NetworkInputs, network_at
from gcnviz.analysis.frequencies import Bands, Spread
from gcnviz.analysis.smoothing import dead_layers_warning
from gcnviz.figures import palette
from gcnviz.figures.scene import Axis, Chart, Scene, Series
from gcnviz.figures.training.colouring import node_classes
from gcnviz.figures.training.run_scenes import grid_columns
from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.training.inputs import shown_inputs
from gcnviz.training.run import Problem, Run, Snapshot

_RESPONSES = 12


class FrequencyScenes:
    """Each layer's energy by band, against that of what is to be predicted."""

    def __init__(self, inputs: NetworkInputs, run: Run, bands: Bands) -> None:
        graph, problem, self._network_inputs = inputs.graph, run.problem, inputs
        if run.is_recorded:
            features = shown_inputs(graph, run.settings, is_recorded=True)
        else:
            features = inputs.features
        self._bands, self._widest = bands, features.shape[1]
        self._input = {"Input": bands.spread(features)} if features.shape[1] else {}
        self._labels = bands.spread(_labels_less_their_mean(graph, problem))

    def __call__(self, run: Run, snapshot: Snapshot) -> Scene:
        bands = self._bands
        spreads = self._input | {name: bands.spread(h) for name, h in snapshot.layers.items()}
        charts = [self._chart(name, spread) for name, spread in spreads.items()]
        said = "Exact, from every eigenvector." if bands.spectrum else "By Chebyshev band filters."
        most = bands.most_columns
        if max(self._widest, *(h.shape[1] for h in snapshot.layers.values())) > most:
            said += f" Anything wider than {most} is measured on random mixtures of columns."
        if not run.is_recorded:
            filters = _learned_filters(self._network_inputs, snapshot)
            charts += filters
            if not filters:
                said += " The chebyshev model also shows the filters that it learns."
        return Scene(
            (),
            grid_columns(len(charts)),
            charts=tuple(charts),
            footnote=said,
            warning=dead_layers_warning(snapshot.layers),
            epoch=snapshot.epoch,
        )

    def _chart(self, title: str, spread: Spread | None) -> Chart:
        centres, series = self._bands.centres, []
        if spread is None:
            title += ": all zero"
        else:
            name = f"mean λ {spread.mean:.2f}"
            series.append(Series(name, palette.ACCENT, centres, spread.shares, "bars"))
        if spread and self._labels:
            series.append(
                Series("labels", palette.SECOND, centres, self._labels.shares, "diamonds")
            )
        up = Axis("share of energy", (0, 1), "share")
        return Chart(title, Axis("frequency λ", (0, 2)), up, tuple(series))


def _labels_less_their_mean(graph: Graph, problem: Problem) -> Floats:
    """The mean is known without any graph. A node with no label is put at it."""
    if problem.targets is None:
        codes = node_classes(graph, problem)
        labels = pd.get_dummies(codes, dtype=float)[codes != UNLABELLED].reindex(range(len(codes)))
    else:
        labels = problem.targets
    return np.asarray((labels - labels.mean()).fillna(0))


def _learned_filters(inputs: NetworkInputs, snapshot: Snapshot) -> list[Chart]:
    """A chart for each layer that learns the shape of its filters."""
    grid, charts = np.linspace(0, 2, 81), []
    for number, layer in enumerate(network_at(inputs, snapshot).stack.layers, start=1):
        responses = layer.convolution.frequency_responses(grid, _RESPONSES)
        if responses is None:
            continue
        lines = [Series("", palette.THIRD, grid, each, "thin") for each in responses]
        lines[0] = replace(lines[0], name=f"its {len(responses)} strongest")
        axes = Axis("frequency λ", (0, 2)), Axis("gain")
        charts.append(Chart(f"Filters of layer {number}", *axes, tuple(lines)))
    return charts
