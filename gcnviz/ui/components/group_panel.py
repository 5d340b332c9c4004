"""Beside the stage, a selected group: what sets it apart, and its rows, which select points."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from gcnviz.analysis.embeddings.groups import Trait, traits
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Dataset, Graph, Integers, digest
from gcnviz.project.exports import rows_of
from gcnviz.sources.spreadsheets import table_bytes
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import has_widget, remembered, widget_value
from gcnviz.ui.session.viewpoint import Viewpoint

_MOST_TRAITS, _MOST_CLASSES, _MOST_ROWS = 4, 4, 10_000


@dataclass
class _Group:
    """The table keeps its `names` while only some of its own rows are `ticked`."""

    names: list[str] = field(default_factory=list)
    ticked: list[str] = field(default_factory=list)
    number: int = 0
    table: str = ""


def selected_group(viewpoint: Viewpoint, scenes: RunScenes) -> Integers:
    """The rows of the last selection that was made in a picture."""
    group = remembered("group", _Group)
    if viewpoint.selection != (group.ticked or group.names):
        group.names, group.ticked, group.number = viewpoint.selection, [], group.number + 1
    if len(group.names) < 2:
        return np.zeros(0, int)
    return np.flatnonzero(pd.Index(scenes.drawing.names).isin(group.names))


def group_panel(
    viewpoint: Viewpoint,
    data: Dataset,
    run: Run,
    snapshot: Snapshot,
    rows: Integers,
    names: list[str],
) -> None:
    """`names` are those of all the points, and `rows` are the group's."""
    group, noun = remembered("group", _Group), "nodes" if isinstance(data, Graph) else "graphs"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{len(rows):,} of {len(names):,} {noun}**", width="stretch")
        st.button(
            "Select none", on_click=partial(setattr, viewpoint, "selection", []), type="tertiary"
        )
    describe = partial(_description, data, run, rows)
    st.markdown(remembered("description", describe, (data.content_key, run.problem, digest(rows))))

    table = rows_of(data, run.problem, snapshot, rows)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        label = "Filter the rows"
        words = st.text_input(label, placeholder=label, label_visibility="collapsed")
        table = table[_has_words(table, words)]
        name = f"selection-epoch-{snapshot.epoch}.csv"
        st.download_button("CSV", partial(table_bytes, table), name, on_click="ignore")
    # A tick is kept by its place, so the ticks go when other rows take those places.
    listed = table.iloc[:_MOST_ROWS]
    key = f"rows {group.number} {digest(listed.index.to_numpy())}"
    if key != group.table and group.ticked:
        viewpoint.selection, group.ticked = group.names, []
        st.rerun()
    group.table = key

    def tick() -> None:
        if has_widget(key):
            group.ticked = [names[row] for row in listed.index[widget_value(key).selection.rows]]
            viewpoint.selection = group.ticked or group.names

    own = data.nodes if isinstance(data, Graph) else data.table
    computed = [name for name in listed.select_dtypes(float) if name not in own]
    numbers = {name: st.column_config.NumberColumn(format="%.3f") for name in computed}
    st.dataframe(
        listed,
        height=290,
        hide_index=True,
        row_height=26,
        column_config=numbers,
        key=key,
        on_select=tick,
    )
    said = f"At epoch {snapshot.epoch:,}. Click a title to sort, and tick rows to select them."
    if len(listed) < len(table):
        said += f" The first {len(listed):,} are listed, and the CSV has all."
    st.caption(said)


def _has_words(table: pd.DataFrame, words: str) -> np.ndarray:
    """Whether each row has the words in one of its texts, or is that very number in a cell."""
    if not words.strip():
        return np.ones(len(table), bool)
    texts = table.select_dtypes(exclude=float).astype("str")
    found = [texts[name].str.contains(words.strip(), case=False, regex=False) for name in texts]
    number = pd.to_numeric(words, errors="coerce")
    return np.asarray(np.any(found, axis=0) | table.select_dtypes(float).eq(number).any(axis=1))


def _description(data: Dataset, run: Run, rows: Integers) -> str:
    problem, lines = run.problem, []
    table = data.nodes if isinstance(data, Graph) else data.table
    target = data.target
    if problem.pairs is None and problem.targets is None:
        target = run.settings.target or target
    classes = classes_of(table, target)
    codes = classes.codes[rows]
    sizes = np.bincount(codes[codes >= 0], minlength=len(classes.names))
    ranked = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    shares = [
        f"{plain(shortened(classes.names[k], 24))} {sizes[k]:,}" for k in ranked[:_MOST_CLASSES]
    ]
    if rest := sizes[ranked[_MOST_CLASSES:]].sum():
        shares.append(f"other classes {rest:,}")
    if shares and (unlabelled := np.sum(codes < 0)):
        shares.append(f"no class {unlabelled:,}")
    if shares:
        lines.append(" · ".join(shares))

    left_out = [target, *([] if problem.targets is None else problem.targets.columns)]
    if isinstance(data, Graph):
        left_out += data.splits
    found = traits(data, rows, left_out, _MOST_TRAITS)
    lines += [f":gray[{_in_words(trait)}]" for trait in found]
    return "  \n".join(lines if found else [*lines, ":gray[No feature clearly sets them apart.]"])


def _in_words(trait: Trait) -> str:
    name = plain(shortened(trait.name, 24))
    if trait.is_share:
        return f"{name}: in {trait.inside:.0%}, against {trait.outside:.0%} of the rest"
    return f"{name}: mean {rounded(trait.inside)}, against {rounded(trait.outside)} for the rest"
