"""A model's mistakes: drawn, by kind of node or size of graph, and the worst in a table."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gcnviz.analysis.outcomes import mistakes
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.pooling.member import Member, answer_in_words
from gcnviz.figures.scene import Axis, ByValue, Chart, Drawing, Marks, Panel, Scene, Series, Table
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.scores import with_scores
from gcnviz.graphs.graph import Dataset, Floats, Graph, GraphSet, Integers
from gcnviz.graphs.layout import member_of
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot

_WORST_NODES, _WORST_GRAPHS = 7, 6
_groupings = lru_cache(maxsize=8)(mistakes.groupings)


def has_mistakes_to_study(run: Run) -> bool:
    has_output = run.problem.pairs is None and run.has_output
    return has_output and len(run.problem.split.scored) > 0


def mistake_scene(run: Run, snapshot: Snapshot, data: Dataset) -> Scene:
    problem, output = run.problem.at(snapshot), snapshot.output
    if not (output.size and len(problem.split.scored)):
        return Scene((), readout="Nothing was scored in this epoch.", epoch=snapshot.epoch)
    scored, wrong = problem.split.scored, mistakes.worst_mistakes(problem, output)
    part = "test" if len(problem.split.test) else "labelled"
    if isinstance(data, GraphSet):
        worst, noun, groupings = wrong[:_WORST_GRAPHS], "graphs", [mistakes.by_size(data)]
        panels = tuple(_wrong_graph(data, int(k), problem, output) for k in worst)
    else:
        worst, noun, groupings = wrong[:_WORST_NODES], "nodes", _groupings(data, run.problem)
        panels = (_on_the_graph(data, wrong, problem, snapshot),)
    if problem.targets is None:
        scores, up = 1.0 * ~np.isin(scored, wrong), Axis("accuracy", (0, 1.08), "share")
        said = f"{len(wrong):,} of {len(scored):,} {part} {noun} are wrong."
    else:
        scores, up = mistakes.errors(problem, output)[scored], Axis("mean error")
        said = f"{len(scored):,} {part} {noun}."
    scene = Scene(
        panels,
        columns=2 if len(panels) > 2 else 1,
        charts=tuple(_bars(grouping, scored, scores, up) for grouping in groupings),
        charts_at="beside" if isinstance(data, GraphSet) else "beside, wide",
        tables=(_table(data.names, worst, problem, output),),
        footnote=f"{said} The number on a bar counts its {noun}.",
    )
    return with_scores(scene, run, snapshot)


def _on_the_graph(graph: Graph, wrong: Integers, problem: Problem, snapshot: Snapshot) -> Panel:
    drawing = Drawing.of(graph)
    if problem.targets is None:
        panel = outcomes.classified(drawing, problem, snapshot, mark_mistakes=False).panel
        return replace(panel, crosses=Marks("wrong", wrong))
    errors = mistakes.errors(problem, snapshot.output)
    return Panel("Error", drawing, ByValue.amount("absolute error", errors, hollow="no value"))


def _wrong_graph(graphs: GraphSet, number: int, problem: Problem, output: Floats) -> Panel:
    member = Member(number, member_of(graphs, number))
    note = f"taken for {answer_in_words(problem, output[number])}"
    return replace(member.as_given(problem), note=note, picks=True)


def _table(names: list[str], worst: Integers, problem: Problem, output: Floats) -> Table:
    errors, classes = mistakes.errors(problem, output), problem.classes
    if problem.targets is None:
        last = "p(true)"
        cells = [
            (
                classes.names[classes.codes[k]],
                classes.names[output[k].argmax()],
                f"{1 - errors[k]:.1%}",
            )
            for k in worst
        ]
    else:
        last, truth = "Error", problem.targets.to_numpy()
        cells = [(rounded(truth[k, 0]), rounded(output[k, 0]), rounded(errors[k])) for k in worst]
    rows = tuple(
        tuple(shortened(cell, 22) for cell in (names[k], *each))
        for k, each in zip(worst, cells, strict=True)
    )
    return Table(
        ("Worst mistakes", "True", "Predicted", last), rows, tuple(names[k] for k in worst)
    )


def _bars(grouping: mistakes.Grouping, nodes: Integers, scores: Floats, up: Axis) -> Chart:
    means, counts = grouping.means(nodes, scores)
    used = np.flatnonzero(counts)
    notes = tuple(f"{count:,}" for count in counts[used])
    bars = Series("", palette.ACCENT, np.arange(len(used)), means[used], "bars", notes)
    names = tuple(grouping.names[k] for k in used)
    across = Axis(grouping.title, (-0.5, len(used) - 0.5), "whole", names)
    return Chart(f"By {grouping.topic}", across, up, (bars,))
