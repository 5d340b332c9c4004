"""The only module that touches `st.session_state`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from gcnviz.ui.lessons.course import Course
from gcnviz.ui.session.controls import PendingControls, ShownControls
from gcnviz.ui.session.presentation import Facts, Presentation

T = TypeVar("T")
_SESSION = "session"


@dataclass(frozen=True)
class _Session:
    course: Course
    shown: ShownControls
    facts: Facts


def begin_page(arrive: Callable[[], Course]) -> Course:
    """Start a run of the script with nothing on the screen. A new visitor has to `arrive`."""
    found = course() if _SESSION in st.session_state else arrive()
    st.session_state[_SESSION] = _Session(found, ShownControls(), Facts())
    return found


def course() -> Course:
    return _session().course


def presentation() -> Presentation:
    return course().presentation


def pending_controls() -> PendingControls:
    return course().pending


def shown_controls() -> ShownControls:
    return _session().shown


def shown_facts() -> Facts:
    return _session().facts


def remembered(name: str, create: Callable[[], T], depends_on: object = None) -> T:
    """Return this visitor's object called `name`, made anew when `depends_on` changes."""
    slot = f"remembered {name}"
    if slot not in st.session_state or st.session_state[slot][0] != depends_on:
        st.session_state[slot] = (depends_on, create())
    value: T = st.session_state[slot][1]
    return value


def widget_value(key: str) -> Any:
    """The value of a widget or component, for use in its callback."""
    return st.session_state.get(key)


def set_widget(key: str, value: object) -> None:
    """Change what a widget shows, from a callback."""
    st.session_state[key] = value


def allow_interruption() -> None:
    """Streamlit ends this run of the script here, if the visitor has done something else."""
    st.session_state.get(_SESSION)


def _session() -> _Session:
    session: _Session = st.session_state[_SESSION]
    return session
