"""The dialog that takes a user's file, and shows what was understood before it is opened."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gcnviz.errors import UserError
from gcnviz.project.file import is_project
from gcnviz.settings import Value
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.file import File
from gcnviz.sources.preview import NONE, EdgePreview, NodePreview, Preview, joined, preview
from gcnviz.sources.source import NODE_ROLES, ROLES, Source
from gcnviz.ui.messages import plain, show_problem
from gcnviz.ui.state import kept, widget_value
from gcnviz.ui.workspace import Workspace

_ROWS, _MOST_COLUMNS = 4, 40
_FORMATS = (
    "An edge table (CSV, text or xlsx), an adjacency matrix, GraphML, GEXF, GML, Pajek, Matrix "
    "Market, DOT, SIF, JSON, .npz or .mat, gzipped or zipped too. For a LINQS or TU set, choose "
    "all its files."
)


@st.dialog("Open your own graph", width="large")
def upload_dialog(workspace: Workspace) -> None:
    source, identity = _ask_for_files()
    if source is None:
        return
    roles: dict[str, Value] = kept("column roles", dict, identity)
    source, seen = replace(source, choices=dict(roles)), Preview()
    if not (isinstance(source.origin, File) and is_project(source.origin)):
        with st.spinner("Reading…"):
            seen = kept("preview", lambda: preview(source, _ROWS), (identity, dict(roles)))
    _show(seen, _Roles(roles, f"{identity} {roles}"))
    with st.container(horizontal=True, vertical_alignment="center"):
        is_confirmed = st.button("Open", type="primary", disabled=bool(seen.problem), width=130)
        st.markdown(seen.size and f"**{seen.size}**")
    if is_confirmed:
        try:
            with st.spinner("Opening…"):
                workspace.open(source)
        except UserError as error:
            show_problem(str(error))
        else:
            st.rerun()


def _ask_for_files() -> tuple[Source | None, object]:
    """Return the source, and something that changes whenever it does."""
    left, right = st.columns(2)
    uploads = left.file_uploader(
        "A graph, or a .gcnviz project", accept_multiple_files=True, help=_FORMATS
    )
    help = "A column of node names, and any of: class, features, x and y, split."
    table = right.file_uploader("Node table (optional)", help=help)
    pasted = ""
    if not uploads:
        pasted = st.text_area("Or paste edges, one on each line", placeholder="Ann, Bob\nBob, Cy")
    files = [_file(each) for each in uploads] or [File("pasted edges", pasted.encode())]
    if not (uploads or pasted.strip()):
        st.button("Read the edges", width=130)  # Pressing it sends what has been typed.
        return None, None
    origin = files[0] if len(files) == 1 else Folder(f"{files[0].name} and others", tuple(files))
    identity = ([each.file_id for each in uploads], hash(pasted), table and table.file_id)
    return Source(origin, _file(table) if table else None), identity


def _file(upload: UploadedFile) -> File:
    return File(upload.name, upload.getvalue())


class _Roles:
    """Widgets that show what the reader took. Only what the user changes becomes a choice."""

    def __init__(self, chosen: dict[str, Value], scope: str) -> None:
        self._chosen, self._scope = chosen, scope

    def wiring(
        self, role: str, write: Callable[[Any], Value] = lambda value: value
    ) -> dict[str, Any]:
        key = f"role {role} {self._scope}"

        def choose() -> None:
            self._chosen[role] = write(widget_value(key))

        return {"label": ROLES[role].label, "key": key, "on_change": choose}

    def select(self, role: str, options: Sequence[str], taken: str) -> None:
        index = options.index(taken) if taken in options else None
        st.selectbox(
            options=options, index=index, width=170, **self.wiring(role, lambda v: v or "")
        )


def _show(seen: Preview, roles: _Roles) -> None:
    left, right = st.columns(2)
    with left:
        if seen.edges:
            _edges(seen.edges, roles)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for other in (each for each in seen.others if each.role not in NODE_ROLES):
                roles.select(other.role, other.options, other.taken)
            if seen.edges and seen.edges.header is not None:
                st.toggle(value=seen.edges.header, **roles.wiring("header"))
    with right:
        if seen.nodes:
            _nodes(seen.nodes, roles)
        with st.container(horizontal=True):
            if seen.nodes:
                roles.select("split", (NONE, *seen.nodes.rows), seen.nodes.split)
            for other in (each for each in seen.others if each.role in NODE_ROLES):
                roles.select(other.role, other.options, other.taken)
    if seen.notes:
        st.caption("  \n".join(map(plain, seen.notes)))
    if seen.problem:
        show_problem(seen.problem)


def _edges(edges: EdgePreview, roles: _Roles) -> None:
    st.dataframe(
        edges.rows.iloc[:, :_MOST_COLUMNS], hide_index=True, row_height=26, alt="The first edges"
    )
    with st.container(horizontal=True):
        if edges.header is not None:
            roles.select("from", edges.columns, edges.start)
            roles.select("to", edges.columns, edges.end)
        roles.select("weight", (NONE, *edges.columns), edges.weight)


def _nodes(nodes: NodePreview, roles: _Roles) -> None:
    st.dataframe(nodes.rows.iloc[:, :_MOST_COLUMNS], row_height=26, alt="The first nodes")
    columns = list(nodes.rows)
    with st.container(horizontal=True):
        roles.select("label", (NONE, *columns), nodes.label)
        st.multiselect(
            options=columns,
            default=nodes.features,
            placeholder=NONE,
            **roles.wiring("features", joined),
        )
