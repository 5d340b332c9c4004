"""The worked example: two small sets under each pooling."""

import math

import streamlit as st

from gcnviz.analysis.demonstrations import worked_example
from gcnviz.figures.numbers import rounded, told_apart
from gcnviz.figures.pooling.trees import trees
from gcnviz.ui.components.controls import button, choice, text_box
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.manual.glossary import explained
from gcnviz.ui.session.state import presentation, set_widget, shown_facts
from gcnviz.ui.session.workspace import Workspace


def render(_: Workspace) -> None:
    lead(
        r"\mathrm{ReLU}(\mathrm{ReLU}(x_1 + x_2) + \mathrm{ReLU}(x_3 + x_4))",
        "Two small sets of numbers, each pooled to one number in four ways. "
        "Where both give the same, that is a collision. Try another example.",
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

    with st.sidebar:
        button("Regroup", on_click=regroup, width="stretch")
    results = {
        f"Global {rule}": [worked_example.pool_globally(groups, rule) for groups in sets]
        for rule in worked_example.GLOBAL_RULES
    }
    results["Hierarchical ReLU(Sum)"] = [worked_example.pool_in_groups(groups) for groups in sets]
    facts: dict[str, str] = {}
    shown_facts().add(lambda: facts)
    names, look = [*worked_example.GLOBAL_RULES, "pooled"], presentation()
    cells = [*st.columns(2), *st.columns(2)]
    for name, cell, (title, roots) in zip(names, cells, results.items(), strict=True):
        one, other = (root.value for root in roots)
        collides = math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-9)
        digits = 4 if collides else told_apart(one, other)
        first, second = rounded(one, digits), rounded(other, digits)
        facts |= {f"{name}_1": first, f"{name}_2": second}
        badge = f":green-badge[Told apart: {first} and {second}]"
        if collides:
            badge = f":red-badge[Collision: both give {first}]"
        if not look.hides_panel(title):
            with cell.container(border=True, gap=None, key=f"pooled by {name}"):
                st.markdown(
                    f"**{explained(title)}** &ensp; {'' if look.hides('caption') else badge}"
                )
                plot(trees(roots, digits), title, 228)
