"""One round of message passing as a picture: each node's arithmetic, and one node's tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from gcnviz.analysis.demonstrations.message_passing import Passing, Rule
from gcnviz.figures import palette
from gcnviz.figures.numbers import shortened
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.graphs.layout import positions_of
from gcnviz.wording import counted

_MOST_LEAVES = 48


@dataclass(frozen=True)
class NodeInRound:
    """`sent` is its number before the round, and `arithmetic` has the words of its sum."""

    name: str
    label: str
    colour: str
    x: float
    y: float
    start: int
    sent: str
    value: str
    senders: list[int]
    arithmetic: list[str]


@dataclass(frozen=True)
class Branch:
    """A `node` in the tree, `depth` rounds before the one shown. `across` runs from 0 to 1."""

    node: int
    value: str
    depth: int
    across: float
    children: list["Branch"]


@dataclass(frozen=True)
class RoundPicture:
    round: int
    nodes: list[NodeInRound]
    edges: list[list[int]]
    tree: Branch
    tree_note: str
    facts: dict[str, str]


def round_picture(
    graph: Graph, passing: Passing, start: Floats, rounds: int, focus: int
) -> RoundPicture:
    *history, following = passing.history(start, rounds + 1)
    before, now = history[max(rounds - 1, 0)], history[rounds]
    colours, nodes = palette.class_colours(graph.node_count), []
    for node, (x, y) in enumerate(positions_of(graph).tolist()):
        name, value = graph.names[node], written(now[node])
        senders = passing.senders(node)
        shown = np.r_[now[node], before[senders], passing.coefficients[node, senders]]
        sign = "=" if np.allclose(shown, shown.round(2), rtol=0) else "≈"
        arithmetic = [*_terms(passing, node, before), f"{sign} {value}"] if rounds else []
        # A name such as 3 would pass for the node's number.
        label = f"node {name}" if name.isdigit() else shortened(name, 12)
        numbers = int(start[node]), written(before[node]), value
        nodes.append(NodeInRound(name, label, colours[node], x, y, *numbers, senders, arithmetic))

    tree, depth = _tree(passing, history, focus)
    reach = len(passing.heard_from(focus, rounds))
    note = f"{nodes[focus].label} has heard from {reach} of {counted(len(nodes), 'node')}"
    if depth < rounds:
        note += f"; the last {depth} of {rounds} rounds"
    facts = {
        "round": str(rounds),
        "node": graph.names[focus],
        "value": written(now[focus]),
        "next_value": written(following[focus]),
        "reach": str(reach),
        "smallest": written(now.min()),
        "largest": written(now.max()),
    }
    return RoundPicture(rounds, nodes, graph.ties.pairs.tolist(), tree, note, facts)


def written(number: float) -> str:
    """To two decimals, with none that are not needed."""
    return f"{round(number, 2) + 0.0:,.2f}".rstrip("0").rstrip(".").replace("-", "−")


def _terms(passing: Passing, node: int, numbers: Floats) -> list[str]:
    """A line may break between any two of them."""
    senders = passing.senders(node)
    if not senders:
        return ["no message"]
    terms = [written(numbers[sender]) for sender in senders]
    if passing.rule is Rule.MAX:
        return f"max({', '.join(terms)})".split(" ")
    terms = [f"({term})" if term.startswith("−") else term for term in terms]
    if passing.rule is Rule.GCN:
        coefficients = map(written, passing.coefficients[node, senders])
        terms = [f"{c} × {term}" for c, term in zip(coefficients, terms, strict=True)]
    terms[1:] = [f"+ {term}" for term in terms[1:]]
    if passing.rule is Rule.MEAN:
        terms[0] = f"({terms[0]}"
        terms[-1] += ")"
        terms.append(f"/ {len(senders)}")
    return terms


def _tree(passing: Passing, history: Sequence[Floats], root: int) -> tuple[Branch, int]:
    """Return as many rounds of the tree as fit, and their number."""
    last, depth, leaves = len(history) - 1, 0, [root]
    while depth < last:
        wider = [sender for leaf in leaves for sender in passing.senders(leaf)]
        if not 0 < len(wider) <= _MOST_LEAVES:
            break
        depth, leaves = depth + 1, wider
    places = count()

    def branch(node: int, level: int) -> Branch:
        children = [branch(each, level + 1) for each in passing.senders(node) if level < depth]
        if children:
            across = (children[0].across + children[-1].across) / 2
        else:
            across = (next(places) + 0.5) / len(leaves)
        return Branch(node, written(history[last - level][node]), level, across, children)

    return branch(root, 0), depth if passing.senders(root) else last
