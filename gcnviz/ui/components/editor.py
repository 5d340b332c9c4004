"""Drawing a graph by hand, on the vis-network build that comes with pyvis.

The browser shows an edit at once and numbers it. It sends every edit that Python has not yet
confirmed, so none is lost when several are made during one run of the script.
"""

from dataclasses import dataclass
from typing import Protocol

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
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.notices import Notices
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.viewpoint import Viewpoint

MOST_NODES, MOST_EDGES = 600, 2500
_SPARE_COLOURS = 24


class Editable(Protocol):
    """What holds a graph and takes its edits, as a workspace does. Paint goes into `target`."""

    library: Library
    notices: Notices
    viewpoint: Viewpoint

    @property
    def graph(self) -> Graph: ...

    @property
    def target(self) -> str: ...

    def edit(self, graph: Graph) -> None: ...

    def undo(self) -> None: ...

    def redo(self) -> None: ...

    def start_blank(self) -> None: ...


@dataclass
class _Confirmed:
    """The number of the last edit applied. A newly mounted editor counts on from it."""

    number: int = 0


def is_editable(graph: Graph) -> bool:
    return graph.node_count <= MOST_NODES and graph.edge_count <= MOST_EDGES


def editor(board: Editable, key: str = "editor") -> None:
    confirmed = remembered(f"confirmed by {key}", _Confirmed)

    def receive(event: EditorEvent) -> None:
        for numbered in event.pending:
            if numbered.number > confirmed.number:
                confirmed.number = numbered.number
                with board.notices.attempt():
                    _apply(board, numbered.edit)

    graph, library = board.graph, board.library
    classes = classes_of(graph.nodes, board.target)
    message = EditorMessage(
        drawing=Drawing.of(graph),
        classes=ByClass.of("class", classes),
        palette=palette.class_colours(len(classes.names) + _SPARE_COLOURS),
        painted=graph.painted_in(board.target),
        selected=board.viewpoint.selected,
        confirmed=confirmed.number,
        layout=[board.viewpoint.layout, library.member],
        can_undo=library.can_undo,
        can_redo=library.can_redo,
    )
    mount("editor", key, message, EditorEvent, receive)


def _apply(board: Editable, edit: Edit) -> None:
    graph = board.graph
    match edit:
        case Placing(kind="add"):
            board.edit(edits.add_node(graph, edit.name, edit.x, edit.y))
        case Placing(kind="move"):
            board.edit(edits.move_node(graph, edit.name, edit.x, edit.y))
        case Deleting():
            board.edit(edits.delete_node(graph, edit.name))
        case Linking(kind="connect"):
            board.edit(edits.connect(graph, edit.one, edit.other))
        case Linking(kind="disconnect"):
            board.edit(edits.disconnect(graph, edit.one, edit.other))
        case Painting():
            column = board.target
            board.edit(edits.paint(graph, edit.name, edit.label, column, edit.offered))
        case Selecting():
            board.viewpoint.selection = [] if edit.name is None else [edit.name]
        case Command(kind="undo"):
            board.undo()
        case Command(kind="redo"):
            board.redo()
        case Command(kind="blank"):
            board.start_blank()
