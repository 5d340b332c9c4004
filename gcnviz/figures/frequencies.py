"""Charts of each layer's energy over the graph's frequencies, and of its learned filters."""

import numpy as np
from scipy.sparse import csr_array

from gcnviz.analysis.frequencies import Bands, learned_responses
from gcnviz.analysis.replica import layer_thetas
from gcnviz.figures import palette
from gcnviz.figures.colouring import node_classes
from gcnviz.figures.embeddings import grid_columns
from gcnviz.figures.scene import Axis, Chart, Scene, Series
from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Graph
from gcnviz.settings import Model
from gcnviz.training.run import Problem, Run, Snapshot

_RESPONSES = 12


class FrequencyScenes:
    """Each layer's energy by band, against that of what is to be predicted."""

    def __init__(self, graph: Graph, problem: Problem, features: csr_array, bands: Bands) -> None:
        self._bands, self._labels = bands, None
        self._input = {"Input": bands.shares(features)} if features.shape[1] else {}
        self._widest = features.shape[1]
        codes = node_classes(graph, problem)
        if problem.targets is not None:
            self._labels = bands.shares(problem.targets.fillna(problem.targets.mean()).to_numpy())
        elif len(known := np.flatnonzero(codes != UNLABELLED)):
            shape = (len(codes), codes.max() + 1)
            self._labels = bands.shares(
                csr_array((np.ones(len(known)), (known, codes[known])), shape)
            )

    def __call__(self, run: Run, snapshot: Snapshot) -> Scene:
        bands, across = self._bands, Axis("frequency λ", (0, 2))
        shares = self._input | {name: bands.shares(h) for name, h in snapshot.layers.items()}
        labels = [] if self._labels is None else [self._labels]
        charts = [
            Chart(
                name,
                across,
                Axis("share of energy", (0, 1), "share"),
                (
                    Series(
                        f"mean λ {values @ bands.centres:.2f}",
                        palette.ACCENT,
                        bands.centres,
                        values,
                        "bars",
                    ),
                    *(
                        Series("labels", palette.SECOND, bands.centres, each, "diamonds")
                        for each in labels
                    ),
                ),
            )
            for name, values in shares.items()
        ]
        said = "Exact, from every eigenvector." if bands.spectrum else "By Chebyshev band filters."
        most = bands.most_columns
        if max(self._widest, *(h.shape[1] for h in snapshot.layers.values())) > most:
            said += f" Anything wider than {most} is measured on random mixtures of columns."
        if run.settings.model is Model.CHEBYSHEV and not run.is_recorded:
            charts += [_response(snapshot, layer) for layer in range(len(snapshot.layers))]
        elif not run.is_recorded:
            said += " The chebyshev model also shows the filters that it learns."
        return Scene(
            (), grid_columns(len(charts)), charts=tuple(charts), footnote=said, epoch=snapshot.epoch
        )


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
