"""A page's controls. Each keeps its value across pages, and is part of the link.

Links and lessons name a control by its `id`, and a view or an option by its value. Those never
change, so that a label can be reworded or translated. `key` names the widget's own state, and is
changed where the control has to start afresh.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.settings.option import Option
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.state import (
    has_widget,
    pending_controls,
    presentation,
    remembered,
    screen,
    set_widget,
    shown_controls,
    widget_value,
)

T = TypeVar("T")


@dataclass(frozen=True)
class View(Generic[T]):
    """One of a page's views, which `render` draws from a `T`."""

    id: str
    label: str
    render: Callable[[T], None]


def choose_view(views: Sequence[View[T]], key: str, opens_on: str = "") -> View[T]:
    """The views go from simple to hard. The page opens on the first, unless another is named."""
    by_id = {view.id: view for view in views}
    labels = {view.id: view.label for view in views}
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium", key="views")
    screen().beside_tabs = row
    with row:
        return by_id[tabs("View", by_id, opens_on, id="View", key=key, format_func=labels.get)]


def placed(*names: str, is_movable: bool = True) -> AbstractContextManager[object]:
    """Where the control with these names goes, if a lesson hides it or has it in its card."""
    look, places = presentation(), screen()
    if places.out_of_sight and look.hides(*names):
        return places.out_of_sight
    if places.in_card and is_movable and look.holds(*names):
        return places.in_card.container(width="content", key=f"held {names[0]}")
    return nullcontext()


def button(label: str, *, is_movable: bool = True, **widget: Any) -> bool:
    with placed(label, is_movable=is_movable):
        return st.button(label, **widget)


def choice(
    label: str, options: Collection[Any], *, id: str, key: str, index: int = 0, **widget: Any
) -> Any:
    listed = list(options)
    show = partial(st.selectbox, label, listed, index, **_with_help(label, widget))
    with placed(id, label):
        return _linked(id, key, listed[index], partial(one_of, label, listed), show)


def choice_from_data(
    label: str, options: Collection[str], *, id: str, key: str, index: int = 0
) -> str:
    """A choice among the data's own names, which the address leaves out for a user's file."""
    shown_controls().naming_data.add(id)
    return str(choice(label, options, id=id, key=key, index=index))


def tabs(
    label: str, options: Collection[str], default: str = "", *, id: str, key: str, **widget: Any
) -> Any:
    default = default or next(iter(options))
    widget = {"required": True, "label_visibility": "collapsed"} | widget
    show = partial(st.segmented_control, label, list(options), default=default, **widget)
    with placed(id, is_movable=widget["label_visibility"] == "visible"):
        return _linked(id, key, default, partial(one_of, label, options), show)


def slider(
    label: str, low: Any, high: Any, default: Any, *, id: str, key: str, **widget: Any
) -> Any:
    """With only one value to choose from, nothing is shown."""
    if low >= high:
        pending_controls().values.pop(id, None)
        return low
    start = min(max(default, low), high)
    parse = partial(Option(label, start, low, high).parse, label)
    show = partial(st.slider, label, low, high, start, **_with_help(label, widget))
    with placed(id, label):
        return _linked(id, key, start, parse, show)


def toggle(label: str, default: bool, *, id: str, key: str, **widget: Any) -> bool:
    parse = partial(Option(label, default).parse, label)
    show = partial(st.toggle, label, default, **_with_help(label, widget))
    with placed(id, label):
        return bool(_linked(id, key, default, parse, show))


def text_box(label: str, default: str, *, id: str, key: str, **widget: Any) -> str:
    with placed(id, label):
        return str(_linked(id, key, default, str, partial(st.text_input, label, default, **widget)))


def _with_help(label: str, widget: dict[str, Any]) -> dict[str, Any]:
    return widget | {"help": help_for(label, widget.get("help"))}


def linked(
    value: T, default: T, parse: Callable[[str], T], written: Callable[[T], str] = str, *, id: str
) -> T:
    """Make a value that is kept elsewhere part of the link. Return it, or what a link asks for."""
    if (from_link := pending_controls().take(id, default, parse)) is not None:
        value = from_link
    shown_controls().usual[id] = written(default)
    if value != default:
        shown_controls().values[id] = written(value)
    return value


def showing(value: T, key: str, receive: Callable[[T], None]) -> dict[str, Any]:
    """The arguments of a widget that shows a value that is kept elsewhere, and reports a change.

    The widget needs the value as its default too. When the value changes elsewhere, a new widget
    starts from it, since a message that is on its way would give the old one its old value back.
    """
    revisions: Counter[str] = remembered("widget revisions", Counter)
    if has_widget(latest := f"{key} {revisions[key]}") and widget_value(latest) != value:
        revisions[key] += 1
    key = f"{key} {revisions[key]}"

    def on_change() -> None:
        # After a change of page, Streamlit also calls back for widgets that have just gone.
        if has_widget(key) and widget_value(key) != value:
            receive(widget_value(key))

    return {"key": key, "on_change": on_change}


def _linked(
    id: str, key: str, default: Any, parse: Callable[[str], Any], show: Callable[..., Any]
) -> Any:
    # Streamlit keeps a widget's value from page to page, and the tab keeps it across a reload.
    earlier: dict[str, str] = remembered("controls", dict)
    if (from_link := pending_controls().take(id, default, parse)) is not None:
        set_widget(key, from_link)
    elif key in earlier and not has_widget(key):
        with suppress(UserError):  # The control may have other options by now.
            set_widget(key, parse(earlier[key]))
    value = show(key=key, persist_state="session")
    earlier[key], shown_controls().usual[id] = str(value), str(default)
    if value != default:
        shown_controls().values[id] = str(value)
    return value


def one_of(label: str, options: Collection[Any], text: str) -> Any:
    for option in options:
        if str(option).casefold() == text.strip().casefold():
            return option
    raise UserError(
        f"{label} must be one of {', '.join(map(str, list(options)[:12]))}, not {text!r}."
    )
