"""Widgets made from `Option`s, and the pieces that every page's frame is made of."""

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gcnviz.settings import SETTINGS, Option, Settings, Value
from gcnviz.ui.workspace import Workspace


def option_widget(option: Option, value: Any, key: str) -> Value:
    label, help = option.label, option.help or None
    chosen: Any
    if isinstance(option.default, bool):
        chosen = st.toggle(label, value, key=key, help=help)
    elif isinstance(option.default, StrEnum):
        choices = list(type(option.default))
        chosen = st.selectbox(label, choices, choices.index(value), key=key, help=help)
    elif isinstance(option.default, int):
        low, high = int(option.low), int(option.high)
        start = int(value) or (None if option.zero_means else 0)
        chosen = (
            st.number_input(
                label, low, high, start, key=key, help=help, placeholder=option.zero_means
            )
            or 0
        )
    elif isinstance(option.default, float):
        limits, step = (float(option.low), float(option.high)), _step(option.default)
        chosen = st.number_input(label, *limits, float(value), step, "%g", key=key, help=help)
    else:
        chosen = st.text_input(label, value, key=key, help=help)
    return option.parse(label, chosen)


def _step(default: float) -> float:
    return 1e-4 if 0 < default < 1e-3 else 0.005 if 0 < default < 0.1 else 0.1


def settings_widgets(settings: Settings, names: Iterable[str], scope: object) -> Settings:
    """Show a widget for each named setting. They start again from `settings` in a new `scope`."""
    return settings.updated(
        {n: option_widget(SETTINGS[n], getattr(settings, n), f"{n} {scope}") for n in names}
    )


def choice(label: str, options: Collection[Any], key: str, **widget: Any) -> Any:
    """A select box that keeps its value while the visitor is on another page."""
    return st.selectbox(label, list(options), key=key, persist_state="session", **widget)


def slider(label: str, low: Any, high: Any, default: Any, key: str, **widget: Any) -> Any:
    """A slider that keeps its value across pages, and copes with having only one."""
    if low >= high:
        return low
    start = min(max(default, low), high)
    return st.slider(label, low, high, start, key=key, persist_state="session", **widget)


def view_switch(
    views: Mapping[str, Callable[[Workspace], None]], key: str, workspace: Workspace
) -> None:
    """Show the names of a page's views, and the chosen one."""
    chosen = st.segmented_control(
        "View",
        list(views),
        default=next(iter(views)),
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
    views[chosen](workspace)


def lead(formula: str, sentence: str, help: str | None = None) -> None:
    """The line above a picture: the formula that makes it, and one sentence."""
    st.markdown(rf"${formula}$ &emsp; :gray[{sentence}]", help=help)


def plot(figure: go.Figure, key: str, height: int, **chart: Any) -> Any:
    config = {"displayModeBar": False}
    return st.plotly_chart(figure, key=key, height=height, config=config, **chart)
