"""What a network's output looks like for the tasks on edges."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.analysis.outcomes.pair_scores import likeliest_links, score_terms
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import ByClass, Drawing, Lines, Marks, Panel, Table
from gcnviz.figures.training.outcomes import Outcome, confusion_on_test
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.settings import Head
from gcnviz.training.metrics import FOUND_ABOVE, link_threshold
from gcnviz.training.problem import Problem
from gcnviz.training.snapshot import Snapshot

_CANDIDATES, _MOST_LINES, _TERMS_WRITTEN = 5, 1200, 6
_SCORES = {Head.DOT: "hᵤᵀhᵥ", Head.MULTI_HEAD: "hᵤᵀWhᵥ", Head.CONCAT: "w₁ᵀhᵤ + w₂ᵀhᵥ + b"}


def linked(
    inputs: NetworkInputs,
    problem: Problem,
    snapshot: Snapshot,
    picked: Sequence[int] | None,
    paint: ByClass,
) -> Outcome:
    """Held-out edges light up once they outscore nine in ten of the test non-edges.

    A recording has no model to ask about other pairs, so there nothing can be `picked`.
    """
    assert problem.pairs is not None
    seen, test = inputs.graph, problem.split.scored
    edges = test[problem.classes.codes[test] == 1]
    held = problem.pairs[edges]
    is_found = snapshot.output[edges, 0] > link_threshold(problem, snapshot.output)
    note = f"{is_found.sum():,} of {len(held):,} found"
    if len(held) > _MOST_LINES:
        note += f"; {_MOST_LINES:,} drawn"
    is_held_out = len(problem.split.test) > 0
    drawn, lit = held[:_MOST_LINES], is_found[:_MOST_LINES]
    lines = [
        Lines(
            "held out" if is_held_out else "not found", drawn[~lit], palette.MUTED, is_dashed=True
        ),
        Lines(
            f"found: above {FOUND_ABOVE:.0%} of non-edges",
            drawn[lit],
            palette.SECOND,
            is_dashed=True,
        ),
    ]

    tables: tuple[Table, ...] = ()
    footnote = "Click a node for its likeliest missing links, and then another for their score."
    if picked is None:
        footnote = ""
    elif len(picked) == 2:
        lines.append(Lines("asked about", np.array([picked]), palette.ACCENT))
        footnote = _arithmetic(inputs, snapshot, *picked)
    elif picked:
        others, best = likeliest_links(inputs, snapshot, picked[0], _CANDIDATES)
        lines.append(Lines.spokes("likeliest", picked[0], others, palette.ACCENT))
        names = (shortened(seen.names[k], 14) for k in others)
        rows = tuple(zip(names, map(rounded, best), strict=True))
        tables = (Table((f"From {shortened(seen.names[picked[0]], 10)} to", "Score"), rows),)
    rings = Marks("clicked", np.array(picked)) if picked else None
    title = "Held-out edges" if is_held_out else "Scored edges"
    panel = Panel(title, Drawing.of(seen), _grey(seen), note, rings=rings, lines=tuple(lines))
    return Outcome(panel, paint, tables=tables, footnote=footnote)


def _arithmetic(inputs: NetworkInputs, snapshot: Snapshot, one: int, other: int) -> str:
    seen, head = inputs.graph, inputs.settings.head
    terms, back = (
        score_terms(inputs, snapshot, u, np.array([v]))[0] for u, v in ((one, other), (other, one))
    )
    written = terms.tolist()
    if len(terms) > _TERMS_WRITTEN + 1:
        largest = terms[np.argsort(-np.abs(terms))]
        written = [*largest[:_TERMS_WRITTEN], largest[_TERMS_WRITTEN:].sum()]
    addition = " + ".join(rounded(term, 2) for term in written).replace("+ −", "− ")
    if len(written) < len(terms):
        addition += f" (the other {len(terms) - _TERMS_WRITTEN} units)"
    return (
        f"u = {seen.names[one]}, v = {seen.names[other]}: {_SCORES[head]} = {addition} = "
        f"{rounded(terms.sum())}, so σ gives {expit(terms.sum()):.0%}. "
        f"From v to u it is {rounded(back.sum())}."
    )


def edges_classified(graph: Graph, problem: Problem, snapshot: Snapshot, paint: ByClass) -> Outcome:
    """Each edge takes its predicted class's colour, and a wrong one is dashed."""
    assert problem.pairs is not None
    classes, predicted = problem.classes, snapshot.output.argmax(axis=1)
    shown: Integers = np.arange(len(predicted))
    note = "dashed where wrong"
    if len(shown) > _MOST_LINES:
        scored = problem.split.scored
        shown = scored[:: len(scored) // _MOST_LINES + 1]
        note += f"; {len(shown):,} {'test ' if len(problem.split.test) else ''}edges coloured"
    truth, lines = classes.codes[shown], []
    is_wrong = (predicted[shown] != truth) & (truth != UNLABELLED)
    for code, colour in enumerate(palette.class_colours(len(classes.names))):
        has = predicted[shown] == code
        right = Lines(classes.names[code], problem.pairs[shown[has & ~is_wrong]], colour)
        lines += [
            right,
            replace(right, label="", pairs=problem.pairs[shown[has & is_wrong]], is_dashed=True),
        ]
    panel = Panel("Predicted edge class", Drawing.of(graph), _grey(graph), note, lines=tuple(lines))
    return Outcome(panel, paint, heatmaps=confusion_on_test(panel.drawing, problem, predicted))


def _grey(graph: Graph) -> ByClass:
    return ByClass.of("", Classes(np.full(graph.node_count, UNLABELLED), ()))
