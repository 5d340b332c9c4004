"""Scenes of a run: its prediction, and what each layer makes of the nodes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gcnviz.analysis.projection import Projection, SteadyProjector, project_sparse
from gcnviz.figures import edge_outcomes, outcomes
from gcnviz.figures.curves import headline, learning_curves
from gcnviz.figures.outcomes import Outcome
from gcnviz.figures.scene import ByClass, Drawing, Panel, Scene
from gcnviz.graphs.columns import classes_of, given_features
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.settings import Settings, Task
from gcnviz.training.link_split import split_links
from gcnviz.training.run import Run, Snapshot

_MOST_RINGS = 30


class RunScenes:
    """Draws the first of some runs; a second is an MLP to chart beside it.

    A point is a node, or for a set of graphs a graph.
    """

    def __init__(self, data: Dataset, settings: Settings) -> None:
        if isinstance(data, Graph) and settings.task is Task.LINK_PREDICTION:
            data = split_links(data, settings.seed).visible
        self._data, self._settings = data, settings
        self._project = SteadyProjector()
        if isinstance(data, GraphSet):
            self._drawing = Drawing.of_set(data)
        else:
            self._drawing = Drawing.of(data)

    def training(
        self,
        runs: Sequence[Run],
        epoch: int | None,
        *,
        picked: Sequence[int] = (),
        mark_mistakes: bool = True,
    ) -> Scene:
        snapshot = runs[0].snapshot_near(epoch)
        outcome = self._outcome(runs[0], snapshot, picked, mark_mistakes)
        first, layers = outcome.panel, self._layers(snapshot, outcome)
        if isinstance(self._data, GraphSet):
            first = replace(first, points=layers[-1].points, axes=layers[-1].axes, rings=None)
        return Scene(
            (first, *layers),
            columns=1 if len(layers) < 3 else 2 if len(layers) < 7 else 3,
            hero=True,
            charts=(*learning_curves(runs, snapshot.epoch), *outcome.charts),
            heatmaps=outcome.heatmaps,
            table=outcome.table,
            readout=headline(runs),
            footnote=outcome.footnote,
            epoch=snapshot.epoch,
        )

    def layers(self, runs: Sequence[Run], epoch: int | None) -> Scene:
        snapshot = runs[0].snapshot_near(epoch)
        outcome = self._outcome(runs[0], snapshot)
        panels = self._layers(snapshot, outcome)
        if isinstance(self._data, Graph):
            panels.insert(0, self._input(outcome))
        return Scene(
            tuple(panels),
            columns=len(panels) if len(panels) <= 4 else int(np.ceil(np.sqrt(1.5 * len(panels)))),
            charts=learning_curves(runs, snapshot.epoch),
            readout=headline(runs),
            epoch=snapshot.epoch,
        )

    def _outcome(
        self, run: Run, snapshot: Snapshot, picked: Sequence[int] = (), mark_mistakes: bool = False
    ) -> Outcome:
        data, task, problem = self._data, run.settings.task, run.problem
        if task.is_regression:
            noun = "graph" if task.is_on_graphs else "node"
            return outcomes.regressed(self._drawing, problem, snapshot, noun)
        if task is Task.NODE_CLASSIFICATION or isinstance(data, GraphSet):
            return outcomes.classified(
                self._drawing, problem, snapshot, mark_mistakes=mark_mistakes
            )
        if task is Task.LINK_PREDICTION:
            return edge_outcomes.linked(
                data, problem, snapshot, run.settings.head, picked, self._node_classes
            )
        return edge_outcomes.edges_classified(data, problem, snapshot, self._node_classes)

    @cached_property
    def _node_classes(self) -> ByClass:
        """The tasks on edges never see these, but they show what an embedding has found."""
        assert isinstance(self._data, Graph)
        classes = classes_of(self._data.nodes, self._data.target)
        return ByClass.of("node class" if classes.names else "", classes)

    def _layers(self, snapshot: Snapshot, outcome: Outcome) -> list[Panel]:
        return [
            self._scatter(name, self._project(name, snapshot.epoch, h), h.shape[1], outcome)
            for name, h in snapshot.layers.items()
        ]

    def _input(self, outcome: Outcome) -> Panel:
        if self._input_projection is None:
            return Panel("Input", self._drawing, outcome.paint, "X = I, on the graph")
        return self._scatter("Input", *self._input_projection, outcome)

    @cached_property
    def _input_projection(self) -> tuple[Projection, int] | None:
        assert isinstance(self._data, Graph)
        features = given_features(self._data, self._settings)
        return (project_sparse(features), features.shape[1]) if features.shape[1] else None

    def _scatter(self, title: str, projection: Projection, width: int, outcome: Outcome) -> Panel:
        panel, rings = (
            outcomes.scatter(title, self._drawing, outcome.paint, projection, width),
            outcome.panel.rings,
        )
        return replace(panel, rings=rings) if rings and len(rings.nodes) <= _MOST_RINGS else panel
