"""Compare: is the difference real? Settings against each other, over seeds."""

from collections.abc import Mapping
from enum import StrEnum

import streamlit as st

from gcnviz.analysis.comparison import results_table
from gcnviz.figures.comparison_plot import comparison as comparison_plot
from gcnviz.settings import HEADS, SETTINGS, Settings
from gcnviz.sources.source import Source
from gcnviz.ui.comparisons import PRESETS, Comparison
from gcnviz.ui.controls import choice, lead, plot, slider
from gcnviz.ui.documents import Document
from gcnviz.ui.messages import plain
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

_OWN, _NOTHING = "Your own", "nothing else"
_VARIABLE = [name for name in SETTINGS if name not in ("task", "target", "device", "seed")]


def render(workspace: Workspace) -> None:
    with st.sidebar:
        name = choice("Comparison", [*PRESETS, _OWN], "comparison")
        document, base, axes, story = _set_up(workspace, name)
        seeds = slider("Seeds", 1, 20, 3, "seeds")
    lead(r"\text{mean} \pm \text{std}", story)

    # Each comparison keeps its results, and only the one in view runs.
    made: dict[object, Comparison] = kept("comparisons", dict, document.data.content_key)
    key = (base, tuple(axes.items()), seeds)
    if key not in made:
        made[key] = Comparison(document, base, axes, seeds)
    started: list[Comparison] = kept("started comparison", list)
    if started and started[0] is not made[key]:
        started.pop().cancel()
    started[:] = [made[key]]
    was_running = made[key].is_running
    st.fragment(_results, run_every=0.7 if was_running else None)(workspace, made[key], was_running)


def _set_up(workspace: Workspace, name: str) -> tuple[Document, Settings, Mapping[str, str], str]:
    document, base = workspace.document, workspace.settings
    if name == _OWN:
        return document, base, _own_axes(base), "Everything else is as it is set on the Train page."
    preset = PRESETS[name]
    if preset.graphs:
        graph = choice("Data", preset.graphs, f"data for {name}")
        with st.spinner(f"Opening {graph}…"):
            document = Document.of(Source(graph), workspace.data_dir)
        base = document.defaults
    if preset.fixed.get("task", base.task) is not base.task:
        base = document.settings_for(preset.fixed)
    return document, base, preset.axes, f"On {plain(document.title)}. {preset.story}"


def _own_axes(base: Settings) -> dict[str, str]:
    axes: dict[str, str] = {}
    for label, options in (("Vary", _VARIABLE), ("And", [_NOTHING, *_VARIABLE])):
        name = choice(label, [each for each in options if each not in axes], f"axis {label}")
        if name != _NOTHING:
            key = f"values of {name} for {base.task}"
            axes[name] = st.text_input(
                "Values, with commas", _suggested(base, name), key=key, persist_state="session"
            )
    return axes


def _suggested(base: Settings, name: str) -> str:
    value = getattr(base, name)
    if isinstance(value, StrEnum):
        return ",".join(HEADS[base.task] if name == "head" else type(value))
    if isinstance(value, bool):
        return "no,yes"
    option = SETTINGS[name]
    values = {
        type(value)(
            min(max(factor * (value or 0.2 * min(option.high, 10)), option.low), option.high)
        )
        for factor in (0.5, 1, 2)
    }
    return ",".join(f"{each:g}" for each in sorted(values))


def _results(workspace: Workspace, comparison: Comparison, was_running: bool) -> None:
    sweep, summaries = comparison.sweep, comparison.sweep.summaries()
    with st.container(horizontal=True, vertical_alignment="center"):
        if comparison.is_running:
            st.button("Cancel", on_click=comparison.cancel, width=110)
        elif st.button("Run", type="primary", disabled=sweep.done == sweep.total, width=110):
            comparison.start(workspace.runs.is_watching)
        st.progress(sweep.done / sweep.total, f"{sweep.done} of {sweep.total} runs")
        is_ready = sweep.done and not comparison.is_running
        st.download_button(
            "Download CSV", comparison.as_csv(), "comparison.csv", disabled=not is_ready
        )
    if comparison.is_running != was_running:
        st.rerun()

    picture, numbers = st.columns([3, 2])
    with picture:
        plot(comparison_plot(comparison.name, summaries), "results", 490)
    with numbers:
        st.dataframe(
            results_table(comparison.name, summaries).round(3),
            hide_index=True,
            placeholder="",
            height=min(490, 35 * len(summaries) + 38),
            row_height=35,
        )
    st.code(comparison.command, "bash", wrap_lines=True)
    for failure in dict.fromkeys(failure for each in summaries for failure in each.failures):
        st.warning(plain(f"A run failed. {failure}"))
