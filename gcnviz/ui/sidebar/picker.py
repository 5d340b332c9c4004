"""The top of the sidebar: which graph is open, and how to open another."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gcnviz.graphs.graph import GraphSet
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.ui.components.controls import placed, showing
from gcnviz.ui.components.options import option_widget
from gcnviz.ui.components.waiting import waiting
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.links import is_too_large
from gcnviz.ui.session.state import screen
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.upload import upload_dialog
from gcnviz.wording import counted


def graph_picker(workspace: Workspace) -> DeltaGenerator:
    """Return the place for what can be saved, which depends on what the page goes on to build."""
    before = (workspace.document, workspace.library.revision)
    screen().above_the_graph, choosing = (
        st.container(key="race-set"),
        st.container(key="open-graph"),
    )
    folded = st.container(horizontal=True, wrap=False, gap="xsmall")
    with workspace.notices.attempt(workspace.library.reset_widgets), choosing, placed("Graph"):
        _choose(workspace)
        _parameters(workspace)
    wants_upload = folded.button("Upload", width="stretch")
    saving = folded.popover("Save", width="stretch", key="save")
    if (workspace.document, workspace.library.revision) != before:
        st.rerun()
    if isinstance(workspace.data, GraphSet):
        workspace.follow_selection()
        last, member = len(workspace.data) - 1, workspace.library.member
        wiring = showing(member, f"member {workspace.library.revision}", workspace.open_member)
        st.number_input("Graph of the set", 0, last, member, **wiring)
    if wants_upload:
        upload_dialog(workspace.open)
    return saving


def _choose(workspace: Workspace) -> None:
    document, graph, data = workspace.document, workspace.graph, workspace.data
    own = (
        workspace.library.own
        if document.catalogue_name
        else workspace.library.own | {document.title: document}
    )
    # A file may have a catalogue entry's name, so the two kinds of option are told apart.
    options = [*((title, True) for title in own), *((name, False) for name in CATALOGUE)]
    current = (document.title, document.catalogue_name is None)
    name, is_own = chosen = st.selectbox(
        "Graph",
        options,
        options.index(current),
        _as_listed,
        key=f"graph {workspace.library.revision} {current}",
        help=help_for("Graph", "Those from cora on are public data, downloaded when first opened."),
    )
    size = f"{counted(graph.node_count, 'node')}, {counted(graph.edge_count, 'edge')}."
    size = f"{counted(len(data), 'graph')}." if isinstance(data, GraphSet) else size
    about = "" if current[1] else CATALOGUE[document.title].about
    st.caption(f"{about} {size} {_what_a_link_lacks(workspace)}")
    if chosen != current and is_own:
        workspace.switch_to(own[name])
    elif chosen != current:
        _open(workspace, Source(name))


def _open(workspace: Workspace, source: Source) -> None:
    words = f"Opening {source.name}…"
    with waiting(words, workspace.library.reset_widgets, screen().on_top), st.spinner(words):
        workspace.open(source)


def _as_listed(option: tuple[str, bool]) -> str:
    title, is_own = option
    return f"{title} (file)" if is_own and title in CATALOGUE else title


def _what_a_link_lacks(workspace: Workspace) -> str:
    if workspace.is_on_start:
        return ""
    if workspace.document.is_private:
        return "Your data stays out of the address; Save keeps it."
    if is_too_large(workspace.document):
        return "It is too large for a link; Save keeps it as a project."
    return ""


def _parameters(workspace: Workspace) -> None:
    name, source = workspace.document.catalogue_name, workspace.document.source
    if not (name and source and source.options):
        return
    current = source.parameters
    with st.popover("Parameters", width="stretch", key="parameters"):
        chosen = {
            key: option_widget(
                source.options[key], value, f"{name} {key} {workspace.library.revision}"
            )
            for key, value in current.items()
        }
        if chosen != current:
            _open(workspace, Source(name, choices=chosen))
