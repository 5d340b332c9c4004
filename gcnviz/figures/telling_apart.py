"""Two graphs under colour refinement, beside their embeddings and their spectra."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from gcnviz.analysis.demonstrations.expressiveness import WIDTH, embeddings, refined_colours
from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded
from gcnviz.figures.scene import Axis, ByClass, Chart, Drawing, Panel, Scene, Series
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Floats, Graph, Integers, digest
from gcnviz.settings import Aggregation
from gcnviz.spectral.laplacian import laplacian
from gcnviz.wording import yes_or_no

TITLES = ("First graph", "Second graph")
_ROUNDING = 1e-9


def telling_apart(graphs: Sequence[Graph], rounds: int) -> Scene:
    """Nodes start from their classes. A graph's embedding is the sum of those of its nodes."""
    is_linked = block_diag(*(graph.adjacency.toarray() > 0 for graph in graphs))
    start, cut = _starting_colours(graphs), [graphs[0].node_count]
    colours = refined_colours(is_linked, start, rounds)
    sides = np.split(colours, cut)
    panels = tuple(
        _panel(title, graph, own, colours.max() + 1)
        for title, graph, own in zip(TITLES, graphs, sides, strict=True)
    )
    tells = {"colours": sorted(sides[0]) != sorted(sides[1])}
    # Every round but the last splits a colour, so there are no more rounds than nodes.
    one, other = np.split(refined_colours(is_linked, start, len(start)), cut)
    charts, units = [], Axis("unit", (0.5, WIDTH + 0.5), "whole")
    for aggregation in (Aggregation.MAX, Aggregation.MEAN, Aggregation.SUM):
        nodes = np.split(embeddings(is_linked, start, rounds, aggregation), cut)
        vectors = [each.sum(axis=0) for each in nodes]
        tells[aggregation], chart = _compared(aggregation, vectors, units, Axis("embedding"))
        charts.append(chart)
    spectra = [np.linalg.eigvalsh(laplacian(graph).toarray()) for graph in graphs]
    numbers = Axis("eigenvalue number", (0.5, max(map(len, spectra)) + 0.5), "whole")
    tells["spectrum"], chart = _compared("Spectrum", spectra, numbers, Axis("λ", (0, 2)))
    return Scene(
        panels,
        columns=2,
        charts=(*charts, chart),
        charts_at="below, tall",
        readout=_verdict(tells, rounds, differ_later=sorted(one) != sorted(other)),
        facts={
            "round": str(rounds),
            **{f"{name}_tells": yes_or_no(v) for name, v in tells.items()},
        },
    )


def _starting_colours(graphs: Sequence[Graph]) -> Integers:
    """A class is the same in both graphs if it has the same name."""
    names: list[str] = []
    for graph in graphs:
        classes = classes_of(graph.nodes, graph.target)
        names += [classes.names[code] if code >= 0 else "" for code in classes.codes]
    return np.asarray(pd.factorize(pd.Series(names), sort=True)[0])


def _panel(title: str, graph: Graph, colours: Integers, count: int) -> Panel:
    """Colours have letters too, as there may be more of them than the eye can tell apart."""
    drawing = Drawing.of(graph)
    names = tuple(ascii_lowercase[k % 26] + "′" * (k // 26) for k in range(count))
    labels = [names[colour] for colour in colours]
    drawing = replace(drawing, key=digest(drawing.key, title, colours), labels=labels)
    tally = ", ".join(f"{n} × {names[k]}" for k, n in enumerate(np.bincount(colours)) if n)
    return Panel(title, drawing, ByClass("", colours, names, palette.class_colours(count)), tally)


def _compared(name: str, lists: Sequence[Floats], across: Axis, up: Axis) -> tuple[bool, Chart]:
    """Whether the two lists of numbers differ, and their chart."""
    one, other = lists
    gap = float(np.linalg.norm(one - other)) if len(one) == len(other) else np.inf
    first = Series("first", palette.SIDES[0], np.arange(len(one)) + 1, one)
    second = Series("second", palette.SIDES[1], np.arange(len(other)) + 1, other, "dashed")
    series = [first, second]
    if gap < _ROUNDING:
        outcome = "the same"
    elif gap == np.inf:
        outcome = "different"
    else:
        outcome = f"{rounded(gap, 2)} apart"
        series.append(Series("gap", palette.POSITIVE, first.x, np.abs(one - other), "stems"))
    return gap >= _ROUNDING, Chart(f"{name}: {outcome}", across, up, tuple(series))


def _verdict(tells: dict[str, bool], rounds: int, *, differ_later: bool) -> str:
    when = f"After round {rounds}" if rounds else "At the start"
    spectrum = "The spectra differ." if tells["spectrum"] else "The spectra are the same."
    if not tells["colours"] and differ_later:
        return f"{when} both still have the same colours: it takes more rounds. {spectrum}"
    if not tells["colours"]:
        return f"Their colours never differ, so no message passing tells them apart. {spectrum}"
    able = [name for name in Aggregation if tells[name]]
    who = f"Only {able[0]} tells" if len(able) == 1 else f"Here {' and '.join(able)} tell"
    if len(able) == len(Aggregation):
        who = "All three aggregations tell"
    return f"{when} their colours differ. {who} them apart. {spectrum}"
