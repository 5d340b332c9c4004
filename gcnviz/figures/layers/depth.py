"""What depth does: smoothing and gradients by layer and by epoch, and which frequencies last."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.analysis.layers.frequencies import BANDS, Bands, Spread
from gcnviz.analysis.layers.smoothing import Smoothness, dead_layers_warning
from gcnviz.figures import palette
from gcnviz.figures.layers.responses import fixed_filters, learned_filters
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import Axis, Chart, Heatmap, Scene, Series
from gcnviz.figures.training.colouring import node_classes
from gcnviz.figures.training.curves import charted_snapshots
from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral.propagation import renormalized
from gcnviz.training.inputs import shown_inputs
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot, filled_in

_MEASURES = {
    "Dirichlet energy": Axis("0 is all alike", scale="log"),
    "Effective rank": Axis("dimensions in use"),
    "Class separation": Axis("between classes", (0, 1), "share"),
    "Gradient norm": Axis("‖∂loss/∂Θ‖", scale="log"),
}


class DepthScenes:
    """A row of measures by layer, a row of the same by epoch, and a row on frequencies."""

    def __init__(self, inputs: NetworkInputs, run: Run, bands: Bands) -> None:
        graph, self._inputs, self._bands = inputs.graph, inputs, bands
        self._a_hat = renormalized(graph.adjacency)
        self._codes = node_classes(graph, run.problem).codes
        self._measured: WeakKeyDictionary[Snapshot, Floats] = WeakKeyDictionary()
        if run.is_recorded:
            features = shown_inputs(graph, run.settings, is_recorded=True)
        else:
            features = inputs.features
        self._input_width = features.shape[1]
        self._input = {"in": bands.spread(features)} if features.shape[1] else {}
        self._labels = bands.spread(_labels_less_their_mean(graph, run.problem))

    def __call__(self, run: Run, snapshot: Snapshot, layer: int = 0) -> Scene:
        """`layer` is the one whose filters are shown, if the model learns their shape."""
        names = tuple(shortened(name.removeprefix("Layer "), 8) for name in snapshot.layers)
        by_layer, by_epoch = self._smoothing(run, snapshot, names)
        spreads = [*self._input.values(), *map(self._bands.spread, _layers(snapshot).values())]
        names = (*self._input, *names)
        filters: tuple[Chart, ...] = ()
        if not run.is_recorded:
            filters = learned_filters(self._inputs, snapshot, layer) or fixed_filters(run.settings)

        facts = {"epoch": f"{snapshot.epoch:,}"}
        ends = self._measures(run, snapshot)[[0, -1]]
        for end, (energy, rank, *_) in zip(("first", "last"), ends, strict=True):
            for name, value in (("energy", energy), ("rank", rank)):
                facts[f"{end}_{name}"] = "–" if np.isnan(value) else rounded(value, 2)
        readout = (
            "From the first layer to the last, the Dirichlet energy goes from {first_energy} "
            "to {last_energy}, and the rank from {first_rank} to {last_rank}."
        )
        return Scene(
            (),
            columns=max(len(by_layer), 1),
            charts=(*by_layer, *by_epoch, self._mean_frequency(names, spreads), *filters),
            heatmaps=(self._energy_by_band(names, spreads),),
            readout=readout.format_map(facts) if len(snapshot.layers) > 1 else "",
            footnote=self._method(snapshot),
            warning=dead_layers_warning(_layers(snapshot)),
            epoch=snapshot.epoch,
            facts=facts,
        )

    def _smoothing(
        self, run: Run, snapshot: Snapshot, labels: tuple[str, ...]
    ) -> tuple[list[Chart], list[Chart]]:
        kept, names = charted_snapshots(run, snapshot), list(snapshot.layers)
        epochs, layers = np.array([each.epoch for each in kept]), np.arange(len(names))
        values = np.array([self._measures(run, each) for each in kept])
        by_epoch = Axis("epoch", (0, max(int(epochs[-1]), 1)), "whole")
        above: list[Chart] = []
        beneath, colours = [], palette.ramp(len(names))
        for k, (title, up) in enumerate(_MEASURES.items()):
            # A logarithmic axis has no place for the zero gradients of a dead network.
            has_place = values[..., k] > 0 if up.scale == "log" else ~np.isnan(values[..., k])
            if not has_place.any():
                continue
            now = self._measures(run, snapshot)[:, k]
            # One legend serves all the charts.
            start_name, now_name = ("", "") if above else ("at first", "now")
            lines = [
                Series(start_name, palette.MUTED, layers, values[0, :, k], "dashed"),
                Series(now_name, palette.MUTED, layers, now),
                *(Series("", colours[j], layers[[j]], now[[j]], "dots") for j in layers),
            ]
            curves = []
            for j, name in enumerate(names):
                is_named = not above and (len(names) < 4 or j in (0, len(names) - 1))
                curves.append(Series(name if is_named else "", colours[j], epochs, values[:, j, k]))
            above.append(Chart(title, _by_layer(labels), up, tuple(lines)))
            beneath.append(Chart("", by_epoch, up, tuple(curves), snapshot.epoch))
        return above, beneath if len(epochs) > 1 else []

    def _measures(self, run: Run, snapshot: Snapshot) -> Floats:
        """A row for each layer, and a column for each of `_MEASURES`."""
        if snapshot not in self._measured:
            layers = _layers(snapshot).values()
            gradients = run.metrics[snapshot.epoch].gradients or [np.nan] * len(layers)
            measures = [Smoothness.of(h, self._a_hat, self._codes) for h in layers]
            self._measured[snapshot] = np.column_stack([np.array(measures), gradients])
        return self._measured[snapshot]

    def _mean_frequency(self, names: tuple[str, ...], spreads: list[Spread | None]) -> Chart:
        places = np.arange(len(names))
        means = np.array([spread.mean if spread else np.nan for spread in spreads])
        series = [
            Series("", palette.ACCENT, places, means),
            Series("", palette.ACCENT, places, means, "dots"),
        ]
        if self._labels:
            level = np.full(len(places), self._labels.mean)
            series.append(Series("labels", palette.SECOND, places, level, "dashed"))
        return Chart("Mean frequency", _by_layer(names), Axis("λ"), tuple(series))

    def _energy_by_band(self, names: tuple[str, ...], spreads: list[Spread | None]) -> Heatmap:
        """A column for each layer, and one for the labels. The highest band is at the top."""
        if self._labels:
            names, spreads = (*names, "labels"), [*spreads, self._labels]
        shares = np.array([each.shares if each else np.zeros(BANDS) for each in spreads]).T[::-1]
        return Heatmap(
            "Energy by frequency",
            (100 * shares).round(),
            shares,
            len(names),
            ("", ""),
            [],
            [],
            "% of each layer's",
            row_names=tuple(f"λ {centre:.1f}" for centre in Bands.centres[::-1]),
            column_names=names,
        )

    def _method(self, snapshot: Snapshot) -> str:
        bands = self._bands
        said = "The bands are exact." if bands.spectrum else "The bands are Chebyshev filters."
        widest = max(self._input_width, *(h.shape[1] for h in snapshot.layers.values()))
        if widest > (most := bands.most_columns):
            said += f" Anything wider than {most} is measured on random mixtures of columns."
        if unseen := snapshot.unseen.sum():
            said += f" The {unseen:,} nodes not seen in this epoch are put at the others' mean."
        return said


def _layers(snapshot: Snapshot) -> dict[str, Floats]:
    return {name: filled_in(layer) for name, layer in snapshot.layers.items()}


def _by_layer(names: tuple[str, ...]) -> Axis:
    return Axis("layer", (-0.3, len(names) - 0.7), "whole", names)


def _labels_less_their_mean(graph: Graph, problem: Problem) -> Floats:
    """The mean is known without any graph. A node with no label is put at it."""
    if problem.targets is None:
        codes = node_classes(graph, problem).codes
        labels = pd.get_dummies(codes, dtype=float)[codes != UNLABELLED].reindex(range(len(codes)))
    else:
        labels = problem.targets
    return np.asarray((labels - labels.mean()).fillna(0))
