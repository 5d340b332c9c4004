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
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

_OWN = "own"
_HEADER_ANSWERS = {"guess": None, "yes": True, "no": False}


def graph_picker(workspace: Workspace) -> None:
    before = (workspace.document, workspace.revision)
    choosing, folded = st.container(), st.container(horizontal=True, wrap=False, gap="xsmall")
    with attempt(workspace):
        with choosing:
            _choose(workspace)
        with folded:
            _parameters(workspace)
            with st.popover("Upload", width="stretch", key="upload"):
                _upload(workspace)
    if (workspace.document, workspace.revision) != before:
        st.rerun()
    if isinstance(workspace.data, GraphSet):
        last, key = len(workspace.data) - 1, f"member {workspace.revision}"
        workspace.member = st.number_input("Graph of the set", 0, last, workspace.member, key=key)


def _choose(workspace: Workspace) -> None:
    document = workspace.document
    current = document.catalogue_name or _OWN
    own = document if current == _OWN else workspace.own
    labels = {_OWN: f"my {own.title}"} if own else {}
    labels |= {name: name + " (download)" * entry.is_download for name, entry in CATALOGUE.items()}
    if current != _OWN:
        labels[current] = current
    name = st.selectbox(
        "Graph",
        list(labels),
        list(labels).index(current),
        labels.__getitem__,
        key=f"graph {workspace.revision} {current}",
    )
    graph, data = workspace.graph, workspace.data
    size = f"{counted(graph.node_count, 'node')}, {counted(graph.edge_count, 'edge')}."
    size = f"{counted(len(data), 'graph')}." if isinstance(data, GraphSet) else size
    st.caption(f"{CATALOGUE[current].about if current != _OWN else ''} {size}")
    if name == _OWN and own and name != current:
        workspace.switch_to(own)
    elif name != current:
        with st.spinner(f"Opening {name}…"):
            workspace.open(Source(name))


def _parameters(workspace: Workspace) -> None:
    name, source = workspace.document.catalogue_name, workspace.document.source
    if not (name and source and source.options):
        return
    current = {
        k: each.parse(k, source.choices.get(k, each.default)) for k, each in source.options.items()
    }
    with st.popover("Parameters", width="stretch", key="parameters"):
        chosen = {
            key: option_widget(source.options[key], value, f"{name} {key} {workspace.revision}")
            for key, value in current.items()
        }
        if chosen != current:
            with st.spinner(f"Generating {name}…"):
                workspace.open(Source(name, choices=chosen))


def _upload(workspace: Workspace) -> None:
    edges = st.file_uploader("Edge list (CSV or text), GraphML or GML", key="edge file")
    nodes = st.file_uploader(
        "Node table (optional)",
        key="node file",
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
