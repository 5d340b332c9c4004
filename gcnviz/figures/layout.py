"""The frame that every Plotly figure shares."""

from typing import Any

import plotly.graph_objects as go


def framed(*traces: Any, x: str = "", y: str = "", title: str = "", **layout: Any) -> go.Figure:
    """Return a figure with tight margins, axis titles, and the legend along the top."""
    has_legend = sum(trace.showlegend is not False for trace in traces) > 1
    axis = {"title_standoff": 10, "automargin": True, "exponentformat": "power"}
    figure = go.Figure(traces, {"template": "none"})
    figure.update_layout(
        margin={"l": 8, "r": 8, "t": 8 + 26 * bool(title) + 22 * has_legend, "b": 8},
        title={"text": title, "font_size": 15, "x": 0, "y": 1, "yanchor": "top", "pad_t": 6},
        xaxis={"title_text": x, **axis},
        yaxis={"title_text": y, **axis},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        showlegend=has_legend,
        font_size=13,
    )
    return figure.update_layout(**layout)
