"""The pieces that every page is made of, besides its controls and its stage."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gcnviz.ui.session.state import presentation, remembered


def lead(formula: str, sentence: str, help: str | None = None) -> None:
    """The line above a picture: the formula that makes it, and one sentence."""
    # While a lesson asks, the caption is left out, as it would often give the answer away.
    if presentation().is_asking:
        sentence = "&nbsp;"
    st.markdown(rf"${formula}$ &emsp; :gray[{sentence}]", help=help)


def plot(figure: go.Figure, key: str, height: int, **chart: Any) -> Any:
    if presentation().is_projecting:
        font = {"tickfont_size": 16, "title_font_size": 17}
        figure.update_layout(font_size=17, title_font_size=19, legend_font_size=16)
        figure.update_xaxes(**font).update_yaxes(**font)
    height, config = presentation().height(height), {"displayModeBar": False}
    return st.plotly_chart(figure, key=key, height=height, config=config, **chart)


def folded(label: str, key: str, fill: Callable[[], None], *, is_needed: bool = False) -> None:
    """An expander that is empty until first opened or needed, as each widget slows every click."""
    opened: set[str] = remembered("opened expanders", set)
    expander = st.expander(label, key=key, on_change="rerun")
    if expander.open or is_needed:
        opened.add(key)
    if key in opened:
        with expander:
            fill()
