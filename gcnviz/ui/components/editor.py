"""Drawing a graph by hand, on the vis-network build that comes with pyvis.

The browser shows an edit at once and numbers it. It sends every edit that Python has not yet
confirmed, so none is lost when several are made during one run of the script.
"""

from dataclasses import dataclass

from gcnviz.figures import palette
from gcnviz.figures.scene import ByClass, Drawing
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Graph
from gcnviz.ui.components.messages import (
    Command,
    Deleting,
    Edit,
    EditorEvent,
    EditorMessage,
    Linking,
    Painting,
    Placing,
    Selecting,
)
from gcnviz.ui.components.mount import mount
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace

MOST_NODES, MOST_EDGES = 600, 2500
_SPARE_COLOURS = 24


@dataclass
class _Confirmed:
    """The number of the last edit applied. A newly mounted editor counts on from it."""

    number: int = 0


def is_editable(graph: Graph) -> bool:
    return graph.node_count <= MOST_NODES and graph.edge_count <= MOST_EDGES


def editor(workspace: Workspace) -> None:
    confirmed = remembered("confirmed edits", _Confirmed)

    def receive(event: EditorEvent) -> None:
        for numbered in event.pending:
            if numbered.number > confirmed.number:
                confirmed.number = numbered.number
                with workspace.notices.attempt():
                    _apply(workspace, numbered.edit)

    graph, library = workspace.graph, workspace.library
    classes = classes_of(graph.nodes, workspace.target)
    message = EditorMessage(
        drawing=Drawing.of(graph),
        classes=ByClass.of("class", classes),
        palette=palette.class_colours(len(classes.names) + _SPARE_COLOURS),
        painted=graph.painted_in(workspace.target),
        selected=workspace.viewpoint.selected,
        confirmed=confirmed.number,
        layout=[workspace.viewpoint.layout, library.member],
        can_undo=library.can_undo,
        can_redo=library.can_redo,
    )
    mount("editor", "editor", message, EditorEvent, receive)


def _apply(workspace: Workspace, edit: Edit) -> None:
    graph = workspace.graph
    match edit:
        case Placing(kind="add"):
            workspace.edit(edits.add_node(graph, edit.name, edit.x, edit.y))
        case Placing(kind="move"):
            workspace.edit(edits.move_node(graph, edit.name, edit.x, edit.y))
        case Deleting():
            workspace.edit(edits.delete_node(graph, edit.name))
        case Linking(kind="connect"):
            workspace.edit(edits.connect(graph, edit.one, edit.other))
        case Linking(kind="disconnect"):
            workspace.edit(edits.disconnect(graph, edit.one, edit.other))
        case Painting():
            column = workspace.target
            workspace.edit(edits.paint(graph, edit.name, edit.label, column, edit.offered))
        case Selecting():
            workspace.viewpoint.selection = [] if edit.name is None else [edit.name]
        case Command(kind="undo"):
            workspace.undo()
        case Command(kind="redo"):
            workspace.redo()
        case Command(kind="blank"):
            workspace.start_blank()
