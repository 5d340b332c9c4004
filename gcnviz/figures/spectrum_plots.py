"""Plots of eigenvalues, eigenvectors and Fourier coefficients."""

from html import escape

import numpy as np
import plotly.graph_objects as go

from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.figures.numbers import subscript
from gcnviz.graphs.graph import Floats, Graph, Mask
from gcnviz.spectral.spectrum import Spectrum

_MOST_ENTRIES = 1500


def eigenvalues(spectrum: Spectrum, selected: int) -> go.Figure:
    """Each point's x is its column in `spectrum`, so that a click says which was chosen."""
    columns, values, numbers = np.arange(len(spectrum.values)), spectrum.values, spectrum.ranks + 1
    size = 9 if len(columns) <= 40 else 6 if len(columns) <= 150 else 4

    def points(name: str, shown: Mask, **marker: object) -> go.Scatter:
        return go.Scatter(
            x=columns[shown],
            y=values[shown],
            text=numbers[shown].astype(str),
            name=name,
            mode="markers",
            marker={"size": size, **marker},
            unselected={"marker": {"opacity": 1}},
            hovertemplate="λ<sub>%{text}</sub> = %{y:.4g}<extra></extra>",
        )

    repeats = spectrum.multiplicities > 1
    ticks = np.unique(np.linspace(0, len(columns) - 1, 6).round().astype(int))
    figure = framed(
        points("single", ~repeats, color=palette.ACCENT),
        points("repeated", repeats, color=palette.SECOND, symbol="diamond"),
        points(
            "shown",
            columns == selected,
            color=palette.POSITIVE,
            symbol="circle-open",
            size=17,
            line_width=2.5,
        ),
        x="number k" if spectrum.is_complete else "number k (the middle is left out)",
        y="eigenvalue λ",
        title="Eigenvalues: click one",
        xaxis={
            "tickvals": ticks,
            "ticktext": [f"{n:,}" for n in numbers[ticks]],
            "fixedrange": True,
        },
        yaxis={"fixedrange": True},
    )
    if not spectrum.is_complete:
        figure.add_vline(len(columns) / 2 - 0.5, line={"color": palette.MUTED, "dash": "dot"})
    return figure


def entries(graph: Graph, vector: Floats, rank: int) -> go.Figure:
    """An eigenvector in node order, which on a path is a cosine."""
    shown = np.arange(0, len(vector), len(vector) // _MOST_ENTRIES + 1)
    name = f"u{subscript(rank + 1)}"
    trace = go.Scatter(
        x=shown,
        y=vector[shown],
        text=[escape(graph.names[node]) for node in shown],
        mode="lines+markers" if len(shown) <= 200 else "lines",
        line={"color": palette.MUTED, "width": 1},
        marker={
            "color": np.where(vector[shown] < 0, palette.NEGATIVE, palette.POSITIVE),
            "size": 7,
        },
        hovertemplate="%{text}: %{y:.3g}<extra></extra>",
    )
    title = f"{name} in node order" + (" (a sample)" if len(shown) < len(vector) else "")
    return framed(trace, x="node number", y=name, title=title, yaxis_rangemode="tozero")


def density(counts: Floats, lambda_max: float) -> go.Figure:
    width = lambda_max / len(counts)
    bars = go.Bar(
        x=width * (np.arange(len(counts)) + 0.5),
        y=counts,
        marker_color=palette.ACCENT,
        hovertemplate="about %{y:.0f} near %{x:.3g}<extra></extra>",
    )
    title = "Spectral density, estimated"
    return framed(bars, x="eigenvalue λ", y="eigenvalues", title=title, bargap=0.05)


def coefficients(
    spectrum: Spectrum,
    values: Floats,
    title: str,
    *,
    kept: Mask | None = None,
    response: Floats | None = None,
    limit: float = 0,
) -> go.Figure:
    """Fourier coefficients as stems over their frequencies, with `response` on a second axis."""
    groups = (
        {"kept": kept, "dropped": ~kept} if kept is not None else {"coefficient": values == values}
    )
    traces = []
    for (name, shown), colour in zip(groups.items(), (palette.ACCENT, palette.MUTED), strict=False):
        x, y = spectrum.values[shown], values[shown]
        gaps = np.full(len(x), np.nan)
        traces += [
            go.Scatter(
                x=np.c_[x, x, gaps].ravel(),
                y=np.c_[0 * y, y, gaps].ravel(),
                mode="lines",
                line={"color": colour, "width": 1.2},
                showlegend=False,
                hoverinfo="skip",
            ),
            go.Scatter(
                x=x,
                y=y,
                name=name,
                mode="markers",
                marker={"color": colour, "size": 6 if len(values) <= 150 else 3},
                showlegend=kept is not None,
                hovertemplate="λ = %{x:.3g}: %{y:.3g}<extra></extra>",
            ),
        ]
    reach = 1.1 * (limit or float(np.abs(values).max()) or 1)
    layout: dict[str, object] = {"yaxis_range": [-reach, reach]}
    if response is not None:
        line = {"color": palette.SECOND, "width": 2.5}
        traces.append(
            go.Scatter(
                x=spectrum.values, y=response, mode="lines", line=line, yaxis="y2", showlegend=False
            )
        )
        gain = 1.1 * (float(np.abs(response).max()) or 1)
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
