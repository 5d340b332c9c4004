"""Train: what happens while the network learns?"""

from functools import partial

import streamlit as st

from gcnviz.figures.training.pipeline import pipeline
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import whole_graph
from gcnviz.settings import Task
from gcnviz.ui.components.controls import toggle
from gcnviz.ui.components.stage import Pointer, live_stage
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import remembered, widget_value
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.model_panel import current_run, model_panel

_SYMBOLS = (
    "X holds each node's features, or is the identity if there are none. A layer mixes each row of "
    "H with its neighbours' and multiplies by learned weights Θ. S = D^-1/2 A D^-1/2 is the "
    "adjacency scaled by the degrees, and Â is the same after adding self-loops. Where the last "
    "convolution feeds the loss or an edge head, it has no activation."
)


def render(workspace: Workspace) -> None:
    model_panel(workspace, st.sidebar)
    task, data = workspace.settings.task, workspace.data
    mark_mistakes = task is Task.NODE_CLASSIFICATION and _node_controls(workspace)
    player, scenes = current_run(workspace)

    run = player.runs[0]
    with st.container():
        if not run.is_recorded:
            nodes = whole_graph(data).node_count
            st.markdown(pipeline(run, nodes, scenes.input_width), help=_SYMBOLS)
        for note in run.problem.notes:
            st.caption(plain(note))

    picked: list[int] = remembered("picked nodes", list, player)

    def pick(names: list[str]) -> None:
        """A third click starts again, and clicking the only picked node lets it go."""
        node = workspace.graph.names.index(names[0])
        if picked == [node]:
            picked.clear()
        elif len(picked) == 1:
            picked.append(node)
        else:
            picked[:] = [node]

    draw = partial(scenes.training, picked=tuple(picked), mark_mistakes=mark_mistakes)
    is_on_links = task is Task.LINK_PREDICTION and not run.is_recorded
    live_stage(workspace.viewpoint, player, draw, "train", Pointer(pick) if is_on_links else None)


def _node_controls(workspace: Workspace) -> bool:
    """Offer to label the selected node, and return whether to mark the mistakes."""
    name, node = workspace.viewpoint.selected, workspace.selected_node
    with st.sidebar:
        is_on = toggle("Mark the mistakes", True, id="Mark the mistakes", key="mistakes")
    if name is not None and node is not None and not workspace.document.recording:
        graph, key = workspace.graph, f"label of {name} in {workspace.graph.content_key}"

        def paint() -> None:
            workspace.edit(edits.paint(graph, name, widget_value(key), workspace.target))

        names = classes_of(graph.nodes, workspace.target).names
        label = f"Teach node {plain(name)} as"
        st.sidebar.selectbox(label, names, None, key=key, on_change=paint, placeholder="a class")
    return is_on
