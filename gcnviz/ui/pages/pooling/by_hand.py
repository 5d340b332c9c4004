"""The worked example: two small sets under each pooling."""

import math

import streamlit as st

from gcnviz.analysis import worked_example
from gcnviz.figures.numbers import rounded
from gcnviz.figures.pooling.trees import trees
from gcnviz.ui.components.controls import choice, text_box
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.session.state import set_widget, shown_facts
from gcnviz.ui.session.workspace import Workspace


def render(_: Workspace) -> None:
    lead(
        r"\mathrm{ReLU}(\mathrm{ReLU}(a + b) + \mathrm{ReLU}(c + d))",
        "Can the pooled number tell the two sets apart? The grouping matters; DiffPool learns it.",
    )
    with st.sidebar:
        preset = choice("Example", worked_example.PRESETS, id="Example", key="worked example")
        texts = {}
        for number, text in enumerate(worked_example.PRESETS[preset], 1):
            key, help = f"set {number} of {preset}", "Numbers, with a bar between groups."
            texts[key] = text_box(f"Set {number}", text, id=f"Set {number}", key=key, help=help)
    sets = [worked_example.parse(text) for text in texts.values()]

    def regroup() -> None:
        for key, text in texts.items():
            set_widget(key, worked_example.regrouped(text))

    st.sidebar.button("Regroup", on_click=regroup, width="stretch")
    results = {
        f"Global {rule}": [worked_example.pool_globally(groups, rule) for groups in sets]
        for rule in worked_example.GLOBAL_RULES
    }
    results["Hierarchical ReLU(Sum)"] = [worked_example.pool_in_groups(groups) for groups in sets]
    pooled = [rounded(root.value, 4) for root in results["Hierarchical ReLU(Sum)"]]
    shown_facts().add(lambda: {"pooled_1": pooled[0], "pooled_2": pooled[1]})
    for cell, (title, roots) in zip([*st.columns(2), *st.columns(2)], results.items(), strict=True):
        one, other = (root.value for root in roots)
        badge = f":green-badge[Told apart: {rounded(one, 4)} and {rounded(other, 4)}]"
        if math.isclose(one, other, abs_tol=1e-9):
            badge = f":red-badge[Collision: both give {rounded(one, 4)}]"
        with cell.container(border=True):
            st.markdown(f"**{title}** &ensp; {badge}")
            plot(trees(roots), title, 228)
