"""The terms of one node's sum, and the formula whose symbols stand for their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gcnviz.figures.numbers import shortened
from gcnviz.figures.scene import Piece
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.steps import Messages, Steps

SUM, RESULT = "sum", "result"


@dataclass(frozen=True, eq=False)
class Term:
    """One `row` of a kind of `messages`, and what it adds to the units that are shown."""

    messages: Messages
    row: int
    sender: str
    label: str
    contribution: Floats

    @property
    def coefficient(self) -> float:
        return float(self.messages.coefficients[self.row])


def terms_of(graph: Graph, kinds: Sequence[Messages], units: Integers) -> list[Term]:
    """The largest comes first. If kinds differ in their Θ or inputs, a label says which."""
    terms, has_several = [], len({each.symbols[1:] for each in kinds}) > 1
    for messages in kinds:
        kind = messages.symbols.theta or messages.symbols.inputs.lower()
        added = messages.coefficients[:, None] * messages.values[:, units - messages.first_unit]
        for row, sender in enumerate(graph.names[k] for k in messages.senders):
            label = shortened(sender, 12) + (f", {kind}" if has_several else "")
            terms.append(Term(messages, row, sender, label, added[row]))
    return sorted(terms, key=lambda term: -np.abs(term.contribution).sum())


class Written(NamedTuple):
    """The three factors of a term, as they stand in one node's formula."""

    coefficient: str
    inputs: str
    theta: str


def symbols_of(messages: Messages) -> Written:
    matrix, inputs, theta = messages.symbols
    if messages.symbols.is_own:
        return Written(matrix.removesuffix("I"), f"{inputs.lower()}ᵥ", theta)
    if not matrix:
        return Written("", f"maxᵤ {inputs.lower()}ᵤ", theta)
    return Written(f"{matrix}ᵥᵤ", f"{inputs.lower()}ᵤ", theta)


def formula_of(steps: Steps, kinds: Sequence[Messages]) -> tuple[Piece, ...]:
    """The sum, and then each step that follows it, in the order of the table."""
    pieces: list[Piece] = []
    for messages in kinds:
        if pieces:
            pieces.append(Piece("+", SUM))
        if messages.symbols.matrix and not messages.symbols.is_own:
            pieces.append(Piece("Σᵤ" if steps.aggregation == SUM else f"{steps.aggregation}ᵤ", SUM))
        pieces += [Piece(symbol, symbol) for symbol in symbols_of(messages) if symbol]
    for words, _ in steps.updates:
        pieces += [Piece(" → "), Piece(words, words)]
    last = steps.updates[-1][0] if steps.updates else RESULT
    return (*pieces, Piece(" = "), Piece(f"{kinds[0].symbols.inputs.lower()}′ᵥ", last))
