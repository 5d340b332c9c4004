"""Scenes of a run: its prediction, and what each layer makes of the nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gcnviz.analysis.explanations import NetworkInputs
from gcnviz.analysis.projection import Projection, SteadyProjector, project_sparse
from gcnviz.figures.scene import ByClass, Drawing, Panel, Scene
from gcnviz.figures.training import edge_outcomes, outcomes
from gcnviz.figures.training.colouring import Colouring, Paint
from gcnviz.figures.training.curves import headline, learning_curves, run_facts
from gcnviz.figures.training.outcomes import Outcome
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Dataset, Floats, Graph, GraphSet
from gcnviz.settings import Task
from gcnviz.training.inputs import followed_graph, shown_inputs
from gcnviz.training.run import Problem, Run, Snapshot
from gcnviz.training.tasks.graph_batches import input_widths

_MOST_RINGS, _MOST_BESIDE = 30, 4


def grid_columns(count: int) -> int:
    """For pictures that fill a window half as wide again as it is tall."""
    if count <= 3:
        return count
    if count == 4:
        return 2
    return int(np.ceil(np.sqrt(1.3 * count)))


class RunScenes:
    """Draws the first of some runs; a second is an MLP to chart beside it.

    A point is a node, or for a set of graphs a graph. `data` is what the messages follow.
    """

    def __init__(self, data: Dataset, run: Run) -> None:
        if isinstance(data, Graph) and not run.is_recorded:
            data = followed_graph(data, run.settings)
        self.data, self._settings, self._is_recorded = data, run.settings, run.is_recorded
        self.drawing = Drawing.of_set(data) if isinstance(data, GraphSet) else Drawing.of(data)
        self._project = SteadyProjector()

    @cached_property
    def inputs(self) -> NetworkInputs:
        assert isinstance(self.data, Graph)
        return NetworkInputs(self.data, self._settings)

    @cached_property
    def input_width(self) -> int:
        if isinstance(self.data, GraphSet):
            return input_widths(self.data, self._settings).embedding
        return int(self.inputs.features.shape[1])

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
        first, layers = outcome.panel, self.layer_panels(snapshot, outcome.paint)
        footnote = outcome.footnote
        if len(layers) > _MOST_BESIDE:
            footnote += f" {_MOST_BESIDE} of {len(layers)} layers are shown; Layers has them all."
            layers = [layers[round(k)] for k in np.linspace(0, len(layers) - 1, _MOST_BESIDE)]
        if first.rings and len(first.rings.nodes) <= _MOST_RINGS:
            layers = [replace(panel, rings=first.rings) for panel in layers]
        if isinstance(self.data, GraphSet):
            first = replace(first, points=layers[-1].points, axes=layers[-1].axes, rings=None)
        return Scene(
            (first, *layers),
            columns=1 if len(layers) < 3 else 2,
            hero=True,
            charts=(*learning_curves(runs, snapshot.epoch), *outcome.charts),
            heatmaps=outcome.heatmaps,
            table=outcome.table,
            readout=headline(runs),
            footnote=footnote,
            facts=run_facts(runs, snapshot.epoch),
            epoch=snapshot.epoch,
        )

    def layers(
        self,
        run: Run,
        snapshot: Snapshot,
        colouring: Colouring,
        t_sne: Mapping[tuple[str, int], Floats],
    ) -> Scene:
        """The graph, the input and every layer. `t_sne` has points for some layers and epochs."""
        paint = colouring(snapshot)
        panels = self.layer_panels(snapshot, paint)
        for k, (name, layer) in enumerate(snapshot.layers.items()):
            if (points := t_sne.get((name, snapshot.epoch))) is not None:
                note, axes = f"{layer.shape[1]:,}-D, by t-SNE", ("t-SNE x", "t-SNE y")
                panels[k] = replace(panels[k], points=points, note=note, axes=axes)
        if isinstance(self.data, Graph):
            if self._input:
                panels.insert(0, outcomes.scatter("Input", self.drawing, paint, *self._input))
            note = f"by {paint.label}" if paint.label else ""
            panels.insert(0, Panel("Graph", self.drawing, paint, note))
        return Scene(
            tuple(panels),
            columns=grid_columns(len(panels)),
            readout=headline([run]),
            facts=run_facts([run], snapshot.epoch),
            epoch=snapshot.epoch,
        )

    def projections(self, snapshot: Snapshot) -> dict[str, Projection]:
        """Each layer is turned to match the one before it, and the first to match the graph.

        A last layer of width 2 cannot be turned, so then the others follow it instead.
        """
        names, found, beside = list(snapshot.layers), {}, self.drawing.points
        ends_in_a_plane = snapshot.layers[names[-1]].shape[1] == 2
        for name in reversed(names) if ends_in_a_plane else names:
            found[name] = self._project(name, snapshot.epoch, snapshot.layers[name], beside)
            beside = found[name].points
        return {name: found[name] for name in names}

    def layer_panels(self, snapshot: Snapshot, paint: Paint) -> list[Panel]:
        return [
            outcomes.scatter(name, self.drawing, paint, projection, snapshot.layers[name].shape[1])
            for name, projection in self.projections(snapshot).items()
        ]

    def truth(self, problem: Problem) -> Paint:
        """The tasks on edges never see node classes, but those show what an embedding has found."""
        if problem.pairs is None and (problem.classes.names or problem.targets is not None):
            return outcomes.truth(problem)
        return self._node_classes

    def _outcome(
        self, run: Run, snapshot: Snapshot, picked: Sequence[int], mark_mistakes: bool
    ) -> Outcome:
        data, task, problem = self.data, run.settings.task, run.problem
        if not snapshot.output.size:
            paint = self.truth(problem)
            return Outcome(Panel("Graph", self.drawing, paint, "no output was recorded"), paint)
        if problem.targets is not None:
            noun = "graph" if task.is_on_graphs else "node"
            return outcomes.regressed(self.drawing, problem, snapshot, noun)
        if problem.pairs is None or isinstance(data, GraphSet):
            return outcomes.classified(self.drawing, problem, snapshot, mark_mistakes=mark_mistakes)
        if task is Task.LINK_PREDICTION:
            return edge_outcomes.linked(self.inputs, problem, snapshot, picked, self._node_classes)
        return edge_outcomes.edges_classified(data, problem, snapshot, self._node_classes)

    @cached_property
    def _node_classes(self) -> ByClass:
        assert isinstance(self.data, Graph)
        classes = classes_of(self.data.nodes, self.data.target)
        return ByClass.of("node class" if classes.names else "", classes)

    @cached_property
    def _input(self) -> tuple[Projection, int] | None:
        assert isinstance(self.data, Graph)
        features = shown_inputs(self.data, self._settings, is_recorded=self._is_recorded)
        return (project_sparse(features), features.shape[1]) if features.shape[1] else None
