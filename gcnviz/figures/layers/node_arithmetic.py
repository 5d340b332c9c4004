"""One layer's sum for one node, written out under its formula, beside its receptive field."""

from dataclasses import replace
from enum import StrEnum

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.layers.explanations import NetworkInputs, explain_nodes
from gcnviz.figures import palette
from gcnviz.figures.layers.products import matrix_form, message_products
from gcnviz.figures.layers.terms import RESULT, SUM, Term, formula_of, symbols_of, terms_of
from gcnviz.figures.numbers import fixed, shortened
from gcnviz.figures.scene import ByClass, Drawing, Lines, Marks, Panel, Scene, Table
from gcnviz.figures.training.unit_names import numbered, unit_names
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.steps import Steps
from gcnviz.settings import Head, Task
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.wording import counted

UNITS_IN_TABLE, MOST_NODES_IN_MATRICES, _TERMS_IN_TABLE, _MOST_HOPS = 7, 40, 7, 8
_LETTERS_IN_HEADER = 70
"""In a line of it. A name wraps at its spaces."""


class Beneath(StrEnum):
    """What stands beneath the table."""

    ATTENTION = "attention"
    MATRICES = "matrices"
    MESSAGES = "messages"


def node_arithmetic(
    run: Run,
    snapshot: Snapshot,
    inputs: NetworkInputs,
    node: int,
    layer: int,
    first: int,
    beneath: Beneath = Beneath.MESSAGES,
) -> Scene:
    """`first` is the first unit that the table shows. Of several heads, it shows that unit's."""
    graph, (steps,) = inputs.graph, explain_nodes(inputs, snapshot, layer, [node])
    kinds = [each for each in steps.messages if first in each.units]
    last = min(first + UNITS_IN_TABLE, kinds[0].units.stop, len(steps.output))
    units = np.arange(first, last)
    terms = terms_of(graph, kinds, units)
    senders = np.concatenate([each.senders for each in kinds])
    field = _receptive_field(graph, node, run.reach(layer + 1, snapshot), senders)
    assert isinstance(field.paint, ByClass)
    scene = Scene(
        (field,),
        facts={
            "epoch": f"{snapshot.epoch:,}",
            "layer": str(layer + 1),
            "reach": f"{(field.paint.codes >= 0).sum():,}",
            "value": fixed(steps.output[first]),
        },
        charts_at="beside, wide",
        tables=(_table(run, snapshot, layer, node, steps, terms, units),),
        formula=formula_of(steps, kinds),
        footnote=_ending(run, snapshot, layer, node, steps),
        epoch=snapshot.epoch,
    )
    if (inner := kinds[0].theta.shape[1]) > len(steps.output):
        said = f"The table has {len(units)} of the sum's {inner} units, and all go into the result."
        scene = replace(scene, footnote=f"{said} {scene.footnote}")
    if not all(each.symbols.matrix for each in kinds):
        said = "A max has no matrix form: a sender counts only where its input is the largest."
        scene = replace(scene, footnote=f"{said} {scene.footnote}")
    elif beneath is Beneath.MATRICES:
        return matrix_form(scene, inputs, snapshot, layer, node, steps, units)
    return replace(scene, heatmaps=message_products(terms[:_TERMS_IN_TABLE], units))


def _table(
    run: Run,
    snapshot: Snapshot,
    layer: int,
    node: int,
    steps: Steps,
    terms: list[Term],
    units: Integers,
) -> Table:
    rows, symbols = [], []

    def add(
        label: str, values: Floats, symbol: str, coefficient: tuple[str, str] = ("", "")
    ) -> None:
        rows.append((label, coefficient[0], *map(fixed, values)))
        symbols.append((symbol, coefficient[1], *[symbol] * len(values)))

    listed, others = terms[:_TERMS_IN_TABLE], terms[_TERMS_IN_TABLE:]
    for term in listed:
        coefficient = fixed(term.coefficient), symbols_of(term.messages).coefficient
        add(term.label, term.contribution, SUM, coefficient)
    if others:
        rest = steps.aggregate(np.array([term.contribution for term in others]))
        add(f"{len(others):,} more", rest, SUM)
    (aggregation, total), *updated = steps.stages()
    add(aggregation, total[units], SUM if updated else RESULT)
    for words, values in updated:
        add(words, values[units], words)
    is_answer = layer + 1 == len(snapshot.layers) and run.settings.head is Head.CONVOLUTION
    if is_answer and run.problem.targets is not None:
        add("in the target's units", snapshot.output[node, units], "")

    # The sum inside a layer that is wider than its answer has no column for each class.
    is_inner = len(total) != len(steps.output)
    names = numbered(len(total)) if is_inner else unit_names(run, snapshot, layer)
    room = _LETTERS_IN_HEADER // len(units)
    header = [" ".join(shortened(w, room) for w in shortened(names[k], 30).split()) for k in units]
    nodes = (*(term.sender for term in listed), *[None] * (len(rows) - len(listed)))
    return Table(("Message from", "c", *header), tuple(rows), nodes, tuple(symbols))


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
        lines=(Lines.spokes("neighbours in this sum", node, linked),),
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
        said += " Then comes hW + b."
    if run.settings.task is Task.NODE_REGRESSION:
        assert run.problem.targets is not None
        return f"{said} It predicts {fixed(output[0])} for {run.problem.targets.columns[0]}."
    name = run.problem.classes.names[output.argmax()]
    if not run.settings.model_record.has_weights:
        if not steps.output.any():
            return f"By step {snapshot.epoch:,} no label has reached it. Press Step."
        share = softmax(output).max()
        return f"By step {snapshot.epoch:,}, {share:.0%} of what has reached it is “{name}”."
    return f"{said} Softmax then gives “{name}” {softmax(output).max():.0%}."
