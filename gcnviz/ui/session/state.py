"""The only module that touches `st.session_state`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gcnviz.live.player import Player
from gcnviz.ui.components.run_feed import Draw, RunFeed
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.session.controls import PendingControls, ShownControls
from gcnviz.ui.session.facts import Facts
from gcnviz.ui.session.presentation import Presentation
from gcnviz.ui.session.tabs import Tab

T = TypeVar("T")
_SESSION = "session"


@dataclass
class Screen:
    """What one run of the script has drawn so far, and the places that it has made.

    Attributes:
        film, feed: the runs of its live stage, if it has one, how they are drawn, and its feed.
        on_top: the line above the page, for long work and for what was refused.
        beside_tabs: the rest of the row that has the page's views.
        above_the_graph: where a race names its own set, in place of the open graph.
        in_card, out_of_sight: where the controls go that a lesson names, and those that it hides.
    """

    controls: ShownControls = field(default_factory=ShownControls)
    facts: Facts = field(default_factory=Facts)
    film: tuple[Player, Draw] | None = None
    feed: RunFeed | None = None
    on_top: DeltaGenerator | None = None
    beside_tabs: DeltaGenerator | None = None
    above_the_graph: DeltaGenerator | None = None
    in_card: DeltaGenerator | None = None
    out_of_sight: DeltaGenerator | None = None


@dataclass(frozen=True)
class _Session:
    tab: Tab
    screen: Screen


def begin_page(tab: Tab) -> None:
    """Start a run of the script with nothing on the screen."""
    st.session_state[_SESSION] = _Session(tab, Screen())


def screen() -> Screen:
    return _session().screen


def course() -> Course:
    return _session().tab.course


def presentation() -> Presentation:
    return course().presentation


def pending_controls() -> PendingControls:
    return course().pending


def shown_controls() -> ShownControls:
    return screen().controls


def shown_facts() -> Facts:
    return screen().facts


def remembered(name: str, create: Callable[[], T], depends_on: object = None) -> T:
    """Return this tab's object called `name`, made anew when `depends_on` changes."""
    memory = _session().tab.memory
    if name not in memory or memory[name][0] != depends_on:
        memory[name] = (depends_on, create())
    value: T = memory[name][1]
    return value


def widget_value(key: str) -> Any:
    """The value of a widget or component, for use in its callback."""
    return st.session_state.get(key)


def has_widget(key: str) -> bool:
    return key in st.session_state


def set_widget(key: str, value: object) -> None:
    """Change what a widget shows, from a callback."""
    st.session_state[key] = value


def allow_interruption() -> None:
    """Streamlit ends this run of the script here, if the visitor has done something else."""
    st.session_state.get(_SESSION)


def _session() -> _Session:
    session: _Session = st.session_state[_SESSION]
    return session
