"""A graph as its matrices."""

import math
from html import escape

import numpy as np
import plotly.graph_objects as go

from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.graphs.graph import Floats, Graph

MOST_NODES_FOR_MATRICES = 100
_SPARSITY_CELLS, _MOST_WRITTEN = 160, 14


def matrix(entries: Floats, names: list[str], title: str, *, large: bool = False) -> go.Figure:
    """A heat map with zero left blank, and the numbers written in where they fit."""
    labels, count = [escape(name) for name in names], len(names)
    limit = float(np.abs(entries).max(initial=0)) or 1
    # The cube root keeps a −1 visible beside a degree of 17.
    ticks = np.array([-limit, 0, limit] if entries.min(initial=0) < 0 else [0, limit])
    cells = go.Heatmap(
        z=np.sign(entries) * np.cbrt(np.abs(entries) / limit),
        zmin=-1,
        zmax=1,
        colorscale=palette.DIVERGING,
        text=[[f"{entry:.3g}" for entry in row] for row in entries + 0.0],
        texttemplate="%{text}" if count <= _MOST_WRITTEN else None,
        customdata=[[f"{one}, {other}" for other in labels] for one in labels],
        hovertemplate="%{customdata}: %{text}<extra></extra>",
        xgap=1 if count <= 40 else 0,
        ygap=1 if count <= 40 else 0,
        showscale=large,
        colorbar={
            "thickness": 10,
            "outlinewidth": 0,
            "tickvals": np.sign(ticks),
            "ticktext": [f"{tick:.3g}" for tick in ticks],
        },
    )
    shown = list(range(0, count, math.ceil(count / _MOST_WRITTEN) or 1))
    axis = {
        "tickvals": shown,
        "ticktext": [escape(_tick(names[k])) for k in shown],
        "tickfont_size": 10,
        "showgrid": False,
        "zeroline": False,
        "constrain": "domain",
        "fixedrange": True,
    }
    axis_title = "node" if large else ""
    figure = framed(cells, x=axis_title, y=axis_title, title=title)
    return figure.update_xaxes(axis).update_yaxes(axis, autorange="reversed", scaleanchor="x")


def _tick(name: str) -> str:
    """Names often differ only at their end."""
    return name if len(name) <= 8 else f"{name[:4]}…{name[-3:]}"


def adjacency(graph: Graph, title: str) -> go.Figure:
    """Its rows and columns go by their numbers."""
    if graph.node_count > MOST_NODES_FOR_MATRICES:
        return sparsity(graph, title)
    return matrix(graph.adjacency.toarray(), [str(k) for k in range(graph.node_count)], title)


def sparsity(graph: Graph, title: str = "A") -> go.Figure:
    """Where the non-zeros of A are, counted in square blocks."""
    graph = graph.ties
    block = math.ceil(graph.node_count / _SPARSITY_CELLS)
    side = math.ceil(graph.node_count / block)
    upper = np.bincount((graph.pairs // block) @ [side, 1], minlength=side**2).reshape(side, side)
    counts = upper + upper.T
    cells = go.Heatmap(
        z=np.where(counts > 0, counts, np.nan),
        x0=(block - 1) / 2,
        y0=(block - 1) / 2,
        dx=block,
        dy=block,
        zmin=0,
        zmax=max(float(np.quantile(counts[counts > 0], 0.98)), 1) if graph.edge_count else 1,
        colorscale=((0, "rgba(44, 123, 208, 0.25)"), (1, palette.ACCENT)),
        colorbar={"thickness": 10, "outlinewidth": 0, "title_side": "right"},
        colorbar_title_text=f"non-zeros in a block of {block:,} × {block:,}",
        hovertemplate="%{z} non-zeros<extra></extra>",
        hoverongaps=False,
    )
    filled = 2 * graph.edge_count / graph.node_count**2
    figure = framed(
        cells, x="node number", y="node number", title=f"{title}: {100 * filled:.2g}% non-zero"
    )
    axis = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    figure.update_xaxes(axis)
    return figure.update_yaxes(axis, autorange="reversed", scaleanchor="x", constraintoward="top")
