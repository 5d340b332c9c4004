"""A comparison's Run button, its progress, and its results as they arrive."""

from collections.abc import Callable, Sequence

import streamlit as st

from gcnviz.analysis.comparison import results_table
from gcnviz.figures.training.comparison_plot import comparison as comparison_plot
from gcnviz.training.scores import Summary
from gcnviz.ui.components.frame import plot
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.comparisons import Comparison, Plan
from gcnviz.ui.session.state import remembered

Judge = Callable[[Sequence[Summary]], str]
_MOST_KEPT = 20


def comparison_panel(
    is_watching: Callable[[], bool], plan: Plan, judge: Judge | None = None, *, starts: bool = False
) -> None:
    """Each comparison keeps its results, and only the one last in view runs."""
    made: dict[tuple[str, Plan], Comparison] = remembered("comparisons", dict)
    key = (plan.document.data.content_key, plan)
    comparison = made.pop(key, None) or Comparison(plan)
    for other in made.values():
        other.cancel()
    if len(made) >= _MOST_KEPT:
        del made[next(iter(made))]
    made[key] = comparison
    if starts:
        comparison.start(is_watching)
    was_running = comparison.is_running
    results = st.fragment(_results, run_every=0.7 if was_running else None)
    results(is_watching, comparison, judge, was_running)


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

    picture, numbers = st.columns([3, 2])
    with picture:
        plot(comparison_plot(comparison.name, summaries, comparison.labels), "results", 440)
    with numbers:
        st.dataframe(
            results_table(comparison.name, summaries, comparison.labels).round(3),
            hide_index=True,
            placeholder="",
            height=min(440, 35 * len(summaries) + 38),
            row_height=35,
        )
        if judge and (sentence := judge(summaries)):
            st.markdown(f"**{plain(sentence)}**")
    st.code("\n".join(comparison.commands), None, wrap_lines=True)
    for failure in dict.fromkeys(failure for each in summaries for failure in each.failures):
        st.warning(plain(f"A run failed. {failure}"))
