"""The frame that every Plotly figure shares."""

from typing import Any

import plotly.graph_objects as go

_MARGIN, _TITLE_HEIGHT, _LEGEND_HEIGHT = 8, 26, 22


def framed(*traces: Any, x: str = "", y: str = "", title: str = "", **layout: Any) -> go.Figure:
    """Return a figure with tight margins, axis titles, and the legend along the top."""
    has_legend = sum(trace.showlegend is not False for trace in traces) > 1
    axis = {"title_standoff": 10, "automargin": True, "exponentformat": "power"}
    top = _MARGIN
    if title:
        top += _TITLE_HEIGHT
    if has_legend:
        top += _LEGEND_HEIGHT
    figure = go.Figure(traces, {"template": "none"})
    figure.update_layout(
        margin={"l": _MARGIN, "r": _MARGIN, "t": top, "b": _MARGIN},
        title={"text": title, "font_size": 15, "x": 0, "y": 1, "yanchor": "top", "pad_t": 6},
        xaxis={"title_text": x, **axis},
        yaxis={"title_text": y, **axis},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        showlegend=has_legend,
        font_size=13,
    )
    return figure.update_layout(**layout)
