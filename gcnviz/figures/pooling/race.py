"""The scenes of a pooling race: everyone's embeddings and curves, and the inside of DiffPool."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.hierarchy import Clustering, MemberInputs, clusterings, collapse_warning
from gcnviz.analysis.projection import Projection, Projector, Way
from gcnviz.analysis.verdict import verdict
from gcnviz.figures import palette
from gcnviz.figures.numbers import duration, rounded
from gcnviz.figures.pooling import clusters
from gcnviz.figures.scene import (
    Axis,
    ByClass,
    ByValue,
    Drawing,
    Heatmap,
    Marks,
    Panel,
    Scene,
    Table,
)
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.curves import (
    chart,
    level_curves,
    level_facts,
    loss_on,
    score_chart,
    score_on,
)
from gcnviz.figures.training.embeddings import embedding_panel, with_projections
from gcnviz.figures.training.unit_names import numbered
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Graph, GraphSet
from gcnviz.nn.pool.hierarchy import cluster_counts
from gcnviz.settings.poolings import DIFFPOOL, POOLINGS
from gcnviz.training.metrics import METRIC_NAMES, written
from gcnviz.training.run import Problem, Run, Snapshot
from gcnviz.training.sweeps.contestants import EDGE_BLIND, contestant_name

# In the order of POOLINGS.
_COLOURS = ("#7B52C7", "#009E73", "#0072B2", "#E69F00", "#D55E00", "#CC79A7", "#56B4E9", "#8C6D31")


class RaceScenes:
    """Draws runs on a set of graphs, with `graph`, its `member`, opened. Each has a projector."""

    def __init__(
        self, graphs: GraphSet, member: int, graph: Graph, projectors: Mapping[str, Projector]
    ) -> None:
        self._graphs, self._member, self._projectors = graphs, member, projectors
        self._drawing, self._input = Drawing.of(graph), _first_feature(graph)
        self._points = Drawing.of_set(graphs)
        self._inputs: dict[str, MemberInputs] = {}

    def race(self, runs: Sequence[Run], epoch: int, way: Way = "") -> Scene:
        """The table and the verdict are as they stood at the epoch on the screen."""
        shown, problem = _common_epoch(runs, epoch), runs[0].problem
        so_far = [run.as_of(shown) for run in runs]
        panels = [self._opened(problem)]
        hierarchies = [run for run in runs if not run.settings.pooling_record.is_global]
        if hierarchies:
            run = max(hierarchies, key=lambda each: each.settings.pooling == DIFFPOOL.name)
            first, *_ = self._levels(run, run.snapshot_near(shown))
            title = f"Clusters of {run.settings.pooling}"
            panel = clusters.on_the_graph(title, self._drawing, first.membership)
            panels.append(replace(panel, note=panel.note.removesuffix(" hold nodes")))

        names = [contestant_name(run.settings) for run in runs]
        projections = [
            self._projectors[name](run, run.snapshot_near(shown), "Graphs", way)
            for name, run in zip(names, runs, strict=True)
        ]
        panels += map(self._embedding, runs, projections)
        named = [(name, _colour(name), run) for name, run in zip(names, runs, strict=True)]
        part = "validation" if len(problem.split.validation) else "train"
        losses = chart("Training loss", [(*each, loss_on("train")) for each in named], shown)
        scores = score_chart([(*each, score_on(part)) for each in named], shown)
        # An untrained sum has a huge loss, which would flatten every curve.
        chance = float(np.log(max(len(problem.classes.names), 2)))
        standings = tuple(map(_standing, so_far, runs))
        unnamed = tuple(replace(series, name="") for series in losses.series)
        scene = Scene(
            tuple(panels),
            columns=min(max(math.ceil(len(panels) / 2), 2), 4),
            charts=(
                replace(scores, title=f"{part.capitalize()} {METRIC_NAMES[problem.metric]}"),
                replace(losses, series=unnamed, y=Axis("loss", (0, 2 * chance))),
            ),
            charts_at="beside, narrow",
            tables=(Table(("Test of", "Now", "Reported", "Weights", "Time"), standings),),
            readout=_readout(so_far, shown),
            epoch=shown,
            facts={"epoch": f"{shown:,}"}
            | {f"{name}_score": reported for name, _, reported, *_ in standings},
        )
        return with_projections(scene, projections)

    def inside(self, runs: Sequence[Run], epoch: int, *, level: int) -> Scene:
        """DiffPool's levels side by side, with the matrices of one."""
        run = next(run for run in runs if run.settings.pooling == DIFFPOOL.name)
        snapshot = run.snapshot_near(epoch)
        levels, counts = self._levels(run, snapshot), cluster_counts(run.settings)
        opened = self._opened(run.problem)
        first = clusters.on_the_graph(opened.title, self._drawing, levels[0].membership)
        panels = [
            replace(first, note=self._truth(run.problem)),
            *(
                clusters.gathered(f"Level {k}", self._drawing, each)
                for k, each in enumerate(levels, 1)
            ),
            self._last_step(run, snapshot),
        ]
        vector = snapshot.layers["Graphs"][self._member][:, None]
        return Scene(
            tuple(panels),
            columns=len(panels),
            charts=level_curves(run, level - 1, counts[level - 1], snapshot.epoch),
            charts_at="below, tall",
            heatmaps=(
                *clusters.matrices(levels[level - 1], level, is_first=level == 1),
                Heatmap.of("h", vector, ("", "unit of the vector")),
            ),
            footnote="Hover a cluster to light its nodes. A node that is unsure is greyer, and "
            "hangs between clusters. The curves are means over all graphs.",
            warning=collapse_warning(run, snapshot.epoch, counts),
            epoch=snapshot.epoch,
            facts=level_facts(run, level - 1, snapshot.epoch),
        )

    def _levels(self, run: Run, snapshot: Snapshot) -> list[Clustering]:
        pooling = run.settings.pooling
        if pooling not in self._inputs:
            self._inputs[pooling] = MemberInputs.of(self._graphs, self._member, run.settings)
        return clusterings(self._inputs[pooling], snapshot)

    def _opened(self, problem: Problem) -> Panel:
        note = f"{self._truth(problem)}; by {self._input.label}"
        return Panel(f"Graph {self._member}", self._drawing, self._input, note)

    def _truth(self, problem: Problem) -> str:
        if problem.targets is None:
            return f"“{problem.classes.names[problem.classes.codes[self._member]]}”"
        return f"{problem.targets.columns[0]} {rounded(problem.targets.iloc[self._member, 0])}"

    def _last_step(self, run: Run, snapshot: Snapshot) -> Panel:
        output, names = snapshot.output[self._member], run.problem.classes.names
        answer = rounded(output[0])
        if names:
            answer = f"“{names[output.argmax()]}”, {softmax(output).max():.0%}"
        everyone = np.ones((len(self._drawing.names), 1))
        panel = clusters.gathered(
            "Vector h", self._drawing, Clustering(everyone, everyone, np.ones((1, 1)))
        )
        grey = ByClass("", np.zeros(len(everyone), int), ("",), [palette.MUTED])
        return replace(panel, paint=grey, note=f"predicts {answer}")

    def _embedding(self, run: Run, projection: Projection) -> Panel:
        name, width = contestant_name(run.settings), run.snapshots[0].layers["Graphs"].shape[1]
        paint = outcomes.truth(run.problem)
        panel = embedding_panel(name, self._points, paint, projection, numbered(width))
        return replace(panel, rings=Marks("the open graph", np.array([self._member])))


def _colour(contestant: str) -> str:
    if contestant == EDGE_BLIND:
        return palette.MUTED
    return _COLOURS[list(POOLINGS).index(contestant) % len(_COLOURS)]


def _common_epoch(runs: Sequence[Run], epoch: int) -> int:
    """Wider racers keep fewer epochs, and each of those is kept by all the others too."""
    stride, last = max(run.stride for run in runs), max(run.epoch for run in runs)
    return last if epoch >= last else min(round(epoch / stride) * stride, last)


def _readout(runs: Sequence[Run], shown: int) -> str:
    if not shown:
        return "Press Play to start. Click a point to open its graph."
    behind = [run for run in runs if run.epoch < shown and not run.settings.patience]
    if behind:
        names = ", ".join(f"“{contestant_name(run.settings)}”" for run in behind)
        return f"No verdict yet: press Play, and {names} will catch up."
    return verdict(runs)


def _standing(so_far: Run, whole: Run) -> tuple[str, ...]:
    """The test score now and at validation's best so far, the weights, and an epoch's time."""
    scores = (so_far.metrics[so_far.epoch].score.get("test"), so_far.test_score)
    now, reported = ("–" if x is None else written(whole.problem.metric, x) for x in scores)
    time = duration(whole.seconds / whole.epoch) if whole.epoch else "–"
    return contestant_name(whole.settings), now, reported, f"{whole.parameter_count:,}", time


def _first_feature(graph: Graph) -> ByClass | ByValue:
    if not graph.feature_columns:
        return ByValue.of("degree", graph.degrees)
    name = graph.feature_columns[0]
    if graph.nodes[name].dtype.kind in "fi":
        return ByValue.of(name, graph.nodes[name].to_numpy(dtype=float))
    # Nodes and graphs both have classes here, so the nodes' take other colours.
    classes = classes_of(graph.nodes, name)
    names = tuple(f"{name} {each}" for each in classes.names)
    colours = palette.class_colours(len(names) + 6)[6:]
    return ByClass(name, classes.codes, names, colours)
