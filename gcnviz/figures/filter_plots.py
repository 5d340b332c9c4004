"""Plots of a filter's response, of its approximation error, and of what stacking it does."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.figures.numbers import subscript
from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import ChebyshevFilter, Response

_FREQUENCIES = np.linspace(0, 2, 201)


def response(
    exact: Response, series: ChebyshevFilter, frequencies: Floats, *, show_terms: bool
) -> go.Figure:
    """The exact response and its approximation, with the graph's own eigenvalues marked."""
    order, wanted = len(series.coefficients) - 1, exact(_FREQUENCIES)
    terms = []
    for k, basis in enumerate(np.eye(order + 1) if show_terms else []):
        inside = _FREQUENCIES * series.lambda_max / 2
        terms.append(
            go.Scatter(
                x=inside,
                y=ChebyshevFilter(basis, series.lambda_max)(inside),
                name=f"T₀…T{subscript(order)}",
                line={"color": palette.THIRD, "width": 1},
                opacity=0.55,
                showlegend=k == 0,
                hovertemplate=f"T{subscript(k)}, θ = {series.coefficients[k]:.3g}<extra></extra>",
            )
        )
    low, high = min(wanted.min(), -float(show_terms)), max(wanted.max(), float(show_terms), 0)
    margin = 0.2 * ((high - low) or 1)
    return framed(
        *terms,
        _curve("exact g(λ)", wanted, color=palette.ACCENT),
        _curve(f"Chebyshev, K = {order}", series(_FREQUENCIES), color=palette.SECOND, dash="dash"),
        _eigenvalues(frequencies, exact, "eigenvalues"),
        x="frequency λ",
        y="gain",
        title="Response",
        xaxis_range=[-0.02, 2.02],
        yaxis_range=[low - margin, high + margin],
        shapes=[
            {
                "type": "rect",
                "x0": series.lambda_max,
                "x1": 2,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "fillcolor": palette.FAINT,
                "line_width": 0,
                "label": {
                    "text": "past λmax" * (series.lambda_max < 1.85),
                    "textposition": "top center",
                    "font_size": 11,
                },
            }
        ],
    )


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


def errors(by_order: Floats, order: int) -> go.Figure:
    floored = np.maximum(by_order, 1e-16)
    return framed(
        go.Scatter(
            y=floored, mode="lines", line_color=palette.MUTED, showlegend=False, name="error"
        ),
        go.Scatter(
            x=[order],
            y=[floored[order]],
            marker={"color": palette.SECOND, "size": 12},
            showlegend=False,
            name="K",
        ),
        x="order K",
        y="relative error",
        title="Error against the exact filter",
        yaxis_type="log",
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
