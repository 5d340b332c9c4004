"""A node model's mistakes: on the graph, by kind of node, and the worst in a table."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gcnviz.analysis import mistakes
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import Axis, ByValue, Chart, Drawing, Marks, Panel, Scene, Series, Table
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.scores import with_scores
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.training.run import Run, Snapshot

_WORST = 7
_groupings = lru_cache(maxsize=8)(mistakes.groupings)


def has_mistakes_to_study(run: Run) -> bool:
    has_output = run.problem.pairs is None and run.snapshots[-1].output.size > 0
    return has_output and not run.settings.task.is_on_graphs and len(run.problem.split.scored) > 0


def mistake_scene(run: Run, snapshot: Snapshot, graph: Graph) -> Scene:
    problem, groupings = run.problem, _groupings(graph, run.problem)
    nodes, output, drawing = problem.split.scored, snapshot.output, Drawing.of(graph)
    part = "test" if len(problem.split.test) else "labelled"
    wrong, errors = mistakes.worst_mistakes(problem, output), mistakes.errors(problem, output)
    worst, names = wrong[:_WORST], problem.classes.names
    if problem.targets is None:
        panel = outcomes.classified(drawing, problem, snapshot, mark_mistakes=False).panel
        panel = replace(panel, crosses=Marks("wrong", wrong))
        scores, up = 1.0 * ~np.isin(nodes, wrong), Axis("accuracy", (0, 1.08), "share")
        cells = [
            (names[problem.classes.codes[k]], names[output[k].argmax()], f"{1 - errors[k]:.1%}")
            for k in worst
        ]
        last, said = "p(true)", f"{len(wrong):,} of {len(nodes):,} {part} nodes are wrong."
    else:
        panel = Panel("Error", drawing, ByValue.amount("absolute error", errors, hollow="no value"))
        scores, up, truth = errors[nodes], Axis("mean error"), problem.targets.to_numpy()
        cells = [(rounded(truth[k, 0]), rounded(output[k, 0]), rounded(errors[k])) for k in worst]
        last, said = "Error", f"{len(nodes):,} {part} nodes."
    rows = tuple(
        tuple(shortened(cell, 22) for cell in (graph.names[k], *each))
        for k, each in zip(worst, cells, strict=True)
    )
    header = ("Worst mistakes", "True", "Predicted", last)
    scene = Scene(
        (panel,),
        charts=tuple(_bars(grouping, nodes, scores, up) for grouping in groupings),
        charts_at="beside, wide",
        tables=(Table(header, rows, tuple(graph.names[k] for k in worst)),),
        footnote=f"{said} The number on a bar counts its nodes.",
    )
    return with_scores(scene, run, snapshot)


def _bars(grouping: mistakes.Grouping, nodes: Integers, scores: Floats, up: Axis) -> Chart:
    means, counts = grouping.means(nodes, scores)
    used = np.flatnonzero(counts)
    notes = tuple(f"{count:,}" for count in counts[used])
    bars = Series("", palette.ACCENT, np.arange(len(used)), means[used], "bars", notes)
    names = tuple(grouping.names[k] for k in used)
    across = Axis(grouping.title, (-0.5, len(used) - 0.5), "whole", names)
    return Chart(f"By {grouping.topic}", across, up, (bars,))
