"""Mounting one of the modules in `static/` as a Streamlit component."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import streamlit as st
from pydantic import BaseModel

from gcnviz.ui.components.routes import STATIC
from gcnviz.ui.components.wire import pack
from gcnviz.ui.session.state import has_widget, widget_value

Event = TypeVar("Event", bound=BaseModel)


def styles(name: str) -> str:
    files = ("controls.css", "save_figure.css", f"{name}.css")
    return "".join((STATIC / file).read_text("utf-8") for file in files)


@cache
def _component(name: str) -> Callable[..., Any]:
    return st.components.v2.component(
        name, js=(STATIC / "mount.js").read_text("utf-8"), css=styles(name)
    )


def mount(
    name: str, key: str, message: object, event: type[Event], on_event: Callable[[Event], None]
) -> None:
    """Show `static/{name}.js`. What it sends back is handled before the page is next drawn."""

    def handle() -> None:
        if has_widget(key) and (sent := widget_value(key).get("event")) is not None:
            on_event(event.model_validate(sent))

    _component(name)(key=key, data=pack(message), on_event_change=handle)
