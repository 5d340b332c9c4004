"""Scenes of a run: its prediction, and what each layer makes of the nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gcnviz.analysis.embeddings.projection import Projection, Projector, Way, projected_features
from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.analysis.layers.members import SetInputs
from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS
from gcnviz.figures.scene import ByClass, Drawing, Panel, Scene
from gcnviz.figures.training import edge_outcomes, outcomes
from gcnviz.figures.training.colouring import Colouring, Paint
from gcnviz.figures.training.curves import OtherRuns, learning_curves
from gcnviz.figures.training.embeddings import embedding_panel, with_projections
from gcnviz.figures.training.outcomes import Outcome
from gcnviz.figures.training.scores import with_scores
from gcnviz.figures.training.unit_names import input_names, numbered, unit_names
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.settings import Task
from gcnviz.training.inputs import followed_graph, shown_inputs
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.wording import counted

_MOST_RINGS, _MOST_BESIDE = 30, 4


def grid_columns(count: int) -> int:
    """For pictures that fill a window half as wide again as it is tall."""
    if count <= 3:
        return count
    if count == 4:
        return 2
    return int(np.ceil(np.sqrt(1.3 * count)))


class RunScenes:
    """Draws one run.

    A point is a node, or for a set of graphs a graph. `data` is what the messages follow.
    """

    def __init__(self, data: Dataset, run: Run) -> None:
        if isinstance(data, Graph) and not run.is_recorded:
            data = followed_graph(data, run.settings)
        self.data, self._settings, self._is_recorded = data, run.settings, run.is_recorded
        self.drawing = Drawing.of_set(data) if isinstance(data, GraphSet) else Drawing.of(data)
        self.projector = Projector()
        self._inputs_drawn: dict[Way, Projection] = {}

    @cached_property
    def inputs(self) -> NetworkInputs:
        assert isinstance(self.data, Graph)
        return NetworkInputs(self.data, self._settings)

    @cached_property
    def set_inputs(self) -> SetInputs:
        assert isinstance(self.data, GraphSet)
        return SetInputs(self.data, self._settings)

    @cached_property
    def input_width(self) -> int:
        if isinstance(self.data, GraphSet):
            return self.set_inputs.widths.embedding
        return int(self.inputs.features.shape[1])

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return input_names(self.inputs)

    def training(
        self,
        run: Run,
        snapshot: Snapshot,
        others: OtherRuns | None = None,
        *,
        picked: Sequence[str] = (),
        mark_mistakes: bool = True,
        way: Way = "",
        threshold: float = EVEN_ODDS,
    ) -> Scene:
        outcome = self._outcome(run, snapshot, picked, mark_mistakes, threshold)
        first, count = outcome.panel, len(snapshot.layers)
        footnote = f"{outcome.footnote} {self._of_the_unseen(snapshot)}".strip()
        shown = np.linspace(0, count - 1, min(count, _MOST_BESIDE)).round().astype(int).tolist()
        if count > _MOST_BESIDE:
            footnote += f" {_MOST_BESIDE} of {count} layers are shown; Layers has them all."
        projections = self._projections(run, snapshot, shown, way)
        layers = self._layer_panels(run, snapshot, outcome.paint, projections)
        if first.rings and len(first.rings.nodes) <= _MOST_RINGS:
            layers = [replace(panel, rings=first.rings) for panel in layers]
        if isinstance(self.data, GraphSet):
            first = replace(first, points=layers[-1].points, axes=layers[-1].axes, rings=None)
        scene = Scene(
            (first, *layers),
            columns=min(len(layers), 2),
            hero=True,
            charts=(*learning_curves(run, snapshot.epoch, others or OtherRuns()), *outcome.charts),
            charts_at="below, tall" if any(c.thresholds for c in outcome.charts) else "below",
            heatmaps=outcome.heatmaps,
            tables=outcome.tables,
            footnote=footnote,
        )
        return with_projections(with_scores(scene, run, snapshot), list(projections.values()))

    def layers(self, run: Run, snapshot: Snapshot, colouring: Colouring, way: Way = "") -> Scene:
        """The graph, the input and every layer."""
        paint = colouring(snapshot)
        by_layer = self._projections(run, snapshot, range(len(snapshot.layers)), way)
        panels = self._layer_panels(run, snapshot, paint, by_layer, has_room=True)
        projections = list(by_layer.values())
        if isinstance(self.data, Graph):
            if width := self._features.shape[1]:
                if way not in self._inputs_drawn:
                    self._inputs_drawn[way] = projected_features(self._features, way)
                projections.append(drawn := self._inputs_drawn[way])
                units = numbered(width) if self._is_recorded else self.input_names
                first = embedding_panel("Input", self.drawing, paint, drawn, units, has_room=True)
                panels.insert(0, first)
            note = f"by {paint.label}" if paint.label else ""
            seen = outcomes.only_seen(paint, snapshot.unseen)
            panels.insert(0, Panel("Graph", self.drawing, seen, note))
        columns, footnote = grid_columns(len(panels)), self._of_the_unseen(snapshot)
        scene = Scene(tuple(panels), columns=columns, footnote=footnote)
        return with_projections(with_scores(scene, run, snapshot), projections)

    def _of_the_unseen(self, snapshot: Snapshot) -> str:
        if not (unseen := snapshot.unseen.sum()):
            return ""
        whole = counted(
            len(snapshot.unseen), "graph" if isinstance(self.data, GraphSet) else "node"
        )
        return f"The layers lack {unseen:,} of {whole}, which were not seen in this epoch."

    def _projections(
        self, run: Run, snapshot: Snapshot, layers: Sequence[int], way: Way
    ) -> dict[int, Projection]:
        """Each layer is turned to match the one before it, and the first to match the graph.

        A last layer of width 2 cannot be turned, so then the others follow it instead.
        """
        names, found, beside = list(snapshot.layers), {}, self.drawing.points
        ends_in_a_plane = snapshot.layers[names[-1]].shape[1] == 2
        for layer in reversed(layers) if ends_in_a_plane else layers:
            found[layer] = self.projector(run, snapshot, names[layer], way, beside)
            beside = found[layer].points
        return {layer: found[layer] for layer in layers}

    def _layer_panels(
        self,
        run: Run,
        snapshot: Snapshot,
        paint: Paint,
        projections: Mapping[int, Projection],
        *,
        has_room: bool = False,
    ) -> list[Panel]:
        names, panels = list(snapshot.layers), []
        for layer, projection in projections.items():
            units = unit_names(run, snapshot, layer)
            panels.append(
                embedding_panel(
                    names[layer], self.drawing, paint, projection, units, has_room=has_room
                )
            )
        return panels

    def _truth(self, problem: Problem) -> Paint:
        """The tasks on edges never see node classes, but those show what an embedding has found."""
        if problem.pairs is None and (problem.classes.names or problem.targets is not None):
            return outcomes.truth(problem)
        return self._node_classes

    def _outcome(
        self,
        run: Run,
        snapshot: Snapshot,
        picked: Sequence[str],
        mark_mistakes: bool,
        threshold: float,
    ) -> Outcome:
        data, task, problem = self.data, run.settings.task, run.problem.at(snapshot)
        if not snapshot.output.size:
            paint = self._truth(problem)
            seen = outcomes.only_seen(paint, snapshot.unseen)
            return Outcome(Panel("Graph", self.drawing, seen, "no output was recorded"), paint)
        if problem.targets is not None:
            noun = "graph" if task.is_on_graphs else "node"
            return outcomes.regressed(self.drawing, problem, snapshot, noun)
        if problem.pairs is None or isinstance(data, GraphSet):
            return outcomes.classified(
                self.drawing,
                problem,
                snapshot,
                mark_mistakes=mark_mistakes,
                threshold=threshold if task.is_on_nodes else None,
            )
        if task is Task.LINK_PREDICTION:
            nodes = [k for k in data.nodes.index.get_indexer(picked[:2]).tolist() if k >= 0]
            return edge_outcomes.linked(
                self.inputs,
                problem,
                snapshot,
                None if run.is_recorded else nodes,
                self._node_classes,
            )
        return edge_outcomes.edges_classified(data, problem, snapshot, self._node_classes)

    @cached_property
    def _node_classes(self) -> ByClass:
        assert isinstance(self.data, Graph)
        classes = classes_of(self.data.nodes, self.data.target)
        return ByClass.of("node class" if classes.names else "", classes)

    @cached_property
    def _features(self) -> csr_array:
        assert isinstance(self.data, Graph)
        return shown_inputs(self.data, self._settings, is_recorded=self._is_recorded)
