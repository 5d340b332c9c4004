"""The query of the address: the graph, the settings and the view's controls."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of, numbers_of
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.project.packed import packed, unpacked
from gcnviz.settings import SETTINGS, Option, Settings, Task, Value
from gcnviz.sources.catalogue import CATALOGUE
from gcnviz.sources.recipes import natural_settings
from gcnviz.sources.source import Source
from gcnviz.ui.board import Board
from gcnviz.ui.documents import Document
from gcnviz.ui.workspace import Workspace

_SWITCH = Option("", False)


def link_to(workspace: Workspace) -> dict[str, str]:
    """Without its graph, if that `is_too_large`."""
    document, data = workspace.document, workspace.data
    drawing = _drawing(document)
    if drawing:
        link = {"drawing": drawing}
        document = Document("", "", data, natural_settings(data))
    elif document.catalogue_name:
        link = {"graph": document.catalogue_name}
    else:
        return {}
    link |= document.choices_for(workspace.settings)
    link.pop("device", None)
    others = {
        "member": workspace.member,
        "node": workspace.selected_node is not None and workspace.selected,
        "contrast": "yes" * workspace.has_contrast,
    }
    return link | {name: str(value) for name, value in others.items() if value}


def is_too_large(document: Document) -> bool:
    return not (document.catalogue_name or _drawing(document))


def follow(workspace: Workspace, board: Board, query: Mapping[str, str]) -> None:
    """Open what a link describes. It can name a catalogue entry, and never a file.

    Each parameter that is refused is left out, and the board gets the reason.
    """
    rest = dict(query)

    @contextmanager
    def or_left_out() -> Iterator[None]:
        try:
            yield
        except UserError as error:
            board.refusals.append(str(error))

    def valid(options: Mapping[str, Option]) -> dict[str, Value]:
        found = {}
        for name in [name for name in options if name in rest]:
            with or_left_out():
                found[name] = options[name].parse(name, rest.pop(name))
        return found

    name, drawing = rest.pop("graph", "").lower(), rest.pop("drawing", "")
    with or_left_out():
        if drawing:
            workspace.open_drawing(unpacked(drawing))
        elif name in CATALOGUE:
            workspace.open(Source(name, choices=valid(CATALOGUE[name].parameters)))
        elif name:
            raise UserError(f"Its graph {name!r} is not in the catalogue; pick one here.")
    # The device is for the machine's owner to choose.
    rest.pop("device", None)
    settings: dict[str, Value] = {}
    for key, value in valid(SETTINGS).items():
        with or_left_out():
            _check_target(workspace.data, workspace.document.settings_for(settings | {key: value}))
            settings[key] = value
    with or_left_out():
        if name or drawing or "task" in settings:
            workspace.use(workspace.document.settings_for(settings))
        else:
            workspace.configure(settings)

    last = len(workspace.data) - 1 if isinstance(workspace.data, GraphSet) else 0
    others = valid({"contrast": _SWITCH, "member": Option("", 0, 0, last)})
    workspace.has_contrast, workspace.member = (
        bool(others.get("contrast")),
        int(others.get("member", 0)),
    )
    workspace.selection = [rest.pop("node")] if "node" in rest else []
    if workspace.selection and workspace.selected_node is None:
        board.refusals.append(f"The graph has no node {workspace.selection.pop()!r}.")
    board.wishes, board.is_fresh, board.settled = rest, True, set()


def _check_target(data: Dataset, settings: Settings) -> None:
    """Raise the reason if the task cannot predict the column that is named."""
    if isinstance(data, GraphSet):
        table = data.table
    else:
        table = data.edge_attributes if settings.task is Task.EDGE_CLASSIFICATION else data.nodes
    if settings.target:
        (numbers_of if settings.task.is_regression else classes_of)(table, settings.target)


def _drawing(document: Document) -> str:
    is_own = document.is_rearranged or not document.catalogue_name
    return packed(document.data) if is_own and isinstance(document.data, Graph) else ""
