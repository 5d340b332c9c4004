"""A node model's mistakes: on the graph, by kind of node, and the worst in a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gcnviz.analysis import mistakes
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import Axis, ByValue, Chart, Drawing, Marks, Panel, Scene, Series
from gcnviz.figures.training import outcomes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.training.run import Problem, Snapshot

_WORST = 7


def mistake_scene(
    problem: Problem, snapshot: Snapshot, graph: Graph, groupings: Sequence[mistakes.Grouping]
) -> Scene:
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
    rows = (
        tuple(shortened(cell, 22) for cell in (graph.names[k], *each))
        for k, each in zip(worst, cells, strict=True)
    )
    return Scene(
        (panel,),
        charts=tuple(_bars(grouping, nodes, scores, up) for grouping in groupings),
        charts_at="beside, wide",
        table=(("Worst mistakes", "True", "Predicted", last), *rows),
        table_nodes=tuple(graph.names[k] for k in worst),
        readout=said,
        footnote="The number on a bar counts its nodes.",
        epoch=snapshot.epoch,
    )


def _bars(grouping: mistakes.Grouping, nodes: Integers, scores: Floats, up: Axis) -> Chart:
    means, counts = grouping.means(nodes, scores)
    used = np.flatnonzero(counts)
    notes = tuple(f"{count:,}" for count in counts[used])
    bars = Series("", palette.ACCENT, np.arange(len(used)), means[used], "bars", notes)
    names = tuple(grouping.names[k] for k in used)
    across = Axis(grouping.title, (-0.5, len(used) - 0.5), "whole", names)
    return Chart(f"By {grouping.topic}", across, up, (bars,))
