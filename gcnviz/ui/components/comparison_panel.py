"""A comparison's Run button, its progress, and its results as they arrive."""

from collections.abc import Callable, Sequence

import streamlit as st

from gcnviz.analysis.outcomes.comparison import results_table
from gcnviz.figures.training.comparison_plot import comparison as comparison_plot
from gcnviz.training.metrics import written
from gcnviz.training.scores import Summary
from gcnviz.ui.components.frame import plot
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import pending_controls, remembered, shown_facts
from gcnviz.ui.session.training.comparisons import Comparison, Comparisons, Plan

Judge = Callable[[Sequence[Summary]], str]


def comparison_panel(is_watching: Callable[[], bool], plan: Plan, judge: Judge | None) -> None:
    """Every finished run is kept, and only the comparison that was last in view goes on."""
    comparison = remembered("comparisons", Comparisons).of(plan)
    if pending_controls().starts_playing or comparison.is_cut_off:
        comparison.start(is_watching)
    with st.container():
        if comparison.left_out:
            st.caption(comparison.left_out)
    shown_facts().add(lambda: _facts(comparison))
    was_running = comparison.is_running
    results = st.fragment(_results, run_every=0.7 if was_running else None)
    results(is_watching, comparison, judge, was_running)


def _facts(comparison: Comparison) -> dict[str, str]:
    scored = [each for each in comparison.sweep.summaries() if each.mean is not None]
    scores = [
        written(each.metric or "", each.mean or 0)
        for each in sorted(scored, key=lambda each: each.mean or 0)
    ]
    lowest, highest = (scores[0], scores[-1]) if scores else ("–", "–")
    return {"runs": str(comparison.sweep.done), "lowest_score": lowest, "highest_score": highest}


def _results(
    is_watching: Callable[[], bool], comparison: Comparison, judge: Judge | None, was_running: bool
) -> None:
    sweep, summaries = comparison.sweep, comparison.sweep.summaries()
    with st.container(horizontal=True, vertical_alignment="center"):
        if comparison.is_running:
            st.button("Cancel", on_click=comparison.cancel, width=110)
        elif st.button("Run", type="primary", disabled=sweep.done == sweep.total, width=110):
            comparison.start(is_watching)
        progress = f"{sweep.done} of {sweep.total} runs"
        if comparison.is_waiting:
            progress += ", waiting for a turn"
        st.progress(sweep.done / sweep.total, progress)
        is_ready = sweep.done and not comparison.is_running
        st.download_button(
            "Download CSV", comparison.as_csv(), "comparison.csv", disabled=not is_ready
        )
    if comparison.is_running != was_running:
        st.rerun()

    # The place is always there, so that the chart below is not mounted anew.
    with st.container():
        if judge and (sentence := judge(summaries)):
            st.markdown(f"**{plain(sentence)}**")
        which = "A run failed." if any(each.runs for each in summaries) else "No run has a score."
        for failure in dict.fromkeys(failure for each in summaries for failure in each.failures):
            st.warning(plain(f"{which} {failure}"))
    picture, numbers = st.columns([3, 2])
    with picture:
        plot(comparison_plot(comparison.name, summaries, comparison.labels), "results", 420)
    with numbers:
        st.dataframe(
            results_table(comparison.name, summaries, comparison.labels).round(3),
            hide_index=True,
            placeholder="",
            height=min(385, 35 * len(summaries) + 38),
            row_height=35,
        )
    if comparison.commands:
        st.caption("The same, as a command:")
        st.code("\n".join(comparison.commands), None, wrap_lines=True)
