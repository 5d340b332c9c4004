"""The scene of a pooling race: one graph, its clusters, and everyone's curves."""

from collections.abc import Sequence

import numpy as np

from gcnviz.analysis.verdict import EDGE_BLIND, contestant_name, verdict
from gcnviz.figures import palette
from gcnviz.figures.curves import chart, loss_on, score_on
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Panel, Scene
from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.graph import Floats, Graph, GraphSet
from gcnviz.graphs.layout import laid_out
from gcnviz.settings import Pooling
from gcnviz.training.run import Run

_COLOURS = {
    Pooling.MEAN: "#7B52C7",
    Pooling.MAX: "#009E73",
    Pooling.SUM: "#0072B2",
    Pooling.SPECTRAL: "#E69F00",
    Pooling.DIFFPOOL: "#D55E00",
    Pooling.RANDOM: "#CC79A7",
    EDGE_BLIND: palette.MUTED,
}


class RaceScenes:
    """Draws a race, with the clusters of one `member` of the set."""

    def __init__(self, graphs: GraphSet, member: int) -> None:
        self._member, self._nodes = member, graphs.nodes_of(member)
        graph = laid_out(graphs.member(member))
        self._drawing, self._input = Drawing.of(graph), _first_feature(graph)

    def __call__(self, runs: Sequence[Run], epoch: int | None) -> Scene:
        last = min(run.epoch for run in runs)
        # A hierarchy's snapshots are the largest, so it keeps the fewest epochs.
        sparsest = min(runs, key=lambda run: len(run.snapshots))
        shown = min(sparsest.snapshot_near(epoch).epoch, last)

        problem = runs[0].problem
        note = f"to be classed as “{problem.classes.names[problem.classes.codes[self._member]]}”"
        panels = [
            Panel(
                f"Graph {self._member}",
                self._drawing,
                self._input,
                f"{note}, coloured by {self._input.label}",
            )
        ]
        for run in runs:
            if (assignment := run.snapshot_near(shown).assignment) is not None:
                panels.append(self._clusters(contestant_name(run), assignment[self._nodes]))

        named = [(contestant_name(run), _COLOURS[contestant_name(run)], run) for run in runs]
        part = "validation" if len(problem.split.validation) else "train"
        losses = [(*each, loss_on("train")) for each in named]
        scores = [(*each, score_on(part)) for each in named]
        return Scene(
            tuple(panels),
            columns=len(panels),
            charts=(
                chart("Training loss", losses, shown),
                chart(f"{part.capitalize()} accuracy", scores, shown, is_share=True),
            ),
            charts_at="below, tall",
            table=(("Pooling", "Test", "Weights", "Time"), *map(_standing, runs)),
            readout=verdict(runs) if last else "Press Play to start the race.",
            epoch=shown,
        )

    def _clusters(self, name: str, assignment: Floats) -> Panel:
        names = tuple(f"cluster {k + 1}" for k in range(assignment.shape[1]))
        clusters = Classes(assignment.argmax(axis=1), names)
        note = f"{np.count_nonzero(clusters.sizes)} of {len(names)} in use; greyer is less sure"
        # From the far end of the palette, so as not to be taken for the input's classes.
        colours = palette.class_colours(12 * len(names))[::-1][: len(names)]
        paint = ByClass(name, clusters.codes, names, colours, assignment.max(axis=1))
        return Panel(f"Clusters of {name}", self._drawing, paint, note)


def _standing(run: Run) -> tuple[str, ...]:
    test = "–" if run.test_score is None else f"{run.test_score:.1%}"
    return contestant_name(run), test, f"{run.parameter_count:,}", f"{run.seconds:.1f} s"


def _first_feature(graph: Graph) -> ByClass | ByValue:
    if not graph.feature_columns:
        return ByValue.of("degree", graph.degrees)
    name = graph.feature_columns[0]
    if graph.nodes[name].dtype == float:
        return ByValue.of(name, graph.nodes[name].to_numpy())
    return ByClass.of(name, classes_of(graph.nodes, name))
