"""The query of the address: the graph, the settings and the view's controls."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of, numbers_of
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.project.packed import packed, unpacked
from gcnviz.settings import SETTINGS, Settings, Task
from gcnviz.settings.option import Option, Value
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.recipes import natural_settings
from gcnviz.sources.source import Source
from gcnviz.ui.session.controls import PendingControls, ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace

_SWITCH = Option("", False)


def link_to(workspace: Workspace, shown: ShownControls) -> dict[str, str]:
    """What the address holds. That is never anything from a user's file, not even a name."""
    document, data = workspace.document, workspace.data
    if document.is_private:
        controls = {k: value for k, value in shown.values.items() if k not in shown.naming_data}
        return _changes_since_the_start(workspace) | controls
    is_own = document.is_rearranged or not document.catalogue_name
    link = link_holding(data, workspace) if is_own and isinstance(data, Graph) else {}
    if not link and document.catalogue_name:
        link = {"graph": document.catalogue_name} | _set_up(document, workspace)
    return link | shown.values


def link_holding(graph: Graph, workspace: Workspace) -> dict[str, str]:
    """A link with the graph itself in it, or nothing if it is too large."""
    if not (drawing := packed(graph)):
        return {}
    return {"drawing": drawing} | _set_up(
        Document("", "", graph, natural_settings(graph)), workspace
    )


def is_too_large(document: Document) -> bool:
    data = document.data
    return not (document.catalogue_name or (isinstance(data, Graph) and packed(data)))


def _set_up(document: Document, workspace: Workspace) -> dict[str, str]:
    link = document.choices_for(workspace.settings)
    link.pop("device", None)
    if workspace.viewpoint.selected and workspace.selected_node is not None:
        link["node"] = workspace.viewpoint.selected
    return link | _switches(workspace)


def _switches(workspace: Workspace) -> dict[str, str]:
    member = {"member": str(workspace.library.member)} if workspace.library.member else {}
    return member | ({"contrast": "yes"} if workspace.setup.has_contrast else {})


def _changes_since_the_start(workspace: Workspace) -> dict[str, str]:
    """A reload opens the server's own file again, and these give it its settings back.

    A target is a column's name, and the other settings may not suit the one that it starts with.
    """
    start, now = workspace.start_settings, workspace.settings
    is_same_target = now.target == start.target and (now.task is start.task or not now.target)
    if not (workspace.is_on_start and is_same_target):
        return {}
    if now.task is not start.task:
        start = replace(workspace.document.settings_for({"task": now.task}), device=now.device)
    changed = [name for name in SETTINGS if getattr(now, name) != getattr(start, name)]
    task = {} if now.task is workspace.start_settings.task else {"task": str(now.task)}
    return task | {name: str(getattr(now, name)) for name in changed} | _switches(workspace)


def follow(workspace: Workspace, query: Mapping[str, str]) -> PendingControls:
    """Open what a link describes. It can name a catalogue entry, and never a file.

    Return what is left for the page to apply, with the reason for each part that was refused.
    """
    rest, refusals = _migrated(query), list[str]()

    @contextmanager
    def or_left_out() -> Iterator[None]:
        try:
            yield
        except UserError as error:
            refusals.append(str(error))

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
            workspace.setup.use(workspace.document.settings_for(settings))
        else:
            workspace.configure(settings)

    last = len(workspace.data) - 1 if isinstance(workspace.data, GraphSet) else 0
    others = valid({"contrast": _SWITCH, "member": Option("", 0, 0, last)})
    workspace.setup.has_contrast = bool(others.get("contrast"))
    workspace.library.show_member(int(others.get("member", 0)))
    workspace.viewpoint.selection = [rest.pop("node")] if "node" in rest else []
    if workspace.viewpoint.selection and workspace.selected_node is None:
        refusals.append(f"The graph has no node {workspace.viewpoint.selection.pop()!r}.")
    return PendingControls.from_link(rest, refusals)


def _check_target(data: Dataset, settings: Settings) -> None:
    """Raise the reason if the task cannot predict the column that is named."""
    if isinstance(data, GraphSet):
        table = data.table
    else:
        table = data.edge_attributes if settings.task is Task.EDGE_CLASSIFICATION else data.nodes
    if settings.target:
        (numbers_of if settings.task.is_regression else classes_of)(table, settings.target)


def _migrated(query: Mapping[str, str]) -> dict[str, str]:
    """Every racer has a dense layer, so version 1's "sum + dense" is "sum"."""
    if "Poolings" not in query:
        return dict(query)
    return {**query, "Poolings": query["Poolings"].replace("sum + dense", "sum")}
