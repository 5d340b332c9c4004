"""One run of the script: the frame, the sidebar and the current page."""

import importlib
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gcnviz.errors import UserError
from gcnviz.live.budget import VISITOR_BUDGET
from gcnviz.long_work import WHILE_WAITING
from gcnviz.ui import manual
from gcnviz.ui.arrival import arrive, follow_the_address, page_script
from gcnviz.ui.components.routes import STATIC
from gcnviz.ui.components.text import plain, show_problem
from gcnviz.ui.lessons.card import Card
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.navigation import PAGES
from gcnviz.ui.server.launch import Launch
from gcnviz.ui.session import state
from gcnviz.ui.session.controls import PendingControls
from gcnviz.ui.session.training.runs import LiveRuns
from gcnviz.ui.sidebar.picker import graph_picker
from gcnviz.ui.sidebar.saving import save_panel

_HERE = Path(__file__).parent


def main(launch: Launch) -> None:
    logo = str(_HERE / "logo.svg")
    st.set_page_config("gcnviz", str(_HERE / "icon.svg"), "wide", initial_sidebar_state=264)
    st.logo(logo, icon_image=str(_HERE / "icon.svg"), size="large")
    st.html(_HERE / "page.css")
    st.html(STATIC / "save_figure.css")
    pages = {name: _page(name) for name in PAGES}
    page = st.navigation(list(pages.values()), position="top")
    corner = st.container(horizontal=True, key="corner", gap="medium", width="content")
    name = page.title.lower()
    if (tab := arrive(launch, name)) is None:
        with corner:
            page_script()
        return
    state.begin_page(tab)
    WHILE_WAITING.set(state.allow_interruption)
    # The slots are always there, so that filling one does not move, and so remount, what is below.
    above, message = st.container(key="card"), st.empty()
    state.screen().on_top = message
    follow_the_address(tab)
    course, workspace = tab.course, tab.course.workspace
    destination, course.destination = course.destination, ""
    if destination and destination != name:
        # Without a query, Streamlit would first wipe that of the page that Back returns to.
        st.switch_page(pages[destination], query_params=st.query_params.to_dict())
    with corner:
        page_script()
        _corner(course)
    state.screen().out_of_sight = st.container(key="out-of-sight")
    card = Card(course, above) if course.name else None
    with st.sidebar:
        saving = graph_picker(workspace)
    workspace.runs.follow(workspace.data, workspace.graph)
    try:
        page.run()
    except UserError as error:
        show_problem(str(error))
        course.pending.values.clear()
    with saving:
        save_panel(workspace)
    reasons, course.pending = course.pending.left_out(), PendingControls()
    if reasons:
        workspace.notices.problem = " ".join(["Part of the link was left out.", *reasons[:3]])
    if workspace.notices.problem:
        with message:
            show_problem(workspace.notices.problem)
    workspace.notices.problem = ""
    _tell_of(workspace.runs, has_card=bool(course.name))
    before, was_revealed = tab.query, course.is_revealed
    link = tab.address(name, state.shown_controls())
    if was_revealed and not course.is_revealed and course.step.hide_until_answer:
        st.rerun()
    if feed := state.screen().feed:
        feed.likeness = tab.likeness(name, state.shown_controls())
    if card:
        card.fill()
    # After Back, Streamlit's page still holds the query that it was last given.
    if link != before or link != st.query_params.to_dict():
        st.query_params.from_dict(link)


def _page(name: str) -> StreamlitPage:
    """A page's module is imported when it is first opened."""

    def render() -> None:
        importlib.import_module(f"gcnviz.ui.pages.{name}").render(state.course().workspace)

    return st.Page(render, title=name.capitalize(), url_path=name, default=name == "train")


def _corner(course: Course) -> None:
    """What page.css puts in the top bar."""

    def project(is_on: bool) -> None:
        course.is_projecting = is_on

    if course.is_newcomer:
        first = next(iter(course.lessons))
        label, icon = "New here? Take the first lesson", ":material/school:"
        st.button(label, "offer", on_click=course.go, args=(first,), type="tertiary", icon=icon)
    st.link_button("Manual", f"{manual.ADDRESS}/tutorial.md", type="tertiary")
    st.button(
        "Sidebar" if course.is_projecting else "Projector",
        "projector",
        on_click=project,
        args=(not course.is_projecting,),
        type="tertiary",
        help="Large type, no sidebar. Keys: P this switch, Space play, S step, N next, B back.",
    )


def _tell_of(runs: LiveRuns, *, has_card: bool) -> None:
    """A lesson says for itself which run it shows, but a drop is always announced."""
    if runs.news and not has_card:
        st.toast(plain(runs.news), icon=":material/history:")
    runs.news = ""
    runs.fit(VISITOR_BUDGET)
    if dropped := runs.kept.take_dropped():
        said = f"To make room, gcnviz dropped {', '.join(dropped)}. A pinned run is never dropped."
        st.toast(plain(said), icon=":material/delete:", duration="infinite")
