"""Widgets made from `Option`s: the settings, and a generator's parameters."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from gcnviz.settings import SETTINGS
from gcnviz.settings.option import Option, Value
from gcnviz.ui.components.controls import placed
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.training.setup import Setup


def option_widget(option: Option, value: Any, key: str) -> Value:
    label, help = option.label, help_for(option.label, option.help)
    chosen: Any
    if option.choices:
        choices = list(option.choices)
        chosen = st.selectbox(label, choices, choices.index(value), key=key, help=help)
    elif isinstance(option.default, bool):
        chosen = st.toggle(label, value, key=key, help=help)
    elif isinstance(option.default, int):
        low, high = int(option.low), int(option.high)
        start = None if option.zero_means and not value else int(value)
        typed = st.number_input(
            label, low, high, start, key=key, help=help, placeholder=option.zero_means
        )
        chosen = typed or 0
    elif isinstance(option.default, float):
        limits, step = (float(option.low), float(option.high)), _step(option.default)
        chosen = st.number_input(label, *limits, float(value), step, "%g", key=key, help=help)
    else:
        chosen = st.text_input(label, value, key=key, help=help)
    return option.parse(label, chosen)


def settings_widgets(setup: Setup, names: Iterable[str], scope: str = "") -> None:
    """Show a widget for each named setting. Two setups on one page need a `scope` each."""
    for name in names:
        key = f"{name} {scope} {setup.revision}"
        with placed(name, SETTINGS[name].label):
            chosen = option_widget(SETTINGS[name], getattr(setup.settings, name), key)
        if chosen != getattr(setup.settings, name):
            setup.settings = setup.settings.updated({name: chosen})


def _step(default: float) -> float:
    if 0 < default < 1e-3:
        return 1e-4
    if 0 < default < 0.1:
        return 0.005
    return 0.1
