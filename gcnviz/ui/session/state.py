"""The only module that touches `st.session_state`."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from gcnviz.ui.session.board import Board

T = TypeVar("T")


def kept(name: str, create: Callable[[], T], version: object = None) -> T:
    """Return this visitor's object called `name`, made anew when `version` changes."""
    slot = f"kept {name}"
    if slot not in st.session_state or st.session_state[slot][0] != version:
        st.session_state[slot] = (version, create())
    value: T = st.session_state[slot][1]
    return value


def existing(name: str) -> Any:
    """What has been `kept` under this name."""
    return st.session_state[f"kept {name}"][1]


def board() -> Board:
    return kept("board", Board)


def widget_value(key: str) -> Any:
    """The value of a widget or component, for use in its callback."""
    return st.session_state.get(key)


def set_widget(key: str, value: object) -> None:
    """Change what a widget shows, from a callback."""
    st.session_state[key] = value


def allow_interruption() -> None:
    """Streamlit ends this run of the script here, if the visitor has done something else."""
    st.session_state.get("kept board")
