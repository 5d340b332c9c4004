"""How the picture on the screen differs from the one that a step's link describes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from gcnviz.errors import UserError
from gcnviz.project.packed import unpacked
from gcnviz.settings import SETTINGS
from gcnviz.settings.option import TRUTH
from gcnviz.ui.lessons.format import as_number
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace

_WHEN_ABSENT = {"node": "", "member": "0", "contrast": "no"}


@dataclass(frozen=True)
class Picture:
    """A page as it was drawn, by the names of a link.

    Attributes:
        set_up: the data and the settings, as far as a link may hold them.
        view: the selection, and the controls that are not at their `usual` values.
    """

    page: str
    set_up: Mapping[str, str]
    view: Mapping[str, str]
    usual: Mapping[str, str]


def differences(
    workspace: Workspace, shown: Picture, page: str, link: Mapping[str, str], own: Document | None
) -> set[str]:
    """The names of the parameters that differ, or "page". `own` is the step's graph file."""
    if page != shown.page:
        return {"page"}
    changed = _in_the_data(workspace.document, link, own)
    named = {name: value for name, value in link.items() if name in SETTINGS}
    with suppress(UserError):  # The page says so itself when a link's setting is refused.
        document, now = workspace.document, workspace.settings
        asked = document.changed(now, named)
        if own or "graph" in link or "drawing" in link:
            asked = document.settings_for(named)
        changed |= {"model"} if asked.model != now.model else set()
        if asked.task is now.task:  # Another model's recipe is no change of its own.
            asked = document.changed(asked, {"model": now.model})
        changed |= asked.changes_from(now).keys()

    controls = {**_WHEN_ABSENT, **shown.usual, **shown.view}
    changed |= shown.view.keys() - link.keys()
    changed |= {name for name in link.keys() & controls if not _same(link[name], controls[name])}
    return changed - {"device"}


def is_on_the_graph(document: Document, link: Mapping[str, str], own: Document | None) -> bool:
    """Whether it is the step's graph, or an edited copy of that."""
    if own:
        return document.defaults is own.defaults
    return "graph" not in link or link["graph"].lower() == document.family


def _in_the_data(document: Document, link: Mapping[str, str], own: Document | None) -> set[str]:
    source, is_same = document.source, True
    if own:
        is_same = source is own.source
    elif "drawing" in link:
        with suppress(UserError):
            is_same = unpacked(link["drawing"]).content_key == document.data.content_key
    elif "graph" in link:
        is_same = document.catalogue_name == link["graph"].lower()
        if is_same and source:
            asked = {name: link.get(name, each.default) for name, each in source.options.items()}
            return {name for name, now in source.parameters.items() if not _same(asked[name], now)}
    return set() if is_same else {"graph"}


def _same(one: object, other: object) -> bool:
    """3 is 3.0, and yes is True."""
    first, second = (str(each).strip().casefold() for each in (one, other))
    if first in TRUTH and second in TRUTH:
        return TRUTH[first] == TRUTH[second]
    number = as_number(first)
    return first == second or (number is not None and number == as_number(second))
