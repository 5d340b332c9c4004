"""The dialog that takes a user's file, and shows what was understood before it is opened."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph
from gcnviz.project.file import reading_of
from gcnviz.settings.option import Value
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.file import File
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NODE_ROLES, NONE, ROLES, joined, parted
from gcnviz.sources.preview import Preview, after_choosing, preview
from gcnviz.sources.source import Source
from gcnviz.ui.components.text import plain, show_problem
from gcnviz.ui.session.state import remembered, widget_value
from gcnviz.wording import counted

_ROWS, _MOST_COLUMNS, _MOST_CLASSES, _MOST_ANSWERS = 4, 40, 40, 12
_WIDTH = 170
_SEVERAL = ("features", "missing")
_FORMATS = (
    "An edge table (CSV, text, xlsx or Parquet), an adjacency matrix, GraphML, GEXF, GML, Pajek, "
    "Matrix Market, DOT, SIF, JSON, .npy, .npz or .mat, gzipped or zipped too. For a LINQS, TU or "
    "OGB set, choose all its files."
)
_NODE_FILES = (
    "A column of node names, and any of: class, features, x and y, split. Features may also be a "
    ".npy, .emb or JSON file."
)


@dataclass
class _Form:
    """The user's files, and the roles chosen for them so far. A guess is never stored as a role."""

    source: Source
    revision: int = 0

    def choose(self, role: str, value: Value) -> None:
        choices = after_choosing(reading_of(self.source), role, value)
        self.source = replace(self.source, choices=choices)
        self.revision += 1

    def take_node_table(self, nodes: File | None) -> None:
        """What was chosen for the edges still holds."""
        if nodes != self.source.nodes:
            choices = {k: value for k, value in self.source.choices.items() if k not in NODE_ROLES}
            self.source = replace(self.source, nodes=nodes, choices=choices)
            self.revision += 1


@st.dialog("Open your own graph", width="large", on_dismiss="rerun")
def upload_dialog(open_source: Callable[[Source], None]) -> None:
    source, identity = _ask_for_files()
    if source is None:
        return
    form = remembered("upload", lambda: _Form(source), identity)
    form.take_node_table(source.nodes)
    scope = (identity, form.revision)
    try:
        with st.spinner("Reading…"):
            seen = remembered("preview", lambda: preview(reading_of(form.source), _ROWS), scope)
    except UserError as error:
        seen = Preview(error)

    # The slot is always there, so that a question does not remount the widgets below it.
    with st.container():
        if isinstance(seen.outcome, Question):
            _ask(seen.outcome, form)
        elif isinstance(seen.outcome, UserError):
            show_problem(str(seen.outcome))
        elif seen.drops_run:
            st.info("With new classes or features, training starts afresh, without the saved run.")
    _show(seen, form, str(scope))
    data = None if isinstance(seen.outcome, UserError) else seen.outcome
    if data is not None and (notes := whole_graph(data).notes):
        st.caption(" ".join(map(plain, notes)))
    with st.container(horizontal=True, vertical_alignment="center"):
        is_confirmed = st.button("Open", type="primary", disabled=data is None, width=130)
        if data is not None:
            st.markdown(f"**{_size(data, len(seen.classes))}**")
    if is_confirmed:
        try:
            with st.spinner("Opening…"):
                open_source(form.source)
        except UserError as error:
            show_problem(str(error))
        else:
            st.rerun()


def _ask_for_files() -> tuple[Source | None, object]:
    """Return the source, and something that changes whenever its graph files do."""
    left, right = st.columns(2)
    uploads = left.file_uploader(
        "A graph, or a .gcnviz project", accept_multiple_files=True, help=_FORMATS
    )
    table = right.file_uploader("Node table (optional)", help=_NODE_FILES)
    latest = {upload.name: upload for upload in uploads}
    if len(latest) < len(uploads):
        left.caption("Of the files with one name, only the last that you chose is read.")
    pasted = ""
    if not uploads:
        pasted = st.text_area("Or paste edges, one on each line", placeholder="Ann, Bob\nBob, Cy")
    if not (uploads or pasted.strip()):
        st.button("Read the edges", width=130)  # Pressing the button sends what has been typed.
        return None, None
    files = [_file(each) for each in latest.values()] or [File.of_text("pasted edges", pasted)]
    origin = files[0] if len(files) == 1 else Folder(f"{files[0].name} and others", tuple(files))
    identity = ([each.file_id for each in uploads], hash(pasted))
    return Source(origin, _file(table) if table else None), identity


def _file(upload: UploadedFile) -> File:
    return File(upload.name, upload.getvalue())


def _ask(question: Question, form: _Form) -> None:
    with st.container(border=True, key="question"):
        asking = "Which is right?" if len(question.answers) > 1 else ""
        st.markdown(f":material/help: **{plain(question.doubt)}.** {asking}")
        with st.container(horizontal=True):
            for value, words in list(question.answers.items())[:_MOST_ANSWERS]:
                st.button(
                    plain(words),
                    f"answer {question.role} {value}",
                    on_click=form.choose,
                    args=(question.role, value),
                )


def _show(seen: Preview, form: _Form, scope: str) -> None:
    def row(*roles: str) -> None:
        if offered := [role for role in roles if role in seen.choices]:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for role in offered:
                    _role_widget(role, seen, form, f"role {role} {scope}")

    left, right = st.columns(2)
    with left:
        if seen.edges is not None:
            rows = seen.edges.iloc[:, :_MOST_COLUMNS]
            st.dataframe(rows, hide_index=True, row_height=26, alt="The first edges")
        row("from", "to", "weight")
        row("sheet", "format", "variable", "decimal")
        row("header", "bipartite")
        row("encoding")
    with right:
        if seen.nodes is not None:
            st.dataframe(seen.nodes.iloc[:, :_MOST_COLUMNS], row_height=26, alt="The first nodes")
        row("label", "features")
        row("node_sheet", "id", "name", "split")
        row("missing")


def _role_widget(role: str, seen: Preview, form: _Form, key: str) -> None:
    options, taken = seen.choices[role].options, seen.choices[role].taken
    label = ROLES[role].label

    def choose() -> None:
        value = widget_value(key)
        if role in _SEVERAL:
            value = joined(value)
        form.choose(role, "" if value is None else value)

    wiring: dict[str, Any] = {"key": key, "help": ROLES[role].help or None, "on_change": choose}
    if role in _SEVERAL:
        picked = [each for each in parted(str(taken or NONE)) if each in options]
        wiring["width"] = "stretch" if role == "features" else _WIDTH
        st.multiselect(label, options, picked, placeholder="", **wiring)
    elif options:
        index = options.index(str(taken)) if taken in options else None
        st.selectbox(label, options, index, placeholder="", width=_WIDTH, **wiring)
    elif taken is not None:  # A switch cannot show that it is in question.
        st.toggle(label, bool(taken), **wiring)

    if role == "encoding" and taken:
        st.markdown(f"It reads {plain(', '.join(seen.odd_words))}.")
    if role == "missing" and seen.classes:
        st.markdown(_classes(seen.classes))


def _classes(sizes: dict[str, int]) -> str:
    """Where there are too many to list, the smallest are the ones that may be slips."""
    smallest = set(sorted(sizes, key=sizes.__getitem__)[:_MOST_CLASSES])
    listed = [f"{plain(name)} ({size:,})" for name, size in sizes.items() if name in smallest]
    if larger := len(sizes) - len(smallest):
        listed.append(f"and {larger} larger")
    return f"Classes: {', '.join(listed)}"


def _size(data: Dataset, classes: int) -> str:
    if isinstance(data, GraphSet):
        return counted(len(data), "graph")
    size = f"{counted(data.node_count, 'node')}, {counted(data.edge_count, 'edge')}"
    return f"{size}, 1 class" if classes == 1 else f"{size}, {classes or 'no'} classes"
