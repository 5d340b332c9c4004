"""Mounting one of the modules in `static/` as a Streamlit component."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st

from gcnviz.ui.components.routes import STATIC
from gcnviz.ui.components.wire import pack
from gcnviz.ui.session.state import widget_value


def styles(name: str) -> str:
    files = ("controls.css", "save_figure.css", f"{name}.css")
    return "".join((STATIC / file).read_text("utf-8") for file in files)


@cache
def _component(name: str) -> Callable[..., Any]:
    return st.components.v2.component(
        name, js=(STATIC / "mount.js").read_text("utf-8"), css=styles(name)
    )


def mount(name: str, key: str, message: Any, events: Mapping[str, Callable[[Any], None]]) -> None:
    """Show `static/{name}.js`. Its events are handled before the page is next drawn."""

    def handler(event: str) -> Callable[[], None]:
        def handle() -> None:
            if (value := widget_value(key).get(event)) is not None:
                events[event](value)

        return handle

    callbacks = {f"on_{event}_change": handler(event) for event in events}
    _component(name)(key=key, data=pack(message), **callbacks)
