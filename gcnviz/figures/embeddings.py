"""Scenes of a run: the prediction on the graph, and what each layer makes of the nodes."""

from functools import cached_property

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.projection import Projection, SteadyProjector, project_sparse
from gcnviz.figures.curves import headline, learning_curves
from gcnviz.figures.scene import ByClass, Drawing, Marks, Panel, Scene
from gcnviz.graphs.columns import UNLABELLED, Classes, given_features
from gcnviz.graphs.graph import Dataset, GraphSet
from gcnviz.settings import Settings
from gcnviz.training.run import Run, Snapshot

_MOST_EDGES_IN_EMBEDDING = 400
_MOST_RINGS_IN_EMBEDDING = 30
_FEWEST_TO_PIN = 1000


class RunScenes:
    """Draws a run. A point is a node, or for a set of graphs a graph."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self._data, self._settings = data, settings
        self._project = SteadyProjector()
        if isinstance(data, GraphSet):
            self.drawing = Drawing.of_points([f"graph {k}" for k in range(len(data))])
        else:
            self.drawing = Drawing.of(data)

    def training(self, run: Run, epoch: int | None) -> Scene:
        snapshot = run.snapshot_near(epoch)
        layers = self._layers(run, snapshot)
        prediction = _prediction(run, snapshot)
        if isinstance(self._data, GraphSet):
            last = layers[-1]
            first = Panel(
                "Prediction", self.drawing, prediction, "paler is less sure", last.points, last.axes
            )
        else:
            rings = Marks("labelled for training", run.problem.split.train)
            first = Panel("Prediction", self.drawing, prediction, "paler is less sure", rings=rings)
        return Scene(
            (first, *layers),
            columns=1 if len(layers) < 3 else 2 if len(layers) < 7 else 3,
            hero=True,
            charts=learning_curves(run, snapshot.epoch),
            readout=headline(run),
            epoch=snapshot.epoch,
        )

    def layers(self, run: Run, epoch: int | None) -> Scene:
        snapshot = run.snapshot_near(epoch)
        panels = self._layers(run, snapshot)
        if not isinstance(self._data, GraphSet):
            panels.insert(0, self._input(run, snapshot))
        return Scene(
            tuple(panels),
            columns=len(panels) if len(panels) <= 4 else int(np.ceil(np.sqrt(1.5 * len(panels)))),
            charts=learning_curves(run, snapshot.epoch),
            readout=headline(run),
            epoch=snapshot.epoch,
        )

    def _layers(self, run: Run, snapshot: Snapshot) -> list[Panel]:
        return [
            self._scatter(name, self._project(name, snapshot.epoch, h), h.shape[1], run, snapshot)
            for name, h in snapshot.layers.items()
        ]

    def _input(self, run: Run, snapshot: Snapshot) -> Panel:
        if self._input_projection is None:
            note = "X = I, on the graph"
            return Panel("Input", self.drawing, _truth(run, snapshot), note)
        return self._scatter("Input", *self._input_projection, run, snapshot)

    @cached_property
    def _input_projection(self) -> tuple[Projection, int] | None:
        assert not isinstance(self._data, GraphSet)
        settings = self._settings
        features = given_features(
            self._data, settings.target, normalize=settings.normalize_features
        )
        return (project_sparse(features), features.shape[1]) if features.shape[1] else None

    def _scatter(
        self, title: str, projection: Projection, width: int, run: Run, snapshot: Snapshot
    ) -> Panel:
        note, axes = f"{width:,} wide", ("unit 1", "unit 2" if width > 1 else "")
        if projection.explained is not None:
            note, axes = f"{note}, {projection.explained:.0%} of variance", ("PCA x", "PCA y")
        points = projection.points
        if len(points) > _FEWEST_TO_PIN:
            # One hub far out would otherwise squeeze all the rest into a corner.
            centre, reach = points.mean(axis=0), 4 * points.std(axis=0)
            points, note = points.clip(centre - reach, centre + reach), f"{note}; pinned at ±4σ"
        train = run.problem.split.train
        few = len(train) <= _MOST_RINGS_IN_EMBEDDING
        return Panel(
            title,
            self.drawing,
            _truth(run, snapshot),
            note,
            points,
            axes,
            Marks("labelled for training", train) if few else None,
            show_edges=len(self.drawing.edges) <= _MOST_EDGES_IN_EMBEDDING,
        )


def _prediction(run: Run, snapshot: Snapshot) -> ByClass:
    chances = softmax(snapshot.output, axis=1)
    predicted = Classes(chances.argmax(axis=1), run.problem.classes.names)
    return ByClass.of("predicted", predicted, chances.max(axis=1))


def _truth(run: Run, snapshot: Snapshot) -> ByClass:
    """Colour by the true class, unless most are unknown and the picture would be grey."""
    classes = run.problem.classes
    if np.mean(classes.codes == UNLABELLED) > 0.5:
        return _prediction(run, snapshot)
    return ByClass.of("true class", classes)
