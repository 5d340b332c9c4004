"""One graph of a set: as it is given, after each layer, and on its way through a pooling."""

from dataclasses import replace
from functools import cached_property
from itertools import cycle, islice

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from gcnviz.analysis.embeddings.projection import Projector
from gcnviz.analysis.layers.hierarchy import Clustering, Selection
from gcnviz.analysis.layers.members import Passage
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.pooling import clusters
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Lines, Panel
from gcnviz.figures.training.embeddings import embedding_panel
from gcnviz.figures.training.unit_names import numbered
from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.wording import counted

MOST_LAYERS, _MOST_KINDS = 4, 10


class Member:
    """Draws `graph`, which has this `number` in its set."""

    def __init__(self, number: int, graph: Graph) -> None:
        self.number, self.graph, self.drawing = number, graph, Drawing.of(graph)
        self._projector = Projector()

    @cached_property
    def paint(self) -> ByClass | ByValue:
        """By the first feature, by the kind that one-hot features name, or else by degree."""
        nodes, matrix = self.graph.nodes, self.graph.features
        if not self.graph.feature_columns and matrix is not None and _is_one_hot(matrix):
            return _by_kind(
                "feature", Classes(matrix.indices, tuple(map(str, range(matrix.shape[1]))))
            )
        if not self.graph.feature_columns:
            return ByValue.amount("degree", self.graph.degrees)
        name = self.graph.feature_columns[0]
        if nodes[name].dtype.kind in "fi":
            return ByValue.of(name, nodes[name].to_numpy(dtype=float))
        return _by_kind(name, classes_of(nodes, name))

    def as_given(self, problem: Problem) -> Panel:
        note = f"{self.truth(problem)}; by {self.paint.label}"
        return Panel(f"Graph {self.number}", self.drawing, self.paint, note)

    def truth(self, problem: Problem) -> str:
        if problem.targets is not None:
            return f"{problem.targets.columns[0]} {rounded(problem.targets.iloc[self.number, 0])}"
        code = problem.classes.codes[self.number]
        return f"“{shortened(problem.classes.names[code], 22)}”" if code >= 0 else "no class"

    def all_the_way(self, found: Passage, run: Run, snapshot: Snapshot) -> list[Panel]:
        """From the graph through its layers, of which a few stand for many, to the answer."""
        names = list(found.layers)
        shown = np.linspace(0, len(names) - 1, min(len(names), MOST_LAYERS)).round().astype(int)
        layers = {names[k]: found.layers[names[k]] for k in shown}
        own = Snapshot(snapshot.epoch, snapshot.output, layers)
        panels, beside = [self.as_given(run.problem)], self.drawing.points
        for name, layer in own.layers.items():
            projection = self._projector(run, own, name, "PCA", beside)
            units, beside = numbered(layer.shape[1]), projection.points
            panels.append(embedding_panel(name, self.drawing, self.paint, projection, units))
        return [*panels, *self.pooled(found, run), self.answered(found, run, snapshot)]

    def pooled(self, found: Passage, run: Run) -> list[Panel]:
        """One panel for each level, or for a global pooling its only step."""
        if found.node_weights is not None:
            return [self.first_step(found, run)]
        panels = []
        for number, level in enumerate(found.levels, 1):
            if isinstance(level, Selection):
                panels.append(self._kept(f"Level {number}", level, run))
            else:
                panels.append(clusters.gathered(f"Level {number}", self.drawing, level))
        return panels

    def first_step(self, found: Passage, run: Run) -> Panel:
        """What the pooling does to the nodes, with each in its own place."""
        name = run.settings.pooling
        if (weights := found.node_weights) is not None:
            note = f"the largest is {weights.max() / weights.sum():.0%} of all"
            if np.ptp(weights) == 0:
                note = "all count alike"
            return Panel(
                f"Weights in {name}", self.drawing, ByValue.amount("weight", weights), note
            )
        if isinstance(level := found.levels[0], Selection):
            return self._kept(f"Kept by {name}", level, run)
        panel = clusters.on_the_graph(f"Clusters of {name}", self.drawing, level.membership)
        return replace(panel, note=panel.note.removesuffix(" hold nodes"))

    def answered(self, found: Passage, run: Run, snapshot: Snapshot) -> Panel:
        everyone = np.ones((self.graph.node_count, 1))
        as_one = Clustering(everyone, everyone, np.ones((1, 1)))
        panel = clusters.gathered("Vector h", self.drawing, as_one)
        grey = ByClass("", np.zeros(len(everyone), int), ("",), [palette.MUTED])
        note = "no output was recorded"
        if (output := snapshot.output[self.number]).size and not np.isnan(output).any():
            note = f"predicts {answer_in_words(run.problem, output)}"
        if found.levels and isinstance(last := found.levels[-1], Selection):
            assert panel.points is not None
            panel = replace(panel, points=np.where(last.kept[:, None], panel.points, np.nan))
        return replace(panel, paint=grey, note=note)

    def _kept(self, title: str, level: Selection, run: Run) -> Panel:
        kept, pairs = level.kept, self.graph.ties.pairs
        pieces = len(self.graph.subgraph(np.flatnonzero(kept)).components)
        label = "score" if run.is_recorded else "tanh y"
        paint = ByValue.of(label, np.where(kept, level.gates, np.nan), hollow="dropped")
        note = f"{kept.sum():,} of {len(kept):,}, in {counted(pieces, 'piece')}"
        if run.is_recorded:
            note += "; by score"
        lines = Lines("kept edge", pairs[kept[pairs].all(axis=1)])
        return Panel(title, self.drawing, paint, note, lines=(lines,))


def _is_one_hot(features: csr_array) -> bool:
    has_one_each = (np.diff(features.indptr) == 1).all() and (features.data == 1).all()
    return bool(has_one_each and features.shape[1] <= _MOST_KINDS)


def _by_kind(label: str, classes: Classes) -> ByClass:
    """Nodes and graphs both have classes here, so the nodes' take other colours."""
    names, colours = tuple(f"{label} {each}" for each in classes.names), palette.class_colours(12)
    spare = list(islice(cycle(colours[6:] + colours[2:6]), len(names)))
    return ByClass(label, classes.codes, names, spare)


def answer_in_words(problem: Problem, output: Floats) -> str:
    if problem.targets is not None:
        return rounded(output[0])
    return f"“{shortened(problem.classes.names[output.argmax()], 22)}”, {softmax(output).max():.0%}"
