"""The products behind a node's sum as heatmaps: its own messages, or the whole graph's matrices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from gcnviz.analysis.layers.attention import attention_at
from gcnviz.analysis.layers.explanations import NetworkInputs, explain_nodes
from gcnviz.figures.layers.terms import SUM, Term, symbols_of
from gcnviz.figures.scene import Heatmap, Scene
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.nn.steps import Messages, Steps
from gcnviz.training.snapshot import Snapshot

_MOST_INPUTS, _MOST_COLUMNS, _MOST_FRAMES, _MOST_THETAS = 12, 40, 7, 3


def message_products(terms: Sequence[Term], units: Integers) -> tuple[Heatmap, ...]:
    """The inputs of the table's terms, times Θ."""
    if not terms:
        return ()
    kinds = {term.messages.symbols.theta: term.messages for term in terms}
    main = max((term.messages for term in terms), key=lambda each: len(each.senders))
    inputs = vstack([term.messages.inputs[[term.row]] for term in terms], format="csr")
    columns, across = _largest_columns(inputs, _MOST_INPUTS)
    labels = tuple(term.label for term in terms)
    own, written = units - main.first_unit, symbols_of(main)
    title = ", ".join(sorted({symbols_of(term.messages).inputs for term in terms}))
    rows = _signed(title, inputs[:, columns].toarray(), (across, ""), written.inputs)
    if not written.theta:
        return (replace(rows, row_names=labels),)
    thetas = []
    for symbol in sorted(kinds)[:_MOST_THETAS]:
        thetas.append(
            _signed(f"× {symbol}", kinds[symbol].theta[columns][:, own], ("unit", across), symbol)
        )
    if hidden := len(kinds) - len(thetas):
        thetas[-1] = replace(thetas[-1], note=f"and {hidden} more")
    values = np.array([term.messages.values[term.row, own] for term in terms])
    products = _signed("=", values, ("unit", ""), "")
    return replace(rows, row_names=labels), *thetas, replace(products, row_names=labels)


def matrix_form(
    scene: Scene,
    inputs: NetworkInputs,
    snapshot: Snapshot,
    layer: int,
    node: int,
    steps: Steps,
    units: Integers,
) -> Scene:
    """Â · H · Θ for all nodes at once, with the node's row framed, and its senders' rows in H."""
    places = [k for k, each in enumerate(steps.messages) if units[0] in each.units]
    of_others = [k for k in places if not steps.messages[k].symbols.is_own]
    place = (of_others or places)[-1]
    messages = steps.messages[place]
    matrix, source = _coefficients(inputs, snapshot, layer, place), csr_array(messages.source)
    theta = messages.theta[:, units - messages.first_unit]
    columns, across = _largest_columns(source, _MOST_COLUMNS)
    (name, rows, weights), written = messages.symbols, symbols_of(messages)
    rows = "X" if rows == "H" and not layer else rows
    first = _signed(_bare(name), matrix, ("sender u", "node v"), written.coefficient)
    second = _signed(f"· {rows}", source[:, columns].toarray(), (across, "node u"), written.inputs)
    third = _signed(f"· {weights}", theta[columns], ("unit", across), weights)
    product = _signed("=", matrix @ (source @ theta), ("unit", "node v"), SUM)
    heatmaps = (
        replace(first, framed_rows=(node,)),
        replace(second, framed_rows=_few(messages)),
        *([third] if weights else []),
        replace(product, framed_rows=(node,)),
    )
    said = f" The matrices are those of one of its {len(places)} terms." if len(places) > 1 else ""
    return replace(scene, heatmaps=heatmaps, footnote=scene.footnote + said)


def _coefficients(inputs: NetworkInputs, snapshot: Snapshot, layer: int, place: int) -> Floats:
    """For one kind of messages, or one head, a row of coefficients for each node."""
    count = inputs.graph.node_count
    matrix = np.zeros((count, count))
    if heads := attention_at(inputs, snapshot, layer):
        matrix[heads[place].receivers, heads[place].senders] = heads[place].coefficients
        return matrix
    for node, steps in enumerate(explain_nodes(inputs, snapshot, layer, range(count))):
        matrix[node, steps.messages[place].senders] = steps.messages[place].coefficients
    return matrix


def _few(messages: Messages) -> tuple[int, ...]:
    """The senders, unless they are so many that their frames would hide the matrix."""
    return () if len(messages.senders) > _MOST_FRAMES else tuple(messages.senders.tolist())


def _bare(matrix: str) -> str:
    return matrix[1:-1] if matrix.startswith("(") and matrix.endswith(")") else matrix


def _largest_columns(inputs: csr_array, most: int) -> tuple[Integers, str]:
    """A wide input is cut to its largest entries, and its axis says so."""
    sizes = abs(inputs).sum(axis=0)
    if len(sizes) <= most:
        return np.arange(len(sizes)), "input unit"
    used = min(max(np.count_nonzero(sizes), 1), most)
    return np.sort(np.argsort(-sizes, kind="stable")[:used]), f"{used} of {len(sizes):,} inputs"


def _signed(title: str, values: Floats, axes: tuple[str, str], symbol: str) -> Heatmap:
    return replace(Heatmap.of(title, values, axes), is_signed=True, symbol=symbol)
