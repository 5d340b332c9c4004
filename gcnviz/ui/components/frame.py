"""The pieces that every page is made of, besides its controls and its stage."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gcnviz.ui.components.controls import showing
from gcnviz.ui.manual.glossary import explained
from gcnviz.ui.session.state import presentation, remembered, screen


def lead(formula: str, sentence: str, help: str | None = None, *, ending: str = "") -> None:
    """Say what the view shows, and give the formula that makes it, beside the view's tabs.

    `help` has the particulars, and `ending` words that follow the formula.
    """
    # A lesson's card says what to look at, and needs the room.
    if sentence and not presentation().has_card:
        st.container(key="lead").markdown(explained(sentence))
    if formula and not presentation().hides("formula"):
        with screen().beside_tabs or nullcontext():
            words = f" :gray[{explained(ending)}]" if ending else ""
            st.markdown(f"${formula}${words}", help=help, width="content")


def plot(figure: go.Figure, key: str, height: int) -> None:
    look = presentation()
    if look.hides("charts") or look.hides_panel(figure.layout.title.text or key):
        return
    if look.is_projecting:
        figure.update_layout(title_font_size=18, legend_font_size=15)
        figure.update_xaxes(title_font_size=15).update_yaxes(title_font_size=15)
    config: dict[str, Any] = {"displayModeBar": False}
    st.plotly_chart(figure, key=key, height=look.height(height), config=config)


def folded(label: str, key: str, fill: Callable[[], None], *, is_needed: bool = False) -> bool:
    """An expander that stays open from page to page. Return whether it is open.

    It is empty until first opened or needed, as each widget slows every click.
    """
    is_open: dict[str, bool] = remembered("expanders", dict)

    def receive(value: bool) -> None:
        is_open[key] = value

    is_expanded = is_open.get(key, False)
    expander = st.expander(label, is_expanded, **showing(is_expanded, key, receive))
    if is_needed:
        is_open.setdefault(key, False)
    # A lesson's card may want one of its controls.
    if key in is_open or presentation().in_card:
        with expander:
            fill()
    return is_expanded
