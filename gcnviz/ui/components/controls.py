"""Widgets made from `Option`s, and the pieces that every page's frame is made of."""

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gcnviz.errors import UserError
from gcnviz.settings import SETTINGS, Option, Settings, Value
from gcnviz.ui.session.state import board, kept, set_widget
from gcnviz.ui.session.workspace import Workspace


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


def folded(label: str, key: str, fill: Callable[[], None], *, is_needed: bool = False) -> None:
    """An expander that is empty until first opened or needed, as each widget slows every click."""
    opened: set[str] = kept("opened expanders", set)
    expander = st.expander(label, key=key, on_change="rerun")
    if expander.open or is_needed:
        opened.add(key)
    if key in opened:
        with expander:
            fill()


def choice(label: str, options: Collection[Any], key: str, index: int = 0, **widget: Any) -> Any:
    """Like the controls below, it keeps its value across pages and is part of the link."""
    listed = list(options)
    show = partial(st.selectbox, label, listed, index, **widget)
    return _linked(label, key, listed[index], partial(_one_of, label, listed), show)


def choice_from_data(label: str, options: Collection[str], key: str, index: int = 0) -> str:
    """A choice among the data's own names, which the address leaves out for a user's file."""
    board().naming_data.add(label)
    return str(choice(label, options, key, index))


def choices(label: str, options: Collection[str], default: list[str], key: str, help: str) -> Any:
    def parse(text: str) -> list[str]:
        return [*dict.fromkeys(_one_of(label, options, part) for part in text.split(",") if part)]

    show = partial(st.multiselect, label, list(options), default, help=help)
    return _linked(label, key, default, parse, show)


def tabs(label: str, options: Collection[str], key: str, **widget: Any) -> Any:
    first = next(iter(options))
    hidden: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
    show = partial(st.segmented_control, label, list(options), default=first, **hidden, **widget)
    return _linked(label, key, first, partial(_one_of, label, options), show)


def slider(label: str, low: Any, high: Any, default: Any, key: str, **widget: Any) -> Any:
    """It copes with having only one value."""
    if low >= high:
        board().wishes.pop(label, None)
        return low
    start = min(max(default, low), high)
    parse = partial(Option(label, start, low, high).parse, label)
    return _linked(label, key, start, parse, partial(st.slider, label, low, high, start, **widget))


def toggle(label: str, default: bool, key: str, **widget: Any) -> bool:
    parse = partial(Option(label, default).parse, label)
    return bool(_linked(label, key, default, parse, partial(st.toggle, label, default, **widget)))


def text_box(label: str, default: str, key: str, **widget: Any) -> str:
    return str(_linked(label, key, default, str, partial(st.text_input, label, default, **widget)))


def _linked(
    label: str, key: str, default: Any, parse: Callable[[str], Any], show: Callable[..., Any]
) -> Any:
    if (wish := board().wish_for(label, default, parse)) is not None:
        set_widget(key, wish)
    value = show(key=key, persist_state="session")
    if value != default:
        board().shown[label] = ",".join(value) if isinstance(value, list) else str(value)
    return value


def _one_of(label: str, options: Collection[Any], text: str) -> Any:
    for option in options:
        if str(option).casefold() == text.strip().casefold():
            return option
    raise UserError(
        f"{label} must be one of {', '.join(map(str, list(options)[:12]))}, not {text!r}."
    )


def view_switch(
    views: Mapping[str, Callable[[Workspace], None]], key: str, workspace: Workspace
) -> None:
    """Show the names of a page's views, and the chosen one."""
    views[tabs("View", views, key)](workspace)


def lead(formula: str, sentence: str, help: str | None = None) -> None:
    """The line above a picture: the formula that makes it, and one sentence."""
    if board().is_asking:  # The sentence would often give a lesson's answer away.
        sentence = "&nbsp;"
    st.markdown(rf"${formula}$ &emsp; :gray[{sentence}]", help=help)


def plot(figure: go.Figure, key: str, height: int, **chart: Any) -> Any:
    config = {"displayModeBar": False}
    if board().is_projecting:
        font = {"tickfont_size": 16, "title_font_size": 17}
        figure.update_layout(font_size=17, title_font_size=19, legend_font_size=16)
        figure.update_xaxes(**font).update_yaxes(**font)
    return st.plotly_chart(figure, key=key, height=board().height(height), config=config, **chart)
