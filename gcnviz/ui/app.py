"""One run of the script: the frame, the sidebar and the current page."""

from pathlib import Path

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.ui.components.messages import PageEvent, PageMessage
from gcnviz.ui.components.mount import mount
from gcnviz.ui.components.routes import STATIC
from gcnviz.ui.components.text import show_problem
from gcnviz.ui.lessons.card import lesson_card
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.navigation import PAGES, page_for
from gcnviz.ui.server import visitors
from gcnviz.ui.server.launch import Launch
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import PendingControls
from gcnviz.ui.session.state import begin_page, shown_controls
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.picker import graph_picker
from gcnviz.ui.sidebar.saving import save_panel

_HERE = Path(__file__).parent


def main(launch: Launch) -> None:
    logo = str(_HERE / "logo.svg")
    st.set_page_config("gcnviz", str(_HERE / "icon.svg"), "wide", initial_sidebar_state=264)
    st.logo(logo, icon_image=str(_HERE / "icon.svg"), size="large")
    course = begin_page(lambda: _arrive(launch))
    workspace = course.workspace
    st.html(_HERE / "page.css")
    st.html(STATIC / "save_figure.css")
    pages = {name: page_for(name, workspace) for name in PAGES}
    page = st.navigation(list(pages.values()), position="top")
    destination, course.destination = course.destination, ""
    if destination and pages[destination].title != page.title:
        st.switch_page(pages[destination])
    _corner(course)
    with st.sidebar:
        saving = graph_picker(workspace)
    workspace.runs.follow(workspace.data, workspace.graph)
    # The slots are always there, so that filling one does not move, and so remount, what is below.
    card, message = st.container(key="card"), st.empty()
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
    if course.name:
        with card:
            lesson_card(course, page.title.lower())
    elif workspace.runs.news:
        st.toast(workspace.runs.news, icon=":material/restart_alt:")
    workspace.notices.problem = workspace.runs.news = ""
    link = course.link() | links.link_to(workspace, shown_controls())
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)


def _arrive(launch: Launch) -> Course:
    workspace = Workspace(launch.document, launch.data_dir, visitors.admit(), launch.settings)
    course = Course(launch.lessons, workspace)
    query = st.query_params.to_dict()
    # The browser has traded the token for a cookie, so the address can drop it.
    query.pop("token", None)
    course.follow(query)
    return course


def _corner(course: Course) -> None:
    """What page.css puts in the top bar, with the script that serves the whole page."""

    def project(is_on: bool) -> None:
        course.is_projecting = is_on

    with st.container(horizontal=True, key="corner", gap="medium", width="content"):
        message = PageMessage(course.is_projecting, course.language)
        # After a refused download, redrawing the page is all that is needed to show why.
        mount("page", "page", message, PageEvent, lambda _: None)
        if course.is_newcomer:
            first = next(iter(course.lessons))
            label, icon = "New here? Take lesson 1", ":material/school:"
            st.button(label, "offer", on_click=course.go, args=(first,), type="tertiary", icon=icon)
        st.button(
            "Sidebar" if course.is_projecting else "Projector",
            "projector",
            on_click=project,
            args=(not course.is_projecting,),
            type="tertiary",
            help="Large type, no sidebar. Keys: P this switch, Space play, S step, N next, B back.",
        )
