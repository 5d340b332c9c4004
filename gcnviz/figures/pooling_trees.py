"""The worked pooling example, drawn as trees with the numbers flowing up."""

from collections.abc import Sequence
from itertools import count

import plotly.graph_objects as go

from gcnviz.analysis.worked_example import Pool
from gcnviz.figures import palette
from gcnviz.figures.layout import framed


def trees(roots: Sequence[Pool]) -> go.Figure:
    """One tree for each set, side by side, with the result at the top."""
    lines: list[tuple[float | None, float | None]] = []
    traces, slots = [], count()

    def place(
        pool: Pool, height: float, nodes: list[tuple[float, float, Pool]]
    ) -> tuple[float, float]:
        below = [place(part, height - 1, nodes) for part in pool.parts]
        spot = (sum(x for x, _ in below) / len(below), height) if below else (next(slots), 0)
        for child in below:
            lines.extend([spot, child, (None, None)])
        nodes.append((spot[0], spot[1], pool))
        return spot

    for number, (root, colour) in enumerate(zip(roots, palette.class_colours(2), strict=True), 1):
        nodes: list[tuple[float, float, Pool]] = []
        place(root, 2, nodes)
        next(slots)
        x, y, pools = zip(*nodes, strict=True)
        traces += [
            go.Scatter(
                x=x,
                y=y,
                mode="markers+text",
                text=[f"{pool.value + 0.0:.4g}".replace("-", "−") for pool in pools],
                textfont={"color": "white" if number == 1 else "black", "size": 15},
                marker={
                    "size": [48 if pool is root else 38 for pool in pools],
                    "color": colour,
                    "opacity": 1,
                },
                name=f"set {number}",
            ),
            go.Scatter(
                x=x, y=[-0.62] * len(x), mode="text", text=[p.name for p in pools], showlegend=False
            ),
        ]
    x, y = zip(*lines, strict=True)
    edges = go.Scatter(x=x, y=y, mode="lines", line_color=palette.MUTED, showlegend=False)
    figure = framed(edges, *traces, hovermode=False, showlegend=False, margin_t=0)
    figure.update_xaxes(visible=False, fixedrange=True, range=[-0.6, 8.6])
    return figure.update_yaxes(visible=False, fixedrange=True, range=[-0.85, 2.5])
