"""The dialog that takes a user's file, and shows what was understood before it is opened."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.graphs.encodings import Kind
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph
from gcnviz.project.file import reading_of
from gcnviz.sources.column_readings import ColumnReading, with_kind
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, ROLES, joined, parted
from gcnviz.sources.preview import Preview, preview
from gcnviz.sources.source import Source
from gcnviz.ui.components.text import plain, show_problem
from gcnviz.ui.components.waiting import waiting
from gcnviz.ui.session.state import remembered, widget_value
from gcnviz.ui.sidebar.file_form import Form, ask, ask_for_files
from gcnviz.wording import counted

_ROWS, _MOST_COLUMNS, _MOST_CLASSES = 4, 40, 40
_WIDTH, _KIND_WIDTH = 130, 170
_IN_WORDS: dict[str, str] = {NONE: "left out", Kind.YES_OR_NO: "yes or no"}
_SEVERAL = ("features", "missing")


@st.dialog("Open your own graph", width="large", on_dismiss="rerun")
def upload_dialog(open_source: Callable[[Source], None]) -> None:
    form = ask_for_files("upload", "A graph, or a .gcnviz project", "Node table (optional)")
    if form is None:
        return
    scope = (form.identity, form.revision)
    try:
        with st.spinner("Reading…"):
            seen = remembered("preview", lambda: preview(reading_of(form.source), _ROWS), scope)
    except UserError as error:
        seen = Preview(error)

    # The slot is always there, so that a question does not remount the widgets below it.
    with st.container():
        if isinstance(seen.outcome, Question):
            ask(seen.outcome, form)
        elif isinstance(seen.outcome, UserError):
            show_problem(str(seen.outcome))
        elif seen.drops_run:
            st.info("With new classes or features, training starts afresh, without the saved run.")
    _show(seen, form, str(scope))
    data = None if isinstance(seen.outcome, UserError) else seen.outcome
    with st.container(horizontal=True, vertical_alignment="center"):
        is_confirmed = st.button("Open", type="primary", disabled=data is None, width=130)
        if data is not None:
            st.markdown(f"**{_size(data, len(seen.classes))}**")
    if data is not None and (notes := whole_graph(data).notes):
        st.caption(" ".join(map(plain, notes)))
    if is_confirmed:
        try:
            with waiting("Laying it out…", lambda: None), st.spinner("Opening…"):
                open_source(form.source)
        except UserError as error:
            show_problem(str(error))
        else:
            st.rerun()


def _show(seen: Preview, form: Form, scope: str) -> None:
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
        row("from", "to", "weight", "format", "sheet", "variable", "decimal")
        row("header", "bipartite")
        row("encoding")
    with right:
        if seen.nodes is not None:
            st.dataframe(seen.nodes.iloc[:, :_MOST_COLUMNS], row_height=26, alt="The first nodes")
        row("label", "id", "name", "split")
        row("node_sheet", "missing")
    if seen.has_more_columns:
        row("features")
    if seen.columns:
        which = (
            f"of the first {len(seen.columns)} node columns"
            if seen.has_more_columns
            else "node column"
        )
        st.markdown(f"**What each {which} becomes**")
        with st.container(horizontal=True, key="kinds"):
            for column in seen.columns:
                _kind_widget(column, form, f"kind of {column.title} {scope}")


def _kind_widget(column: ColumnReading, form: Form, key: str) -> None:
    def choose() -> None:
        form.choose("kinds", with_kind(form.source.roles, column.title, widget_value(key)))

    options = [*Kind, NONE]
    with st.container(width=_KIND_WIDTH, gap=None):
        st.selectbox(
            plain(column.title),
            options,
            options.index(column.kind or NONE),
            lambda each: _IN_WORDS.get(each, each),
            key=key,
            on_change=choose,
        )
        st.caption(plain(column.description))


def _role_widget(role: str, seen: Preview, form: Form, key: str) -> None:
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
