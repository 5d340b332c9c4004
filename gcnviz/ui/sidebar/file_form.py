"""Asking for a user's files, and for an answer where they have two readings."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.typing import UploadedFile

from gcnviz.project.file import reading_of
from gcnviz.settings.option import Value
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.file import File
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NODE_ROLES
from gcnviz.sources.preview import after_choosing
from gcnviz.sources.source import Source
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import remembered

_MOST_ANSWERS = 12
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
class Form:
    """The user's files, and the roles chosen for them so far. A guess is never stored as a role."""

    source: Source
    identity: object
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


def ask_for_files(key: str, label: str, of_nodes: str) -> Form | None:
    """The form starts afresh whenever the graph's own files change."""
    left, right = st.columns(2)
    uploads = left.file_uploader(label, accept_multiple_files=True, help=_FORMATS)
    table = right.file_uploader(of_nodes, help=_NODE_FILES)
    latest = {upload.name: upload for upload in uploads}
    if len(latest) < len(uploads):
        left.caption("Of the files with one name, only the last that you chose is read.")
    pasted = ""
    if not uploads:
        pasted = st.text_area("Or paste edges, one on each line", placeholder="Ann, Bob\nBob, Cy")
    if not (uploads or pasted.strip()):
        st.button("Read the edges", width=130)  # Pressing the button sends what has been typed.
        return None
    files = [_file(each) for each in latest.values()] or [File.of_text("pasted edges", pasted)]
    origin = files[0] if len(files) == 1 else Folder(f"{files[0].name} and others", tuple(files))
    identity = ([each.file_id for each in uploads], hash(pasted))
    nodes = _file(table) if table else None
    form = remembered(key, lambda: Form(Source(origin, nodes), identity), identity)
    form.take_node_table(nodes)
    return form


def _file(upload: UploadedFile) -> File:
    return File(upload.name, upload.getvalue())


def ask(question: Question, form: Form) -> None:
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
