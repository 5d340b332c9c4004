"""Plots for the derivation: a step's response, and what stacking it does."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import Response

_FREQUENCIES = np.linspace(0, 2, 201)


def step_response(response: Response, frequencies: Floats, depth: int, marks: str) -> go.Figure:
    def stacked(at: Floats) -> Floats:
        return response(at) ** depth

    # A polynomial soars past λmax, where the graph has no frequency.
    seen = stacked(_FREQUENCIES * (frequencies.max(initial=0) or 2) / 2)
    low, high = min(seen.min(), 0), max(seen.max(), 0)
    margin = 0.12 * ((high - low) or 1)
    return framed(
        _curve("response", stacked(_FREQUENCIES), color=palette.SECOND),
        _eigenvalues(frequencies, stacked, marks),
        x="frequency λ",
        y="gain",
        title="Response" if depth == 1 else f"Response of {depth} layers",
        yaxis_range=[low - margin, high + margin],
    )


def growth(norms: Mapping[str, Floats], title: str, y: str, marked: int | None = None) -> go.Figure:
    """A norm at each layer for the exploding and for the smoothing operator."""
    lines = [
        go.Scatter(y=values, name=name, mode="lines+markers", line_color=colour)
        for (name, values), colour in zip(
            norms.items(), (palette.POSITIVE, palette.ACCENT), strict=True
        )
    ]
    layers = len(lines[0].y)
    figure = framed(
        *lines, x="layer", y=y, title=title, yaxis_type="log", xaxis_dtick=5 if layers > 10 else 1
    )
    return figure if marked is None else figure.add_vline(marked, line_color=palette.MUTED)


def _curve(name: str, gains: Floats, **line: object) -> go.Scatter:
    return go.Scatter(x=_FREQUENCIES, y=gains, name=name, mode="lines", line={"width": 2.5, **line})


def _eigenvalues(frequencies: Floats, response: Response, name: str) -> go.Scatter:
    distinct = np.unique(frequencies.round(3))
    marker = {"color": palette.ACCENT, "size": 7 if len(distinct) <= 100 else 4}
    return go.Scatter(x=distinct, y=response(distinct), name=name, mode="markers", marker=marker)
