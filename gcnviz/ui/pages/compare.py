"""Compare: is the difference real? Settings against each other, over seeds."""

from dataclasses import dataclass

import streamlit as st

from gcnviz.settings import HEADS, SETTINGS, Settings, Task
from gcnviz.settings.models import TABLE_3
from gcnviz.sources.catalogue.papers import TABLE_3_GRAPHS
from gcnviz.sources.source import Source
from gcnviz.ui.components.comparison_panel import comparison_panel
from gcnviz.ui.components.controls import choice, slider, text_box
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.comparisons import Plan
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace


@dataclass(frozen=True)
class _Preset:
    """Grids of comma lists. With `graphs` it runs on one of those, and else on the open data."""

    story: str
    grids: list[dict[str, str]]
    graphs: tuple[str, ...] = ()
    task: Task | None = None


_PRESETS = {
    "Depth": _Preset(
        "Deep stacks blur the nodes together; residual connections keep them apart for longer.",
        [{"layers": "1,2,3,4,5,6,7,8,9,10", "residual": "no,yes"}],
    ),
    "Labels per class": _Preset(
        "The fewer the labels, the more the edges are worth.",
        [{"labels_per_class": "1,2,5,10,20", "model": "gcn,mlp"}],
        task=Task.NODE_CLASSIFICATION,
    ),
    "Edge heads": _Preset(
        "concat has one term for each end, so it cannot say that two nodes are alike.",
        [{"head": "dot,concat,multi-head"}],
        task=Task.LINK_PREDICTION,
    ),
    "Table 3": _Preset(
        "The seven layers of Kipf and Welling (2017), beside their figures.",
        [{"model": ",".join(model.name for model in TABLE_3), "order": "3,2"}],
        TABLE_3_GRAPHS,
    ),
    "Texas": _Preset(
        "Linked pages here are mostly of different kinds, so averaging neighbours hurts.",
        [{"model": "gcn,first-order,mlp"}],
        ("texas", "wisconsin"),
    ),
    "When hierarchy pays": _Preset(
        "Global pooling keeps up while its layers reach across a whole region.",
        [
            {"side": "2,3,4,6", "pooling": "mean", "layers": "2,4,6"},
            {"side": "2,3,4,6", "pooling": "diffpool"},
        ],
        ("regions",),
    ),
}
_OWN, _NOTHING = "Your own", "nothing else"
_FIXED = ("task", "target", "metric", "device", "seed", "folds")
_VARIABLE = [name for name in SETTINGS if name not in _FIXED]


def render(workspace: Workspace) -> None:
    with st.sidebar:
        name = choice("Comparison", [*_PRESETS, _OWN], id="Comparison", key="comparison")
        document, base = workspace.document, workspace.settings
        if name == _OWN:
            grids, story = [_own_axes(base)], "Everything else is as it is set on the Train page."
        else:
            document, base = _start_of(workspace, name)
            grids, story = (
                _PRESETS[name].grids,
                f"On {plain(document.title)}. {_PRESETS[name].story}",
            )
        seeds = slider("Seeds", 1, 20, 3, id="Seeds", key="seeds")
    if document.recording:
        st.info(
            "This run was made elsewhere, and its model is not here to be trained again. "
            "What can be compared on its graph are gcnviz's own models."
        )
        st.button("Compare gcnviz's models on this graph", on_click=workspace.leave_recording)
        return
    lead(r"\text{mean} \pm \text{std}", story)
    plan = Plan(document, tuple((base, tuple(grid.items())) for grid in grids), seeds)
    comparison_panel(workspace.runs.is_watching, plan)


def _start_of(workspace: Workspace, name: str) -> tuple[Document, Settings]:
    preset, document, base = _PRESETS[name], workspace.document, workspace.settings
    if preset.graphs:
        graph = choice("Data", preset.graphs, id="Data", key=f"data for {name}")
        with st.spinner(f"Opening {graph}…"):
            document = Document.of(Source(graph), workspace.data_dir)
        base = document.defaults
    if preset.task not in (None, base.task):
        base = document.settings_for({"task": str(preset.task)})
    return document, base


def _own_axes(base: Settings) -> dict[str, str]:
    first = choice("Vary", _VARIABLE, id="Vary", key="first axis")
    axes = {first: _values_of(first, base)}
    others = [name for name in _VARIABLE if name != first]
    second = choice("And", [_NOTHING, *others], id="And", key="second axis")
    if second != _NOTHING:
        axes[second] = _values_of(second, base)
    return axes


def _values_of(name: str, base: Settings) -> str:
    return text_box(
        f"Values of {name}, with commas",
        _suggested(base, name),
        id=f"Values of {name}, with commas",
        key=f"values of {name} for {base.task}",
    )


def _suggested(base: Settings, name: str) -> str:
    """All the values of a choice, and for a number, its half and its double."""
    option, value = SETTINGS[name], getattr(base, name)
    if option.choices:
        return ",".join(HEADS[base.task] if name == "head" else option.choices)
    if isinstance(value, bool):
        return "no,yes"
    middle = value or 0.2 * min(option.high, 10)
    values = {
        type(value)(min(max(factor * middle, option.low), option.high)) for factor in (0.5, 1, 2)
    }
    return ",".join(f"{each:g}" for each in sorted(values))
