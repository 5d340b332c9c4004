"""One run of the script: the frame, the sidebar and the current page."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gcnviz.errors import UserError
from gcnviz.settings import Settings
from gcnviz.sources.source import Source
from gcnviz.ui import links
from gcnviz.ui.documents import Document
from gcnviz.ui.messages import attempt, show_problem
from gcnviz.ui.navigation import PAGES, page_for
from gcnviz.ui.picker import graph_picker
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Launch:
    """What every visitor starts from."""

    document: Document
    settings: Settings
    data_dir: Path | None

    @classmethod
    def of(cls, source: Source, data_dir: Path | None) -> Self:
        document = Document.of(source, data_dir)
        return cls(document, source.settings(document.data, document.defaults), data_dir)


def main(launch: Launch) -> None:
    logo = str(_HERE / "logo.svg")
    st.set_page_config("gcnviz", str(_HERE / "icon.svg"), "wide", initial_sidebar_state=264)
    st.logo(logo, icon_image=str(_HERE / "icon.svg"), size="large")
    st.html(_HERE / "page.css")

    workspace = kept("workspace", lambda: _new_workspace(launch))
    page = st.navigation([page_for(name, workspace) for name in PAGES], position="top")
    with st.sidebar:
        graph_picker(workspace)
    workspace.runs.follow(workspace.data)

    # The slot is always there, so that a message does not move, and so remount, what is below it.
    slot = st.empty()
    if workspace.problem:
        with slot:
            show_problem(workspace.problem)
    try:
        page.run()
    except UserError as error:
        show_problem(str(error))
    if workspace.runs.news:
        st.toast(workspace.runs.news, icon=":material/restart_alt:")
    workspace.problem = workspace.runs.news = ""
    links.publish(workspace.link())


def report_fault(_: Exception) -> bool:
    """Show the visitor one sentence for a bug, which Streamlit has logged in full."""
    st.error("This view hit an internal error; your graph is kept, and the server's log says more.")
    return True


def _new_workspace(launch: Launch) -> Workspace:
    context = get_script_run_ctx()
    assert context is not None
    is_connected = partial(Runtime.instance().is_active_session, context.session_id)
    workspace = Workspace(launch.document, launch.data_dir, is_connected)
    workspace.settings = launch.settings
    with attempt(workspace):
        links.follow(workspace, st.query_params.to_dict())
    return workspace
