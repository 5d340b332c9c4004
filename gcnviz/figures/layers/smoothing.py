"""Charts of over-smoothing and of gradients, by layer and by epoch."""

import numpy as np

from gcnviz.analysis.smoothing import Smoothness, dead_layers_warning
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import Axis, Chart, Scene, Series
from gcnviz.figures.training.colouring import node_classes
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral.propagation import renormalized
from gcnviz.training.run import Problem, Run, Snapshot

_MOST_EPOCHS = 40
_MEASURES = {
    "Dirichlet energy": Axis("0 is all alike", scale="log"),
    "Effective rank": Axis("dimensions in use"),
    "Class separation": Axis("variance between classes", (0, 1), "share"),
    "Gradient norm": Axis("‖∂loss/∂Θ‖", scale="log"),
}


class SmoothingScenes:
    """Each measure by layer, and beneath that by epoch. An epoch is measured once."""

    def __init__(self, graph: Graph, problem: Problem) -> None:
        self._a_hat, self._codes = renormalized(graph.adjacency), node_classes(graph, problem)
        self._measured: dict[int, Floats] = {}

    def __call__(self, run: Run, snapshot: Snapshot) -> Scene:
        kept, names = run.snapshots, list(snapshot.layers)
        # A power of two, so that a growing run keeps asking for the same epochs.
        stride = max(2 ** (run.epoch // _MOST_EPOCHS).bit_length(), 1)
        chosen = {each.epoch: each for each in kept if each.epoch % stride == 0}
        chosen |= {snapshot.epoch: snapshot, kept[-1].epoch: kept[-1]}
        self._measured = {
            epoch: self._measured[epoch] if epoch in self._measured else self._of(run, each)
            for epoch, each in chosen.items()
        }
        epochs, layers = np.array(sorted(chosen)), np.arange(len(names))
        values = np.array([self._measured[epoch] for epoch in epochs])
        labels = tuple(shortened(name.removeprefix("Layer "), 8) for name in names)
        by_layer = Axis("layer", (-0.3, len(names) - 0.7), "whole", labels)
        by_epoch = Axis("epoch", (0, max(int(epochs[-1]), 1)), "whole")
        above, beneath, colours = [], [], palette.ramp(len(names))
        for k, (title, up) in enumerate(_MEASURES.items()):
            # A logarithmic axis has no place for the zero gradients of a dead network.
            if np.isnan(values[..., k]).all() or (
                up.scale == "log" and not (values[..., k] > 0).any()
            ):
                continue
            now = values[epochs == snapshot.epoch][0, :, k]
            # One legend serves all the charts.
            start_name, now_name = ("at first", "now") if k == 0 else ("", "")
            lines = [
                Series(start_name, palette.MUTED, layers, values[0, :, k], "dashed"),
                Series(now_name, palette.MUTED, layers, now),
                *(Series("", colours[j], layers[[j]], now[[j]], "dots") for j in layers),
            ]
            above.append(Chart(title, by_layer, up, tuple(lines)))
            curves = (
                Series(
                    name if len(names) < 4 or j in (0, len(names) - 1) else "",
                    colours[j],
                    epochs,
                    values[:, j, k],
                )
                for j, name in enumerate(names)
            )
            beneath.append(Chart("", by_epoch, up, tuple(curves), snapshot.epoch))
        charts = (*above, *beneath) if len(epochs) > 1 else tuple(above)
        facts = {"epoch": f"{snapshot.epoch:,}"}
        for end, (energy, rank, *_) in zip(
            ("first", "last"), self._measured[snapshot.epoch][[0, -1]], strict=True
        ):
            for name, value in (("energy", energy), ("rank", rank)):
                facts[f"{end}_{name}"] = "–" if np.isnan(value) else rounded(value, 2)
        return Scene(
            (),
            columns=max(len(above), 1),
            charts=charts,
            warning=dead_layers_warning(snapshot.layers),
            epoch=snapshot.epoch,
            facts=facts,
        )

    def _of(self, run: Run, snapshot: Snapshot) -> Floats:
        layers = snapshot.layers.values()
        gradients = run.metrics[snapshot.epoch].gradients or [np.nan] * len(layers)
        measures = [Smoothness.of(h, self._a_hat, self._codes) for h in layers]
        return np.column_stack([np.array(measures), gradients])
