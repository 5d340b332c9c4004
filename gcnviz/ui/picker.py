"""The top of the sidebar: which graph is open, and how to open another."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gcnviz.errors import counted
from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Value
from gcnviz.sources.catalogue import CATALOGUE
from gcnviz.sources.readers.text import File
from gcnviz.sources.source import ROLES, Source
from gcnviz.ui.controls import option_widget
from gcnviz.ui.messages import attempt
from gcnviz.ui.saving import save_panel
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

_HEADER_ANSWERS = {"guess": None, "yes": True, "no": False}


def graph_picker(workspace: Workspace) -> None:
    before = (workspace.document, workspace.revision)
    choosing, folded = st.container(), st.container(horizontal=True, wrap=False, gap="xsmall")
    with attempt(workspace):
        with choosing:
            _choose(workspace)
            _parameters(workspace)
        with folded, st.popover("Upload", width="stretch", key="upload"):
            _upload(workspace)
    with folded, st.popover("Save", width="stretch", key="save"):
        save_panel(workspace)
    if (workspace.document, workspace.revision) != before:
        st.rerun()
    if isinstance(workspace.data, GraphSet):
        last, key = len(workspace.data) - 1, f"member {workspace.revision}"
        workspace.member = st.number_input("Graph of the set", 0, last, workspace.member, key=key)


def _choose(workspace: Workspace) -> None:
    document, graph, data = workspace.document, workspace.graph, workspace.data
    own = workspace.own if document.catalogue_name else workspace.own | {document.title: document}
    # A file may have a catalogue entry's name, so the two kinds of option are told apart.
    options = [*((title, True) for title in own), *((name, False) for name in CATALOGUE)]
    current = (document.title, document.catalogue_name is None)
    name, is_own = chosen = st.selectbox(
        "Graph",
        options,
        options.index(current),
        lambda option: option[0] + " (file)" * (option[1] and option[0] in CATALOGUE),
        key=f"graph {workspace.revision} {current}",
        help="The public benchmarks, from cora on, are downloaded when first opened.",
    )
    size = f"{counted(graph.node_count, 'node')}, {counted(graph.edge_count, 'edge')}."
    size = f"{counted(len(data), 'graph')}." if isinstance(data, GraphSet) else size
    st.caption(f"{'' if current[1] else CATALOGUE[document.title].about} {size}")
    if chosen != current and is_own:
        workspace.switch_to(own[name])
    elif chosen != current:
        with st.spinner(f"Opening {name}…"):
            workspace.open(Source(name))


def _parameters(workspace: Workspace) -> None:
    name, source = workspace.document.catalogue_name, workspace.document.source
    if not (name and source and source.options):
        return
    current = source.parameters
    with st.popover("Parameters", width="stretch", key="parameters"):
        chosen = {
            key: option_widget(source.options[key], value, f"{name} {key} {workspace.revision}")
            for key, value in current.items()
        }
        if chosen != current:
            with st.spinner(f"Generating {name}…"):
                workspace.open(Source(name, choices=chosen))


def _upload(workspace: Workspace) -> None:
    edges = st.file_uploader("A graph file, or a .gcnviz project", key="edge file")
    # A node table belongs to one graph file, so its box is emptied when that file is replaced.
    seen: list[str] = kept("edge files", list)
    if edges and edges.file_id not in seen:
        seen.append(edges.file_id)
    nodes = st.file_uploader(
        "Node table (optional)",
        key=f"node file {max(len(seen), 1)}",
        help="A column of node names, and any of: class, features, x and y, split.",
    )
    roles: dict[str, Value] = {}
    with st.expander("Columns"):
        for name in ("from", "to", "weight"):
            roles[name] = option_widget(ROLES[name], "", f"role {name}")
        answer = st.radio(ROLES["header"].label, list(_HEADER_ANSWERS), horizontal=True)
        if (header := _HEADER_ANSWERS[answer]) is not None:
            roles["header"] = header

    # Each combination is opened once, so that a file left in the box does not undo later work.
    unopened = kept(
        "upload", lambda: [True], (edges and edges.file_id, nodes and nodes.file_id, roles)
    )
    if unopened and unopened.pop() and edges:
        with st.spinner("Reading…"):
            workspace.open(Source(_file(edges), _file(nodes) if nodes else None, roles))
    elif nodes and not edges:
        st.caption("Add the edge list that this node table describes.")


def _file(upload: UploadedFile) -> File:
    return File(upload.name, upload.getvalue())
