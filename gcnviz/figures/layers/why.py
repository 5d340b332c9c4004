"""Why a node got its answer: whose features sway it, and what one edge more or less does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.layers.explanations import NetworkInputs, influence_on, node_outputs, rewired
from gcnviz.figures import palette
from gcnviz.figures.layers.by_column import by_column
from gcnviz.figures.numbers import fixed, rounded, shortened
from gcnviz.figures.scene import (
    Axis,
    ByClass,
    ByValue,
    Chart,
    Drawing,
    Lines,
    Marks,
    Panel,
    Scene,
    Series,
    Table,
)
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.settings import Task
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.wording import counted

_STRONGEST, _MOST_MOVED = 5, 8


@dataclass(frozen=True, eq=False)
class _Half:
    panels: tuple[Panel, ...]
    tables: tuple[Table, ...]
    sentence: str
    count: int
    """How many nodes have a say, or move."""


def why(run: Run, snapshot: Snapshot, inputs: NetworkInputs, node: int, other: int | None) -> Scene:
    """The edge to `other` is removed, or added if there is none. None changes nothing."""
    unit = 1 if run.problem.targets is None else run.problem.target_scales[1][0]
    effects = {"as it is": unit * influence_on(inputs, snapshot, node).astype(float)}
    influence = _influence(run, snapshot, inputs, node, effects["as it is"])
    change = _Half((), (), f"{shortened(inputs.graph.names[node])} has no such edge to change.", 0)
    if other is not None:
        change = _other_edge(run, snapshot, inputs, (node, other))
        label = "without the edge" if inputs.graph.adjacency[node, other] else "with the new edge"
        effects[label] = unit * influence_on(rewired(inputs, (node, other)), snapshot, node)
    panels = (*influence.panels, *change.panels)
    columns = by_column(inputs, snapshot, node, unit)
    leading = f" Of the columns, “{columns.rows[0][0]}” counts most." if columns else ""
    return Scene(
        panels,
        columns=len(panels),
        charts=(_by_distance(hops_from(inputs.graph, node), effects),),
        charts_at="below, tall",
        tables=(*influence.tables, *filter(None, [columns]), *change.tables),
        readout=f"{influence.sentence}{leading} {change.sentence}",
        epoch=snapshot.epoch,
        facts={
            "epoch": f"{snapshot.epoch:,}",
            "reach": f"{influence.count:,}",
            "moved": f"{change.count:,}",
        },
    )


def _by_distance(hops: Floats, effects: Mapping[str, Floats]) -> Chart:
    """The mean size of one node's influence, by its hops in the graph as it is."""
    is_reachable = np.isfinite(hops)
    rings = hops[is_reachable].astype(int)
    series: list[Series] = []
    for (label, effect), colour in zip(
        effects.items(), (palette.ACCENT, palette.POSITIVE), strict=False
    ):
        means = np.bincount(rings, np.abs(effect[is_reachable])) / np.bincount(rings)
        felt = np.flatnonzero(means)
        style: Literal["line", "dashed"] = "dashed" if series else "line"
        series.append(Series(label, colour, felt, means[felt], style))
        series.append(Series("", colour, felt, means[felt], "dots"))
    farthest = max(int(each.x.max(initial=1)) for each in series)
    across = Axis("hops away", (0, farthest), "whole")
    return Chart("By distance", across, Axis("influence of one node", scale="log"), tuple(series))


def _influence(
    run: Run, snapshot: Snapshot, inputs: NetworkInputs, node: int, effects: Floats
) -> _Half:
    graph, problem, output = inputs.graph, run.problem, snapshot.output
    last = list(snapshot.layers.values())[-1][node]
    if run.settings.task is Task.NODE_CLASSIFICATION:
        answer = f"“{problem.classes.names[output[node].argmax()]}”"
        vote, row = (
            ("logit", output[node]) if run.settings.model_record.has_weights else ("F", last)
        )
        itself = (f"its {vote}, less the mean", row.max() - row.mean())
    elif problem.targets is not None:
        answer, mean = f"its {problem.targets.columns[0]}", problem.target_scales[0][0]
        itself = (f"{fixed(output[node, 0])}, less the mean", output[node, 0] - mean)
    else:
        answer, itself = "the size of its embedding", ("its squared length", last @ last)

    ranked = np.argsort(-np.abs(effects), kind="stable")[: np.count_nonzero(effects)]
    # A node's own features often outweigh all the others, and would leave those grey.
    limit = np.abs(effects[ranked[:2]]).min(initial=np.abs(effects).max())
    panel = Panel(
        f"Influence on {shortened(graph.names[node])}",
        Drawing.of(graph),
        ByValue.of("influence", np.where(effects == 0, np.nan, effects), limit, "no influence"),
        f"red raises {answer}" if effects.any() else "nothing has reached it",
        rings=Marks("", np.array([node])),
    )
    table = _effects(run, inputs, node, effects, ranked, itself)
    verb = "has" if len(ranked) == 1 else "have"
    sentence = f"{len(ranked):,} of {counted(graph.node_count, 'node')} {verb} a say."
    return _Half((panel,), (table,), sentence, len(ranked))


def _effects(
    run: Run,
    inputs: NetworkInputs,
    node: int,
    effects: Floats,
    ranked: Integers,
    itself: tuple[str, float],
) -> Table:
    """The effects add up to the answer only in a network with no bias and no tanh."""
    names, hops = inputs.graph.names, hops_from(inputs.graph, node)
    listed, rest = ranked[:_STRONGEST], ranked[_STRONGEST:]

    def sums(nodes: Integers) -> tuple[str, str]:
        share = np.abs(effects[nodes]).sum() / (np.abs(effects).sum() or 1)
        return fixed(effects[nodes].sum()), f"{share:.0%}"

    rows: list[tuple[str, ...]] = []
    for k in listed:
        label = shortened(names[k])
        if run.settings.task.is_on_nodes and k in run.problem.split.train:
            label += " (labelled)"
        rows.append((label, f"{hops[k]:.0f}", *sums(np.array([k]))))
    if len(rest):
        rows.append((f"{len(rest):,} more", "", *sums(rest)))
    rows += [("total", "", *sums(ranked)), (itself[0], "", fixed(itself[1]), "")]
    nodes = (*(names[k] for k in listed), *[None] * (len(rows) - len(listed)))
    return Table(("Influence of", "Hops", "Effect", "Share"), tuple(rows), nodes)


def _other_edge(
    run: Run, snapshot: Snapshot, inputs: NetworkInputs, edge: tuple[int, int]
) -> _Half:
    graph, problem = inputs.graph, run.problem
    before, after = (node_outputs(each, snapshot) for each in (inputs, rewired(inputs, edge)))
    verb, state, now = ("Adding", "new", "With it")
    if graph.adjacency[edge]:
        verb, state, now = ("Removing", "removed", "Without it")
    drawing, names = Drawing.of(graph), problem.classes.names
    cut = (Lines(f"the {state} edge", np.array([edge]), palette.POSITIVE, is_dashed=True),)
    panels: list[Panel] = []
    written: Callable[[Floats], str]
    is_flipped, said = np.zeros(graph.node_count, bool), ""
    if run.settings.task is Task.NODE_CLASSIFICATION:
        before, after = softmax(before, axis=1), softmax(after, axis=1)
        change, label = np.abs(after - before).max(axis=1), "change in probability"
        is_flipped = before.argmax(axis=1) != after.argmax(axis=1)
        paint = ByClass.of("predicted", Classes(after.argmax(axis=1), names), after.max(axis=1))
        flipped = Marks("changes class", np.flatnonzero(is_flipped))
        title = f"Prediction {now.lower()}"
        panels.append(Panel(title, drawing, paint, rings=flipped, lines=cut, picks=True))
        how_many = counted(len(flipped.nodes), "node") if is_flipped.any() else "none"
        said = f", and changes the class of {how_many}"

        def written(row: Floats) -> str:
            return f"{row.max():.1%} {shortened(names[row.argmax()], 22)}"

    elif problem.targets is not None:
        mean, spread = problem.target_scales
        before, after = mean + spread * before, mean + spread * after
        change, label = np.abs(after - before)[:, 0], f"change in {problem.targets.columns[0]}"

        def written(row: Floats) -> str:
            return fixed(row[0])

    else:
        change, label = np.linalg.norm(after - before, axis=1), "distance its embedding moves"

        def written(row: Floats) -> str:
            return f"length {rounded(float(np.linalg.norm(row)))}"

    moved = ByValue.amount(label, np.where(change > 0, change, np.nan), hollow="unchanged")
    panels.insert(0, Panel("What moves", drawing, moved, label, lines=cut, picks=True))
    # The node itself comes first, and then those that change class.
    movers = np.lexsort((-change, ~is_flipped))[: np.count_nonzero(change)]
    listed = [edge[0], *movers[movers != edge[0]]][:_MOST_MOVED]
    rows = tuple((shortened(graph.names[k]), written(before[k]), written(after[k])) for k in listed)
    table = Table(("Node", "As it is", now), rows, tuple(graph.names[k] for k in listed))
    one, other = (shortened(graph.names[end]) for end in edge)
    sentence = f"{verb} {one} – {other} moves {counted(len(movers), 'node')}{said}."
    return _Half(tuple(panels), (table,), sentence, len(movers))
