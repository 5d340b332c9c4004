"""What surrounds one node: its nearest in each layer, who sways it, and what an edge is worth."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.explanations import NetworkInputs, influence_on, node_outputs
from gcnviz.analysis.projection import nearest
from gcnviz.analysis.stencil import neighbours
from gcnviz.figures import palette
from gcnviz.figures.numbers import fixed, rounded, shortened
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Lines, Marks, Panel, Scene
from gcnviz.figures.training.run_scenes import RunScenes, grid_columns
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import Task
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run, Snapshot
from gcnviz.wording import counted

_NEAREST, _ROWS = 8, 12


def nearest_nodes(
    run: Run, snapshot: Snapshot, graph: Graph, scenes: RunScenes, node: int
) -> Scene:
    linked, paint = neighbours(graph, node), scenes.truth(run.problem)
    edges = Lines.spokes("its neighbours in the graph", node, linked, palette.MUTED)
    panels, rows = [], []
    for panel, layer in zip(
        scenes.layer_panels(snapshot, paint), snapshot.layers.values(), strict=True
    ):
        near = nearest(layer, node, _NEAREST)
        is_linked = np.isin(near, linked)
        note = f"{is_linked.sum()} of the {len(near)} nearest are neighbours"
        rings = Marks("nearest in that layer", near)
        panels.append(replace(panel, note=note, rings=rings, lines=(edges,), show_edges=False))
        names = (
            ("● " if is_neighbour else "") + shortened(graph.names[k], 11)
            for k, is_neighbour in zip(near, is_linked, strict=True)
        )
        rows.append((shortened(panel.title), *names))
    name = shortened(graph.names[node])
    note = f"with the rings of {panels[-1].title}"
    on_graph = Panel("Graph", scenes.drawing, paint, note, rings=panels[-1].rings, lines=(edges,))
    return Scene(
        (on_graph, *panels),
        columns=len(panels) + 1 if len(panels) < 4 else grid_columns(len(panels) + 1),
        table=((f"Nearest to {name}", *(str(k) for k in range(1, len(rows[0])))), *rows),
        footnote="● is also a neighbour in the graph. Distances use every unit, so the nearest "
        "may look far in a projection.",
        epoch=snapshot.epoch,
    )


def influence(run: Run, snapshot: Snapshot, inputs: NetworkInputs, node: int) -> Scene:
    graph = inputs.graph
    effects, hops = influence_on(inputs, snapshot, node), hops_from(graph, node)
    strongest = np.argsort(-np.abs(effects), kind="stable")[: min(_ROWS, np.count_nonzero(effects))]
    # A node's own features often outweigh all the others, and would leave those grey.
    limit = np.abs(effects[strongest[:2]]).min(initial=np.abs(effects).max())
    paint = ByValue.of("influence", np.where(effects == 0, np.nan, effects), limit, "no influence")
    answer = "the size of its embedding"
    if run.settings.task is Task.NODE_CLASSIFICATION:
        answer = f"“{run.problem.classes.names[snapshot.output[node].argmax()]}”"
    elif run.problem.targets is not None:
        answer = f"its {run.problem.targets.columns[0]}"
    roles, total = run.problem.split.train, np.abs(effects).sum()
    is_taught = np.isin(strongest, roles) & run.settings.task.is_on_nodes
    rows = (
        (
            shortened(graph.names[k]) + (" (labelled)" if taught else ""),
            f"{hops[k]:.0f}",
            fixed(effects[k]),
            f"{abs(effects[k]) / total:.0%}",
        )
        for k, taught in zip(strongest, is_taught, strict=True)
    )
    panel = Panel(
        f"Influence on {shortened(graph.names[node])}",
        Drawing.of(graph),
        paint,
        f"red raises {answer}, blue lowers it",
        rings=Marks("", np.array([node])),
    )
    return Scene(
        (panel,),
        charts_at="beside, narrow",
        table=(("Node", "Hops", "Effect", "Share"), *rows),
        table_nodes=tuple(graph.names[k] for k in strongest),
        readout=f"{np.count_nonzero(effects):,} of {counted(graph.node_count, 'node')} have a say.",
        epoch=snapshot.epoch,
    )


def without_edge(
    run: Run, snapshot: Snapshot, inputs: NetworkInputs, edge: tuple[int, int]
) -> Scene:
    graph = inputs.graph
    before, after = node_outputs(inputs, snapshot), node_outputs(inputs, snapshot, without=edge)
    drawing, names = Drawing.of(graph), run.problem.classes.names
    cut = (Lines("the removed edge", np.array([edge]), palette.POSITIVE, is_dashed=True),)
    panels: list[Panel] = []
    if run.settings.task is Task.NODE_CLASSIFICATION:
        before, after = softmax(before, axis=1), softmax(after, axis=1)
        change, label = np.abs(after - before).max(axis=1), "change in probability"
        is_flipped = before.argmax(axis=1) != after.argmax(axis=1)
        paint = ByClass.of("predicted", Classes(after.argmax(axis=1), names), after.max(axis=1))
        flipped = Marks("changes class", np.flatnonzero(is_flipped))
        panels.append(Panel("Prediction without it", drawing, paint, rings=flipped, lines=cut))
        # Nodes that change class come first.
        ranks = np.where(is_flipped, 1 + change, change)
        said = f" and changes the class of {is_flipped.sum():,}"

        def written(row: Floats) -> str:
            return f"{row.max():.1%} {shortened(names[row.argmax()], 11)}"

    else:
        is_number = run.settings.task is Task.NODE_REGRESSION
        ranks = change = np.linalg.norm(after - before, axis=1)
        label, said = "change, in σ" if is_number else "distance its embedding moves", ""

        def written(row: Floats) -> str:
            return (
                f"{fixed(row[0])} σ"
                if is_number
                else f"length {rounded(float(np.linalg.norm(row)))}"
            )

    moved = ByValue.amount(label, np.where(change > 0, change, np.nan), hollow="unchanged")
    panels.insert(0, Panel("What moves", drawing, moved, label, lines=cut))
    most = np.argsort(-ranks, kind="stable")[: min(_ROWS, np.count_nonzero(change))]
    rows = ((shortened(graph.names[k], 11), written(before[k]), written(after[k])) for k in most)
    one, other = (shortened(graph.names[end]) for end in edge)
    movers = counted(int(np.count_nonzero(change)), "node")
    return Scene(
        tuple(panels),
        columns=len(panels),
        charts_at="beside, narrow",
        table=(("Node", "With", "Without"), *rows),
        readout=f"Removing {one} – {other} moves {movers}{said}.",
        epoch=snapshot.epoch,
    )
