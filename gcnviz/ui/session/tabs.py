"""All that the server holds for one browser tab. It outlives a reload."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gcnviz.graphs.graph import whole_graph
from gcnviz.settings import Settings
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.fit import Picture
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document

_MOST_BOOKMARKS = 200
_Address = tuple[str, frozenset[tuple[str, str]]]


@dataclass(frozen=True)
class _Bookmark:
    """What was on the screen under an address, with all that the address leaves out.

    `view` is a link's query for everything but the data and the settings.
    """

    document: Document
    settings: Settings
    view: Mapping[str, str]


@dataclass
class Tab:
    """A visitor's course, and where they have been.

    Attributes:
        memory: what the pages have asked to be `remembered`, with what each depends on.
        query: that of the latest address.
        heading_for: the page and the query of an address that has yet to be applied.
    """

    course: Course
    memory: dict[str, tuple[object, Any]] = field(default_factory=dict)
    query: dict[str, str] = field(default_factory=dict)
    heading_for: tuple[str, dict[str, str]] | None = None
    _bookmarks: dict[_Address, _Bookmark] = field(default_factory=dict)

    def address(self, page: str, shown: ShownControls) -> dict[str, str]:
        """Return the query for what is on the screen, and remember what it stands for."""
        workspace = self.course.workspace
        course = self.course
        link = course.settings_on_own_graph() | links.link_to(workspace, shown)
        view = links.view_of(workspace) | shown.values
        course.see(Picture(page, link, view, shown.usual))
        self.query = query = course.link() | link
        address = (page, frozenset(query.items()))
        self._bookmarks.pop(address, None)
        self._bookmarks[address] = _Bookmark(workspace.document, workspace.settings, view)
        if len(self._bookmarks) > _MOST_BOOKMARKS:
            del self._bookmarks[next(iter(self._bookmarks))]
        return query

    def likeness(self, page: str, shown: ShownControls) -> Hashable:
        """What is equal for two tabs only if they draw a run alike, or None if there is no telling.

        An address holds every control, and the graph unless that is a user's own or too large.
        """
        course = self.course
        if course.workspace.document.is_private or links.is_too_large(course.workspace.document):
            return None
        controls = frozenset((self.query | shown.values).items())
        return page, controls, repr(course.presentation), course.workspace.runs.likeness()

    def go_to(self, page: str, query: Mapping[str, str]) -> None:
        """Apply an address that was opened, reloaded, or reached by the browser's Back."""
        course, workspace = self.course, self.course.workspace
        bookmark = self._bookmarks.get((page, frozenset(query.items())))
        if bookmark:
            self._return_to(bookmark)
            course.take_place(query)
            course.destination = page
        else:
            if not ("graph" in query or "drawing" in query):
                workspace.return_to(workspace.start, workspace.start_settings)
            course.follow(page, query)
        # A run that has these very settings comes back, where a widget would change the open one.
        runs = workspace.runs
        runs.current = runs.find(workspace.document, workspace.settings) or runs.current

    def _return_to(self, bookmark: _Bookmark) -> None:
        """What goes by the nodes' numbers no longer holds if nodes have come or gone since."""
        workspace, view = self.course.workspace, dict(bookmark.view)
        workspace.return_to(bookmark.document, bookmark.settings)
        then, now = (whole_graph(each).names for each in (bookmark.document.data, workspace.data))
        if then != now:
            view.pop("also", None)
        self.course.pending = links.follow(workspace, view)
        if then != now:
            self.course.pending.pass_over("Painted")
