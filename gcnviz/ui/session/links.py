"""The query of the address: the graph, the settings and the view's controls."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of, numbers_of
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.graphs.layout import positions_of
from gcnviz.project.members import require
from gcnviz.project.packed import MOST_LETTERS, packed, packed_signs, unpacked, unpacked_signs
from gcnviz.settings import SETTINGS, Settings, Task
from gcnviz.settings.option import Option, Value
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.recipes import natural_settings
from gcnviz.sources.source import Source
from gcnviz.ui.session.controls import PendingControls, ShownControls
from gcnviz.ui.session.documents import Document, has_chosen_model
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.workspace import Workspace

_SWITCH = Option("", False)
_BESIDE = "beside."


def link_to(workspace: Workspace, shown: ShownControls) -> dict[str, str]:
    """What the address holds. That is never anything from a user's file, not even a name."""
    document, data = workspace.document, workspace.data
    hidden = shown.naming_files | (shown.naming_data if document.is_private else set())
    controls = {id: value for id, value in shown.values.items() if id not in hidden}
    if document.is_private:
        return _changes_since_the_start(workspace) | controls
    link = {}
    if name := document.catalogue_name:
        link = {"graph": name} | _set_up(document, workspace) | _places(workspace.library)
    elif isinstance(data, Graph):
        link = link_holding(data, workspace)
    return link | controls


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


def view_of(workspace: Workspace) -> dict[str, str]:
    """The part of a link that is neither the data, its settings nor a page's controls."""
    return _selection(workspace) | _switches(workspace) | _beside(workspace)


def _set_up(document: Document, workspace: Workspace) -> dict[str, str]:
    link = document.choices_for(workspace.settings)
    link.pop("device", None)
    return link | view_of(workspace)


def _selectable(workspace: Workspace) -> list[str]:
    """On a set of graphs, a point is a node of the shown graph or else a whole graph."""
    data, names = workspace.data, workspace.graph.names
    return [*names, *data.names] if isinstance(data, GraphSet) else names


def _selection(workspace: Workspace) -> dict[str, str]:
    selection = workspace.viewpoint.selection
    names = pd.Index(_selectable(workspace) if selection else [])
    selection = [name for name in selection if name in names]
    link = {"node": selection[0]} if selection else {}
    if len(selection) > 1:
        link["also"] = packed_signs(names.isin(selection[1:]))
    return link


def _switches(workspace: Workspace) -> dict[str, str]:
    member = {"member": str(workspace.library.member)} if workspace.library.member else {}
    return member | ({"contrast": "yes"} if workspace.setup.has_contrast else {})


def _beside(workspace: Workspace) -> dict[str, str]:
    """How the settings of the run that is shown beside differ from those of the open one."""
    partner, other = workspace.runs.partner_on(workspace.data), workspace.runs.asked_beside
    if partner and not partner.run.is_recorded:
        other = partner.settings
    if workspace.setup.has_contrast or other is None:
        return {}
    own = workspace.settings
    differing: dict[str, Value] = {} if other.model == own.model else {"model": other.model}
    if own.is_left_to_validation:
        differing = {"model": other.model, "inputs": other.inputs}
    if other.task is own.task:
        own = workspace.document.changed(own, differing)
    differing |= other.changes_from(own)
    return {_BESIDE + name: str(value) for name, value in differing.items() if name != "device"}


def _places(library: Library) -> dict[str, str]:
    """The nodes of a catalogue entry that have been moved, each as its number, x and y."""
    if library.graph is library.unmoved:
        return {}
    places = positions_of(library.graph)
    moved = np.flatnonzero((places != positions_of(library.unmoved)).any(axis=1))
    written = "~".join(f"{node}_{places[node, 0]:.3f}_{places[node, 1]:.3f}" for node in moved)
    return {"places": written} if 0 < len(written) <= MOST_LETTERS else {}


def _with_places(graph: Graph, written: str) -> Graph:
    places = positions_of(graph).copy()
    try:
        for each in written.split("~"):
            node, x, y = each.split("_")
            places[int(node)] = float(x), float(y)
        require(np.isfinite(places).all(), "the places")
    except (ValueError, IndexError, OverflowError):
        raise UserError("Its moved nodes are cut short, or are those of another graph.") from None
    return replace(graph, positions=places)


def _changes_since_the_start(workspace: Workspace) -> dict[str, str]:
    """Everyone starts on the server's own file, and these give it this visitor's settings.

    A target is a column's name, and the other settings may not suit the one that it starts with.
    """
    start, now = workspace.start_settings, workspace.settings.before_choosing
    is_same_target = now.target == start.target and (now.task is start.task or not now.target)
    if not (workspace.is_on_start and is_same_target):
        return {}
    if now.task is not start.task:
        start = replace(workspace.document.settings_for({"task": now.task}), device=now.device)
    changes: dict[str, Value] = (
        {} if now.task is workspace.start_settings.task else {"task": now.task}
    )
    if has_chosen_model(now, start):
        changes["model"] = now.model
    changes |= now.changes_from(workspace.document.changed(start, changes))
    link = {name: str(value) for name, value in changes.items()} | _switches(workspace)
    beside = _beside(workspace)
    return link if f"{_BESIDE}target" in beside else link | beside


def follow(workspace: Workspace, query: Mapping[str, str]) -> PendingControls:
    """Open what a link describes. It can name a catalogue entry, and never a file.

    Return what is left for the page to apply, with the reason for each part that was refused.
    """
    rest, refusals = dict(query), list[str]()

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
            workspace.use(workspace.document.settings_for(settings))
        else:
            workspace.configure(settings)

    last = len(workspace.data) - 1 if isinstance(workspace.data, GraphSet) else 0
    others = valid({"contrast": _SWITCH, "member": Option("", 0, 0, last)})
    workspace.setup.has_contrast = bool(others.get("contrast"))
    workspace.library.member = int(others.get("member", 0))
    workspace.library.reset_widgets()
    if places := rest.pop("places", ""):
        with or_left_out():
            workspace.edit(_with_places(workspace.graph, places))
    of_beside = valid({_BESIDE + name: SETTINGS[name] for name in SETTINGS if name != "device"})
    with or_left_out():
        _show_beside(workspace, {k.removeprefix(_BESIDE): v for k, v in of_beside.items()})
    with or_left_out():
        _select(workspace, rest.pop("node", None), rest.pop("also", ""))
    return PendingControls.from_link(rest, refusals)


def _show_beside(workspace: Workspace, differences: Mapping[str, Value]) -> None:
    """A run that is beside already stays, if the link describes it or is unable to."""
    runs, partner = workspace.runs, workspace.runs.partner_on(workspace.data)
    runs.beside = runs.asked_beside = None
    if "task" in differences:
        wanted = workspace.settings.updated(differences)
    else:
        wanted = workspace.document.changed(workspace.settings, differences)
    if partner and (partner.run.is_recorded or partner.settings == wanted.as_they_stand):
        runs.beside = partner
    elif differences:
        _check_target(workspace.data, wanted)
        runs.asked_beside = wanted


def _select(workspace: Workspace, first: str | None, others: str) -> None:
    workspace.viewpoint.selection = []
    if first is None:
        return
    names = _selectable(workspace)
    if first not in names:
        raise UserError(f"The graph has no node {first!r}.")
    workspace.viewpoint.selection = [first]
    if others:
        also = np.flatnonzero(unpacked_signs(others, len(names)))
        workspace.viewpoint.selection += [names[k] for k in also if names[k] != first]


def _check_target(data: Dataset, settings: Settings) -> None:
    """Raise the reason if the task cannot predict the column that is named."""
    if isinstance(data, GraphSet):
        table = data.table
    else:
        table = data.edge_attributes if settings.task is Task.EDGE_CLASSIFICATION else data.nodes
    if settings.target:
        (numbers_of if settings.task.is_regression else classes_of)(table, settings.target)
