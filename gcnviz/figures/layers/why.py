"""Why a node got its answer: whose features sway it, and what one of its edges is worth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.explanations import NetworkInputs, influence_on, node_outputs
from gcnviz.figures import palette
from gcnviz.figures.numbers import fixed, rounded, shortened
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Lines, Marks, Panel, Scene, Table
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.settings import Task
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run, Snapshot
from gcnviz.wording import counted

_STRONGEST, _MOST_MOVED = 5, 8


@dataclass(frozen=True, eq=False)
class _Half:
    panels: tuple[Panel, ...]
    tables: tuple[Table, ...]
    sentence: str
    count: int
    """How many nodes have a say, or move."""


def why(
    run: Run, snapshot: Snapshot, inputs: NetworkInputs, node: int, neighbour: int | None
) -> Scene:
    """`neighbour` is the other end of the edge to remove, or None for a node that has no edge."""
    influence = _influence(run, snapshot, inputs, node)
    name = shortened(inputs.graph.names[node])
    removal = _Half((), (), f"{name} has no edge to remove.", 0)
    if neighbour is not None:
        removal = _without_edge(run, snapshot, inputs, (node, neighbour))
    panels = (*influence.panels, *removal.panels)
    return Scene(
        panels,
        columns=len(panels),
        tables=(*influence.tables, *removal.tables),
        readout=f"{influence.sentence} {removal.sentence}",
        epoch=snapshot.epoch,
        facts={
            "epoch": f"{snapshot.epoch:,}",
            "reach": f"{influence.count:,}",
            "moved": f"{removal.count:,}",
        },
    )


def _influence(run: Run, snapshot: Snapshot, inputs: NetworkInputs, node: int) -> _Half:
    graph, problem, output = inputs.graph, run.problem, snapshot.output
    effects = influence_on(inputs, snapshot, node).astype(float)
    if run.settings.task is Task.NODE_CLASSIFICATION:
        answer = f"“{problem.classes.names[output[node].argmax()]}”"
        itself = ("its logit, less the mean", output[node].max() - output[node].mean())
    elif problem.targets is not None:
        (mean, *_), (spread, *_) = problem.target_scales
        effects, answer = spread * effects, f"its {problem.targets.columns[0]}"
        itself = (f"{fixed(output[node, 0])}, less the mean", output[node, 0] - mean)
    else:
        answer, embedding = "the size of its embedding", list(snapshot.layers.values())[-1][node]
        itself = ("its squared length", embedding @ embedding)

    ranked = np.argsort(-np.abs(effects), kind="stable")[: np.count_nonzero(effects)]
    # A node's own features often outweigh all the others, and would leave those grey.
    limit = np.abs(effects[ranked[:2]]).min(initial=np.abs(effects).max())
    panel = Panel(
        f"Influence on {shortened(graph.names[node])}",
        Drawing.of(graph),
        ByValue.of("influence", np.where(effects == 0, np.nan, effects), limit, "no influence"),
        f"red raises {answer}",
        rings=Marks("", np.array([node])),
    )
    table = _effects(run, inputs, node, effects, ranked, itself)
    sentence = f"{len(ranked):,} of {counted(graph.node_count, 'node')} have a say."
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


def _without_edge(
    run: Run, snapshot: Snapshot, inputs: NetworkInputs, edge: tuple[int, int]
) -> _Half:
    graph, problem = inputs.graph, run.problem
    before, after = node_outputs(inputs, snapshot), node_outputs(inputs, snapshot, without=edge)
    drawing, names = Drawing.of(graph), problem.classes.names
    cut = (Lines("the removed edge", np.array([edge]), palette.POSITIVE, is_dashed=True),)
    panels: list[Panel] = []
    written: Callable[[Floats], str]
    is_flipped, said = np.zeros(graph.node_count, bool), ""
    if run.settings.task is Task.NODE_CLASSIFICATION:
        before, after = softmax(before, axis=1), softmax(after, axis=1)
        change, label = np.abs(after - before).max(axis=1), "change in probability"
        is_flipped = before.argmax(axis=1) != after.argmax(axis=1)
        paint = ByClass.of("predicted", Classes(after.argmax(axis=1), names), after.max(axis=1))
        flipped = Marks("changes class", np.flatnonzero(is_flipped))
        title = "Prediction without it"
        panels.append(Panel(title, drawing, paint, rings=flipped, lines=cut, picks=True))
        said = f", and changes the class of {is_flipped.sum() or 'none'}"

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
    table = Table(("Node", "With the edge", "Without"), rows, tuple(graph.names[k] for k in listed))
    one, other = (shortened(graph.names[end]) for end in edge)
    sentence = f"Removing {one} – {other} moves {counted(len(movers), 'node')}{said}."
    return _Half(tuple(panels), (table,), sentence, len(movers))
