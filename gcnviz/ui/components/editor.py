"""Drawing a graph by hand, on the vis-network build that comes with pyvis.

The browser shows an edit at once and numbers it. It sends every edit that Python has not yet
confirmed, so none is lost when several are made during one run of the script.
"""

from dataclasses import dataclass
from typing import Any

from gcnviz.figures import palette
from gcnviz.figures.scene import ByClass, Drawing
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Graph
from gcnviz.ui.components.mount import mount
from gcnviz.ui.components.problems import attempt
from gcnviz.ui.session.state import kept
from gcnviz.ui.session.workspace import Workspace

MOST_NODES, MOST_EDGES = 600, 2500


@dataclass
class _Confirmed:
    """The number of the last edit applied. A newly mounted editor counts on from it."""

    number: int = 0


def is_editable(graph: Graph) -> bool:
    return graph.node_count <= MOST_NODES and graph.edge_count <= MOST_EDGES


def editor(workspace: Workspace) -> None:
    confirmed = kept("confirmed edits", _Confirmed)

    def receive(pending: list[dict[str, Any]]) -> None:
        for edit in pending:
            if edit["number"] > confirmed.number:
                confirmed.number = edit["number"]
                with attempt(workspace):
                    apply(workspace, edit)

    graph = workspace.graph
    classes = classes_of(graph.nodes, workspace.target)
    message = {
        "drawing": Drawing.of(graph),
        "classes": ByClass.of("class", classes),
        "palette": palette.class_colours(len(classes.names) + 24),
        "painted": graph.painted_in(workspace.target),
        "selected": workspace.selected,
        "confirmed": confirmed.number,
        "layout": [workspace.layout_revision, workspace.member],
        "canUndo": workspace.can_undo,
        "canRedo": workspace.can_redo,
    }
    mount("editor", "editor", message, {"edits": receive})


def apply(workspace: Workspace, edit: dict[str, Any]) -> None:
    graph = workspace.graph
    match edit:
        case {"kind": "add", "name": str(name), "x": x, "y": y}:
            workspace.edit(edits.add_node(graph, name, float(x), float(y)))
        case {"kind": "move", "name": str(name), "x": x, "y": y}:
            workspace.edit(edits.move_node(graph, name, float(x), float(y)))
        case {"kind": "delete", "name": str(name)}:
            workspace.edit(edits.delete_node(graph, name))
        case {"kind": "connect", "from": str(one), "to": str(other)}:
            workspace.edit(edits.connect(graph, one, other))
        case {"kind": "disconnect", "from": str(one), "to": str(other)}:
            workspace.edit(edits.disconnect(graph, one, other))
        case {"kind": "paint", "name": str(name), "label": label}:
            workspace.edit(edits.paint(graph, name, label, workspace.target))
        case {"kind": "select", "name": name}:
            workspace.selection = [] if name is None else [name]
        case {"kind": "undo"}:
            workspace.undo()
        case {"kind": "redo"}:
            workspace.redo()
        case {"kind": "blank"}:
            workspace.start_blank()
