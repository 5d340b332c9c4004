"""Showing text that may hold a user's own words, and turning errors into such text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.ui.session.workspace import Workspace


def plain(text: str) -> str:
    """Escape Markdown, so that a name such as `*x*` or `$y$` is shown as it is written."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.splitlines()))


def show_problem(message: str) -> None:
    st.warning(plain(message), icon=":material/error:")


@contextmanager
def attempt(workspace: Workspace) -> Iterator[None]:
    """If the action is refused, keep the reason for the page and put the widgets back."""
    try:
        yield
    except UserError as error:
        workspace.problem = str(error)
        workspace.revision += 1
