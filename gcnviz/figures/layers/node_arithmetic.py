"""One layer's sum for one node, written out, beside that node's receptive field."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack
from scipy.special import softmax

from gcnviz.analysis.explanations import NetworkInputs, explain_node
from gcnviz.figures import palette
from gcnviz.figures.numbers import fixed, shortened
from gcnviz.figures.scene import ByClass, Drawing, Heatmap, Lines, Marks, Panel, Scene, Table
from gcnviz.figures.training.unit_names import unit_names
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.steps import Messages, Steps
from gcnviz.settings import Head, Task
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run, Snapshot
from gcnviz.wording import counted

UNITS_IN_TABLE, _TERMS_IN_TABLE, _MOST_INPUTS, _MOST_HOPS = 7, 7, 12, 8
_LETTERS_IN_HEADER = 70
"""In a line of it. A name wraps at its spaces."""


@dataclass(frozen=True, eq=False)
class _Term:
    """One message: the `row` of a kind of `messages`, and its `place` among all of them."""

    messages: Messages
    row: int
    place: int
    sender: str
    label: str


def node_arithmetic(
    run: Run, snapshot: Snapshot, inputs: NetworkInputs, node: int, layer: int, first: int
) -> Scene:
    """`first` is the first unit that the table shows."""
    graph, steps = inputs.graph, explain_node(inputs, snapshot, layer, node)
    contributions, stages = steps.contributions, steps.stages()
    largest = np.argsort(-np.abs(contributions).sum(axis=1), kind="stable")
    terms = [_term(graph, steps, place) for place in largest[:_TERMS_IN_TABLE]]
    if len(others := largest[_TERMS_IN_TABLE:]):
        stages.insert(0, (f"{len(others):,} more", steps.aggregate(contributions[others])))
    units = np.arange(contributions.shape[1])[first : first + UNITS_IN_TABLE]

    def row(label: str, values: Floats, coefficient: str = "") -> tuple[str, ...]:
        return label, coefficient, *map(fixed, values[units])

    names = unit_names(run, snapshot, layer)
    room = _LETTERS_IN_HEADER // len(units)
    header = [" ".join(shortened(w, room) for w in shortened(names[k], 30).split()) for k in units]
    is_answer = layer + 1 == len(snapshot.layers) and run.settings.head is Head.CONVOLUTION
    if is_answer and run.problem.targets is not None:
        stages.append(("in the target's units", snapshot.output[node]))
    table = []
    for term in terms:
        coefficient = fixed(term.messages.coefficients[term.row])
        table.append(row(term.label, contributions[term.place], coefficient))
    table += [row(*stage) for stage in stages]

    reach = (layer + 1) * run.settings.model_record.reach(run.settings)
    senders = np.concatenate([messages.senders for messages in steps.messages])
    field = _receptive_field(graph, node, reach, senders)
    assert isinstance(field.paint, ByClass)
    nodes = (*(term.sender for term in terms), *[None] * len(stages))
    return Scene(
        (field,),
        facts={
            "epoch": f"{snapshot.epoch:,}",
            "layer": str(layer + 1),
            "reach": f"{(field.paint.codes >= 0).sum():,}",
            "value": fixed(steps.output[units[0]]),
        },
        charts_at="beside, wide",
        heatmaps=_product(steps, terms, units),
        tables=(Table(("c · hᵤΘ from u", "c", *header), tuple(table), nodes),),
        footnote=_ending(run, snapshot, layer, node, steps),
        epoch=snapshot.epoch,
    )


def _term(graph: Graph, steps: Steps, place: int) -> _Term:
    row = place
    for messages in steps.messages:
        if row < len(messages.senders):
            break
        row -= len(messages.senders)
    sender = graph.names[messages.senders[row]]
    label = shortened(sender, 12)
    if len(steps.messages) > 1:
        label += f", {messages.label}"
    return _Term(messages, row, place, sender, label)


def _receptive_field(graph: Graph, node: int, reach: int, terms: Integers) -> Panel:
    hops = hops_from(graph, node)
    codes = np.where(hops <= reach, np.minimum(hops, _MOST_HOPS), -1).astype(int)
    sizes = np.bincount(codes[codes >= 0])
    names = ["the node"]
    for count, size in list(enumerate(sizes))[1:]:
        further = " or more" if count == _MOST_HOPS else ""
        names.append(f"{counted(count, 'hop')}{further} ({size:,})")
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


def _product(steps: Steps, terms: list[_Term], units: Integers) -> tuple[Heatmap, ...]:
    """The inputs of the table's terms, times Θ. A wide input is cut to its largest entries."""
    if not terms:
        return ()
    inputs = vstack([term.messages.inputs[[term.row]] for term in terms], format="csr")
    values = np.array([term.messages.values[term.row] for term in terms])
    labels = tuple(term.label for term in terms)
    sizes = abs(inputs).sum(axis=0)
    columns, across = np.arange(len(sizes)), "input unit"
    if len(sizes) > _MOST_INPUTS:
        used = min(max(np.count_nonzero(sizes), 1), _MOST_INPUTS)
        columns = np.sort(np.argsort(-sizes, kind="stable")[:used])
        across = f"{used} of {len(sizes):,} inputs"
    thetas = np.hstack([messages.theta[columns][:, units] for messages in steps.messages])
    of_units = "unit" if len(steps.messages) == 1 else "unit, for each Θ"
    rows = Heatmap.of("hᵤ", inputs[:, columns].toarray(), (across, ""))
    products = Heatmap.of("= hᵤΘ", values[:, units], ("unit", ""))
    return (
        replace(rows, row_names=labels, is_signed=True),
        replace(Heatmap.of("× Θ", thetas, (of_units, across)), is_signed=True),
        replace(products, row_names=labels, is_signed=True),
    )


def _ending(run: Run, snapshot: Snapshot, layer: int, node: int, steps: Steps) -> str:
    """Say what becomes of the result, and how near it is to what the network computed."""
    gap = np.abs(steps.output - list(snapshot.layers.values())[layer][node]).max()
    nearness = f"within {gap:.0e}" if gap else "exactly"
    said = f"That is the network's own output of layer {layer + 1}, {nearness}."
    if layer + 1 < len(snapshot.layers) or not run.settings.task.is_on_nodes:
        return said
    output = snapshot.output[node]
    if run.settings.head is Head.LINEAR:
        said += " The head hW + b follows."
    if run.settings.task is Task.NODE_REGRESSION:
        assert run.problem.targets is not None
        return f"{said} It predicts {fixed(output[0])} for {run.problem.targets.columns[0]}."
    name = run.problem.classes.names[output.argmax()]
    return f"{said} Softmax then gives “{name}” {softmax(output).max():.0%}."
