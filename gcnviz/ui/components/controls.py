"""A page's controls. Each keeps its value across pages, and is part of the link.

Links and lessons name a control by its `id`, and a view or an option by its value. Those never
change, so that a label can be reworded or translated. `key` names the widget's own state, and is
changed where the control has to start afresh.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.settings.option import Option
from gcnviz.ui.session.state import pending_controls, set_widget, shown_controls

T = TypeVar("T")


@dataclass(frozen=True)
class View(Generic[T]):
    """One of a page's views, which `render` draws from a `T`."""

    id: str
    label: str
    render: Callable[[T], None]


def choose_view(views: Sequence[View[T]], key: str) -> View[T]:
    by_id = {view.id: view for view in views}
    return by_id[tabs("View", by_id, id="View", key=key, format_func=lambda id: by_id[id].label)]


def choice(
    label: str, options: Collection[Any], *, id: str, key: str, index: int = 0, **widget: Any
) -> Any:
    listed = list(options)
    show = partial(st.selectbox, label, listed, index, **widget)
    return _linked(id, key, listed[index], partial(_one_of, label, listed), show)


def choice_from_data(
    label: str, options: Collection[str], *, id: str, key: str, index: int = 0
) -> str:
    """A choice among the data's own names, which the address leaves out for a user's file."""
    shown_controls().naming_data.add(id)
    return str(choice(label, options, id=id, key=key, index=index))


def choices(
    label: str, options: Collection[str], default: list[str], *, id: str, key: str, help: str
) -> Any:
    def parse(text: str) -> list[str]:
        return [*dict.fromkeys(_one_of(label, options, part) for part in text.split(",") if part)]

    show = partial(st.multiselect, label, list(options), default, help=help)
    return _linked(id, key, default, parse, show)


def tabs(label: str, options: Collection[str], *, id: str, key: str, **widget: Any) -> Any:
    first = next(iter(options))
    hidden: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
    show = partial(st.segmented_control, label, list(options), default=first, **hidden, **widget)
    return _linked(id, key, first, partial(_one_of, label, options), show)


def slider(
    label: str, low: Any, high: Any, default: Any, *, id: str, key: str, **widget: Any
) -> Any:
    """With only one value to choose from, nothing is shown."""
    if low >= high:
        pending_controls().values.pop(id, None)
        return low
    start = min(max(default, low), high)
    parse = partial(Option(label, start, low, high).parse, label)
    return _linked(id, key, start, parse, partial(st.slider, label, low, high, start, **widget))


def toggle(label: str, default: bool, *, id: str, key: str, **widget: Any) -> bool:
    parse = partial(Option(label, default).parse, label)
    return bool(_linked(id, key, default, parse, partial(st.toggle, label, default, **widget)))


def text_box(label: str, default: str, *, id: str, key: str, **widget: Any) -> str:
    return str(_linked(id, key, default, str, partial(st.text_input, label, default, **widget)))


def _linked(
    id: str, key: str, default: Any, parse: Callable[[str], Any], show: Callable[..., Any]
) -> Any:
    if (from_link := pending_controls().take(id, default, parse)) is not None:
        set_widget(key, from_link)
    value = show(key=key, persist_state="session")
    if value != default:
        shown_controls().values[id] = ",".join(value) if isinstance(value, list) else str(value)
    return value


def _one_of(label: str, options: Collection[Any], text: str) -> Any:
    for option in options:
        if str(option).casefold() == text.strip().casefold():
            return option
    raise UserError(
        f"{label} must be one of {', '.join(map(str, list(options)[:12]))}, not {text!r}."
    )
