"""Telling a new visitor from a reloaded tab, and following the browser's Back."""

from typing import cast
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from gcnviz.ui.components.messages import PageEvent, PageMessage
from gcnviz.ui.components.mount import mount
from gcnviz.ui.components.routes import plotly_script
from gcnviz.ui.components.waiting import waiting
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.format import page_of
from gcnviz.ui.navigation import PAGES
from gcnviz.ui.server import visitors
from gcnviz.ui.server.launch import Launch
from gcnviz.ui.session.state import screen, set_widget, widget_value
from gcnviz.ui.session.tabs import Tab
from gcnviz.ui.session.workspace import Workspace

_HAS_BEEN_HERE = "gcnviz-visited"
"""tab.js sets this cookie. It is the same for everyone, and spares a newcomer the question."""
_CLAIM = "claimed tab"
_FORGOTTEN = "The server has restarted, or you were long away. Earlier runs and uploads are gone."


def arrive(launch: Launch, page: str) -> Tab | None:
    """Return this session's tab, or None while the browser has yet to say which it is."""
    visitor = visitors.current()
    if visitor and visitor.belongings:
        return cast(Tab, visitor.belongings)
    claim: PageEvent | None = widget_value(_CLAIM)
    if claim is None and _HAS_BEEN_HERE in st.context.cookies:
        return None
    visitor = visitors.admit(claim.tab, has_left=claim.has_left) if claim else visitors.admit()
    if visitor.belongings is None:
        watching = visitor.is_watching
        workspace = Workspace(launch.document, launch.data_dir, watching, launch.settings)
        visitor.belongings = Tab(Course(launch.lessons, workspace))
    tab, query = cast(Tab, visitor.belongings), st.query_params.to_dict()
    # The browser has traded the token for a cookie, so the address can drop it.
    query.pop("token", None)
    tab.heading_for = (page, query)
    if claim and claim.tab and not visitors.knows(claim.tab):
        st.toast(_FORGOTTEN, icon=":material/history:", duration="long")
    return tab


def follow_the_address(tab: Tab) -> None:
    """A large graph takes a while. If anything but Cancel interrupts that, it starts again."""

    def stay() -> None:
        tab.heading_for = None

    if tab.heading_for:
        page, query = tab.heading_for
        try:
            with waiting(f"Opening {query.get('graph', 'the graph')}…", stay, screen().on_top):
                tab.go_to(page, query)
        except Exception:  # Streamlit's interruptions are not of this kind.
            stay()
            raise
        stay()


def page_script() -> None:
    """Mount page.js, which serves the whole page."""
    visitor, message = visitors.current(), PageMessage(tab=None)
    if visitor:
        course = visitor.belongings.course
        look, progress = course.presentation, course.progress.stored
        message = PageMessage(
            visitor.id,
            look.is_projecting,
            course.language,
            look.hides("sidebar"),
            progress,
            plotly_script(),
        )
    mount("page", "page", message, PageEvent, _receive)


def _receive(event: PageEvent) -> None:
    visitor = visitors.current()
    if event.kind == "arrival":
        set_widget(_CLAIM, event)
    elif event.kind == "progress" and visitor:
        visitor.belongings.course.progress.merge(event.progress)
    elif event.kind == "history" and visitor:
        page = page_of(event.address)
        query = dict(parse_qsl(urlsplit(event.address).query, keep_blank_values=True))
        visitor.belongings.heading_for = (page if page in PAGES else "train", query)
