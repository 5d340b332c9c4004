"""Charts of each layer's energy over the graph's frequencies, and of its learned filters."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.analysis.frequencies import Bands, Spread, learned_responses
from gcnviz.analysis.replica import layer_thetas
from gcnviz.analysis.smoothing import dead_layers_warning
from gcnviz.figures import palette
from gcnviz.figures.scene import Axis, Chart, Scene, Series
from gcnviz.figures.training.colouring import node_classes
from gcnviz.figures.training.run_scenes import grid_columns
from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import Model
from gcnviz.training.run import Problem, Run, Snapshot

_RESPONSES = 12


class FrequencyScenes:
    """Each layer's energy by band, against that of what is to be predicted."""

    def __init__(self, graph: Graph, problem: Problem, features: csr_array, bands: Bands) -> None:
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
        if run.settings.model is Model.CHEBYSHEV and not run.is_recorded:
            charts += [_response(snapshot, layer) for layer in range(len(snapshot.layers))]
        elif not run.is_recorded:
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


def _response(snapshot: Snapshot, layer: int) -> Chart:
    grid = np.linspace(0, 2, 81)
    responses = learned_responses(layer_thetas(snapshot, layer), grid, _RESPONSES)
    name = f"its {len(responses)} strongest"
    lines = (
        Series(name * (not k), palette.THIRD, grid, each, "thin")
        for k, each in enumerate(responses)
    )
    title = f"Filters of layer {layer + 1}"
    return Chart(title, Axis("frequency λ", (0, 2)), Axis("gain"), tuple(lines))
