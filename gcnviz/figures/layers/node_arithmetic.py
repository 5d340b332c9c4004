"""One layer's sum for one node, written out, beside that node's receptive field."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.replica import Arithmetic, Replica
from gcnviz.errors import counted
from gcnviz.figures import palette
from gcnviz.figures.numbers import fixed, shortened, subscript
from gcnviz.figures.scene import ByClass, Drawing, Heatmap, Lines, Marks, Panel, Scene
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.settings import Activation, Head, Task
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run, Snapshot

UNITS_IN_TABLE, _TERMS_IN_TABLE, _MOST_INPUTS, _MOST_HOPS = 7, 7, 12, 8
_ACTIVATIONS = {Activation.RELU: "ReLU(sum)", Activation.TANH: "tanh(sum)"}


def node_arithmetic(
    run: Run, snapshot: Snapshot, graph: Graph, replica: Replica, node: int, layer: int, first: int
) -> Scene:
    """`first` is the first unit that the table shows."""
    sums = replica.arithmetic(snapshot, layer, node)
    largest = np.argsort(-np.abs(sums.contributions).sum(axis=1), kind="stable")
    shown, others = largest[:_TERMS_IN_TABLE], largest[_TERMS_IN_TABLE:]
    units = np.arange(len(sums.output))[first : first + UNITS_IN_TABLE]
    labels = [
        shortened(graph.names[sums.nodes[term]], 12)
        + f", T{subscript(sums.degrees[term])}" * (len(sums.thetas) > 1)
        for term in shown
    ]

    def row(label: str, values: Floats, coefficient: str = "") -> tuple[str, ...]:
        return label, coefficient, *map(fixed, values[units])

    terms = [
        row(label, sums.contributions[term], fixed(sums.coefficients[term]))
        for label, term in zip(labels, shown, strict=True)
    ]
    totals = (
        {f"{len(others):,} more": sums.contributions[others].sum(axis=0)} if len(others) else {}
    )
    totals["sum"] = sums.contributions.sum(axis=0)
    if not sums.is_linear:
        totals[_ACTIVATIONS[run.settings.activation]] = sums.activated
    if sums.residual is not None:
        totals["+ its input"] = sums.output
    header = ("c · hᵤΘ from u", "c", *(f"unit {k + 1}" for k in units))
    field = _receptive_field(graph, node, (layer + 1) * replica.reach, sums.nodes)
    assert isinstance(field.paint, ByClass)
    return Scene(
        (field,),
        facts={"layer": str(layer + 1), "reach": f"{(field.paint.codes >= 0).sum():,}"},
        charts_at="beside, wide",
        heatmaps=_product(sums, shown, units, tuple(labels)),
        table=(header, *terms, *(row(*total) for total in totals.items())),
        table_nodes=(*(graph.names[u] for u in sums.nodes[shown]), *[None] * len(totals)),
        footnote=_ending(run, snapshot, layer, node, sums),
        epoch=snapshot.epoch,
    )


def _receptive_field(graph: Graph, node: int, reach: int, terms: Integers) -> Panel:
    hops = hops_from(graph, node)
    codes = np.where(hops <= reach, np.minimum(hops, _MOST_HOPS), -1).astype(int)
    sizes = np.bincount(codes[codes >= 0])
    names = (
        f"{counted(k, 'hop')}{' or more' * (k == _MOST_HOPS)} ({size:,})" if k else "the node"
        for k, size in enumerate(sizes)
    )
    paint = ByClass("path within reach", codes, tuple(names), palette.ramp(max(len(sizes), 3)))
    linked = np.unique(terms[hops[terms] == 1])
    return Panel(
        f"Receptive field of {shortened(graph.names[node])}",
        Drawing.of(graph),
        paint,
        f"{sizes.sum():,} of {graph.node_count:,}",
        rings=Marks("", np.array([node])),
        lines=(Lines.spokes("in this sum", node, linked),),
    )


def _product(
    sums: Arithmetic, terms: Integers, units: Integers, labels: tuple[str, ...]
) -> tuple[Heatmap, ...]:
    """The inputs of the table's terms, times Θ. A wide input is cut to its largest entries."""
    if not len(terms):
        return ()
    inputs = sums.inputs[terms]
    sizes = abs(inputs).sum(axis=0)
    columns, across = np.arange(len(sizes)), "input unit"
    if len(sizes) > _MOST_INPUTS:
        used = min(max(np.count_nonzero(sizes), 1), _MOST_INPUTS)
        columns = np.sort(np.argsort(-sizes, kind="stable")[:used])
        across = f"{used} of {len(sizes):,} inputs"
    thetas = np.hstack(list(sums.thetas[:, columns][:, :, units]))
    of_units = "unit" if len(sums.thetas) == 1 else "unit, for each k"
    rows = Heatmap.of("hᵤ", inputs[:, columns].toarray(), (across, ""))
    products = Heatmap.of("= hᵤΘ", sums.products[terms][:, units], ("unit", ""))
    return (
        replace(rows, row_names=labels, is_signed=True),
        replace(Heatmap.of("× Θ", thetas, (of_units, across)), is_signed=True),
        replace(products, row_names=labels, is_signed=True),
    )


def _ending(run: Run, snapshot: Snapshot, layer: int, node: int, sums: Arithmetic) -> str:
    """Say what becomes of the last row, and how near it is to what the network computed."""
    gap = np.abs(sums.output - list(snapshot.layers.values())[layer][node]).max()
    said = f"The last row is the network's own output of layer {layer + 1}, within {gap:.0e}."
    if layer + 1 < len(snapshot.layers) or not run.settings.task.is_on_nodes:
        return said
    output = snapshot.output[node]
    if run.settings.head is Head.LINEAR:
        said += " The head hW + b follows."
    if run.settings.task is Task.NODE_REGRESSION:
        return f"{said} In the target's units, that predicts {fixed(output[0])}."
    name = run.problem.classes.names[output.argmax()]
    return f"{said} Softmax then gives “{name}” {softmax(output).max():.0%}."
