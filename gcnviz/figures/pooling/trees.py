"""The worked pooling example, drawn as trees with the numbers flowing up."""

import textwrap
from collections.abc import Sequence
from itertools import count

import plotly.graph_objects as go

from gcnviz.analysis.demonstrations.worked_example import Pool
from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.figures.numbers import rounded

_LETTERS_IN_A_LINE, _LARGEST_FONT = 7, 15
_WIDTH_OF_A_DIGIT = 0.6
"""As a share of the font's size."""


def trees(roots: Sequence[Pool], digits: int = 4) -> go.Figure:
    """One tree for each set, side by side. The result is at the top, to so many `digits`."""
    arrows: list[tuple[float | None, float | None]] = []
    traces, slots = [], count()

    def place(
        pool: Pool, height: float, nodes: list[tuple[float, float, Pool]]
    ) -> tuple[float, float]:
        below = [place(part, height - 1, nodes) for part in pool.parts]
        spot = (sum(x for x, _ in below) / len(below), height) if below else (next(slots), 0)
        for x, y in below:
            arrows.extend([(x, y), ((x + spot[0]) / 2, (y + height) / 2), spot, (None, None)])
        nodes.append((spot[0], spot[1], pool))
        return spot

    for number, (root, colour) in enumerate(zip(roots, palette.class_colours(2), strict=True), 1):
        nodes: list[tuple[float, float, Pool]] = []
        place(root, 2, nodes)
        end = next(slots)
        x, y, pools = zip(*nodes, strict=True)
        texts = [rounded(pool.value, digits if pool is root else 4) for pool in pools]
        sizes = [48 if pool is root else 38 for pool in pools]
        ink = "white" if number == 1 else "black"
        traces += [
            go.Scatter(
                x=x,
                y=y,
                mode="markers+text",
                text=list(map(_in_lines, texts)),
                textfont={"color": ink, "size": list(map(_font_size, texts, sizes))},
                marker={"size": sizes, "color": colour, "opacity": 1},
            ),
            go.Scatter(x=[x[-1]], y=[-0.62], mode="text", text=[f"set {number}"]),
        ]
    x, y = zip(*arrows, strict=True)
    head_sizes = [0, 13, 0, 0] * (len(x) // 4)
    heads = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": head_sizes,
        "opacity": 1,
        "line_width": 0,
    }
    edges = go.Scatter(x=x, y=y, mode="lines+markers", marker=heads, line_color=palette.MUTED)
    figure = framed(edges, *traces, hovermode=False, showlegend=False, margin_t=0)
    figure.update_xaxes(visible=False, fixedrange=True, range=[-0.6, end - 0.4])
    return figure.update_yaxes(visible=False, fixedrange=True, range=[-0.85, 2.5])


def _in_lines(number: str) -> str:
    return "<br>".join(textwrap.wrap(number, _LETTERS_IN_A_LINE))


def _font_size(number: str, diameter: int) -> float:
    """The size at which a number stays inside its node."""
    lines = _in_lines(number).split("<br>")
    room = 0.88 * diameter if len(lines) == 1 else 0.75 * diameter
    return min(room / (_WIDTH_OF_A_DIGIT * len(lines[0])), _LARGEST_FONT)
