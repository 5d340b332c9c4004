"""Showing text that may hold a user's own words."""

import re

import streamlit as st


def plain(text: str) -> str:
    """Escape Markdown, so that a name such as `*x*` or `$y$` is shown as it is written."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.splitlines()))


def show_problem(message: str) -> None:
    st.warning(plain(message), icon=":material/error:")
