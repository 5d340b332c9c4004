"""The one way in which data from a user's file enters a link."""

from collections.abc import Collection
from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from gcnviz.graphs.graph import Graph
from gcnviz.project.packed import may_fit
from gcnviz.settings import Settings, Task
from gcnviz.sources.files.tables.cells import listed
from gcnviz.ui.components.text import plain, show_problem
from gcnviz.ui.session import links
from gcnviz.ui.session.state import shown_controls
from gcnviz.ui.session.workspace import Workspace
from gcnviz.wording import counted

_TOO_LARGE = "This data is too large for a link; hand out the project instead."


def link_button(workspace: Workspace) -> None:
    """The link is shown to be copied, so it reaches no history or log until someone opens it."""
    data = workspace.data
    if not (isinstance(data, Graph) and may_fit(data)):
        st.caption(_TOO_LARGE)
        return
    graph = part_in_use(data, workspace.settings, shown_controls().columns)
    is_asked = st.button("Make a link that holds this data", width="stretch")
    st.caption(f"It will hold {plain(contents(graph))}. Anyone who sees the link can read them.")
    if is_asked and (link := links.link_holding(graph, workspace)):
        st.code(f"{st.context.url}?{urlencode(link | shown_controls().values)}", None)
    elif is_asked:
        show_problem(_TOO_LARGE)


def part_in_use(graph: Graph, settings: Settings, shown: Collection[str]) -> Graph:
    """Leave out the columns that neither the run nor the view reads, and the notes on the file."""
    on_edges = settings.task is Task.EDGE_CLASSIFICATION
    target = settings.target or (graph.edge_target if on_edges else graph.numeric_target)
    predicted = {name.strip().casefold() for name in (target, *target.split(","))}
    used = {*graph.feature_columns, *graph.splits, graph.target, *shown}
    nodes = [c for c in graph.nodes if c in used or (not on_edges and c.casefold() in predicted)]
    edges = [
        column
        for column in graph.edges
        if column in ("source", "target", "weight")
        or (on_edges and column.casefold() in (*predicted, "sign"))
    ]
    has_numbers = {graph.numeric_target, *graph.numeric_target.split(",")} & {*nodes}
    return replace(
        graph,
        nodes=graph.nodes[nodes],
        edges=graph.edges[edges],
        numeric_target=graph.numeric_target if has_numbers else "",
        edge_target=graph.edge_target if graph.edge_target in edges else "",
        weight_column=graph.weight_column if graph.weight_column in edges else "",
        painted=frozenset(label for label in graph.painted if label[0] in nodes),
        roles={},
        notes=(),
    )


def contents(graph: Graph) -> str:
    edges = counted(graph.edge_count, "weighted edge" if graph.is_weighted else "edge")
    parts = [f"the names and places of {counted(graph.node_count, 'node')}", edges]
    if graph.features is not None:
        parts.append(counted(graph.features.shape[1], "feature"))
    columns = [*graph.nodes, *graph.edge_attributes.drop(columns="weight")]
    if columns:
        parts.append(f"every value in {listed(columns, len(columns))}")
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
