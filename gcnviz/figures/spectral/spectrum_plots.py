"""Plots of Fourier coefficients, and of two spectra together."""

import numpy as np
import plotly.graph_objects as go

from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import Response
from gcnviz.spectral.spectrum import Spectrum


def coefficients(
    spectrum: Spectrum,
    values: Floats,
    title: str,
    *,
    response: Response | None = None,
    limit: float = 0,
) -> go.Figure:
    """Fourier coefficients as stems over their frequencies, with `response` on a second axis."""
    x, gaps = spectrum.values, np.full(len(values), np.nan)
    traces = [
        go.Scatter(
            x=np.c_[x, x, gaps].ravel(),
            y=np.c_[0 * values, values, gaps].ravel(),
            mode="lines",
            line={"color": palette.ACCENT, "width": 1.2},
            showlegend=False,
            hoverinfo="skip",
        ),
        go.Scatter(
            x=x,
            y=values,
            mode="markers",
            marker={"color": palette.ACCENT, "size": 6 if len(values) <= 150 else 3},
            showlegend=False,
            hovertemplate="λ = %{x:.3g}: %{y:.3g}<extra></extra>",
        ),
    ]
    reach = 1.1 * (limit or float(np.abs(values).max()) or 1)
    layout: dict[str, object] = {"yaxis_range": [-reach, reach]}
    if response is not None:
        grid = np.linspace(0, spectrum.values[-1], 200)
        line = {"color": palette.SECOND, "width": 2.5}
        traces.append(
            go.Scatter(
                x=grid, y=response(grid), mode="lines", line=line, yaxis="y2", showlegend=False
            )
        )
        gain = 1.1 * (float(np.abs(response(grid)).max()) or 1)
        layout["yaxis2"] = {
            "overlaying": "y",
            "side": "right",
            "range": [-gain, gain],
            "showgrid": False,
            "automargin": True,
            "tickmode": "auto",
            "title": {"text": "g(λ)", "standoff": 2, "font_color": palette.SECOND},
        }
    return framed(*traces, x="frequency λ", y="coefficient", title=title, **layout)


def two_spectra(before: Floats, after: Floats, title: str) -> go.Figure:
    numbers = np.arange(1, len(before) + 1)
    ring = {"color": palette.ACCENT, "symbol": "circle-open", "size": 10}
    return framed(
        go.Scatter(x=numbers, y=before, name="original", mode="markers", marker=ring),
        go.Scatter(
            x=numbers,
            y=after,
            name="shuffled",
            mode="markers",
            marker={"color": palette.SECOND, "size": 4},
        ),
        x="number k",
        y="eigenvalue λ",
        title=title,
    )
