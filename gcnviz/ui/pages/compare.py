"""Compare: is the difference real? Settings against each other, over seeds."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from gcnviz.analysis.outcomes.comparison import behind_the_mlp
from gcnviz.analysis.outcomes.graph_help import GRAPH_HELP, does_the_graph_help
from gcnviz.analysis.outcomes.verdict import verdict_over_seeds
from gcnviz.errors import UserError
from gcnviz.graphs.leaks import node_targets
from gcnviz.settings import HEADS, SETTINGS, Settings, Task, models_for
from gcnviz.settings.models import TABLE_3
from gcnviz.sources.catalogue.papers import TABLE_3_GRAPHS
from gcnviz.sources.source import Source
from gcnviz.training.tables.contenders import contenders
from gcnviz.ui.components.choosing import let_validation_choose
from gcnviz.ui.components.comparison_panel import Judge, comparison_panel
from gcnviz.ui.components.controls import choice, slider, text_box
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.training.comparisons import Plan
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar import race_panel
from gcnviz.wording import counted


@dataclass(frozen=True)
class _Preset:
    """Grids of comma lists. With `graphs` it runs on one of those, and else on the open data."""

    story: str
    grids: list[dict[str, str]]
    graphs: tuple[str, ...] = ()
    task: Task | None = None
    judge: Judge | None = None


_ALL_MODELS = "All models"
_PRESETS = {
    "Depth": _Preset(
        "Do more layers score better, with or without residual connections?",
        [{"layers": "1,2,3,4,5,6,7,8,9,10", "residual": "no,yes"}],
    ),
    _ALL_MODELS: _Preset("Which way of combining neighbours suits this graph?", []),
    "Homophily": _Preset(
        "As fewer neighbours share a class, where does the GCN fall behind the MLP?",
        [{"homophily": "0,0.2,0.4,0.6,0.8,1", "model": "gcn,mlp,sage,gat,chebyshev"}],
        ("homophily",),
        judge=behind_the_mlp,
    ),
    "Labels per class": _Preset(
        "Are the edges worth more when the labels are fewer?",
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
        "Does global pooling keep up once a region is wider than its layers reach?",
        [
            {"side": "2,3,4,6", "pooling": "mean", "layers": "2,4,6"},
            {"side": "2,3,4,6", "pooling": "diffpool"},
        ],
        ("regions",),
    ),
}
_RACE, _OWN, _NOTHING = "Pooling race", "Your own", "nothing else"
_VERDICT = "The verdict calls a lead clear if luck would give it less than once in twenty times."
_OF_GRAPH_HELP = (
    "Validation picks the best with the graph and the best without. ± is the margin that the "
    "seeds and the luck of the test nodes leave, 19 times in 20. “No” means a gain of 0.01, or "
    "1 point, at most. A model that reads only the graph cannot score a new one."
)
_FIXED = ("task", "target", "metric", "device", "seed", "folds")
_VARIABLE = [name for name in SETTINGS if name not in _FIXED]


def render(workspace: Workspace) -> None:
    with st.sidebar:
        names = [*_PRESETS, GRAPH_HELP, _RACE, _OWN]
        name = choice("Comparison", names, id="Comparison", key="comparison")
    if name == _OWN or (name in _PRESETS and not _PRESETS[name].graphs):
        with suppress(UserError):  # The runs will give the reason.
            let_validation_choose(workspace)
    with st.sidebar:
        if name == GRAPH_HELP:
            plan, story = _graph_help(workspace)
            seeds = slider("Seeds", 1, 20, 5, id="Seeds", key="seeds of graph help")
        else:
            plan, story = _race(workspace) if name == _RACE else _sweep(workspace, name)
            seeds = slider("Seeds", 1, 20, 3, id="Seeds", key="seeds")
    if plan.document.recording and name != _RACE:
        st.info(
            "This run was made elsewhere, and its model is not here to be trained again. "
            "What can be compared on its graph are gcnviz's own models."
        )
        st.button("Compare gcnviz's models on this graph", on_click=workspace.leave_recording)
    elif not plan.grids:
        st.info("Choose at least one pooling in the sidebar.")
    else:
        judge = _PRESETS[name].judge if name in _PRESETS else None
        lead(
            "",
            f"{story} Run trains each choice on {plain(plan.document.title)} "
            f"with {counted(seeds, 'seed')}, and charts its mean test score.",
        )
        if name == _RACE:
            st.caption(_VERDICT)
            judge = verdict_over_seeds
        elif name == GRAPH_HELP:
            st.caption(_OF_GRAPH_HELP)
            judge = partial(does_the_graph_help, plan.contenders, seeds)
        comparison_panel(workspace.runs.is_watching, replace(plan, seeds=seeds), judge)


def _sweep(workspace: Workspace, name: str) -> tuple[Plan, str]:
    document, base = workspace.document, workspace.settings.as_they_stand
    if name == _OWN:
        grids, story = [_own_axes(base)], "All else is as it is set on Train."
    else:
        document, base = _start_of(workspace, name)
        grids, story = _PRESETS[name].grids, _PRESETS[name].story
    if name == _ALL_MODELS:
        grids = [{"model": ",".join(models_for(base.task))}]
    if "model" not in grids[0] and (fixed := base.model_record.fixed.keys() & grids[0]):
        raise UserError(
            f"{base.model_record.title} has no setting {min(fixed)} to vary; choose another "
            "comparison, or another model on Train."
        )
    return Plan(document, tuple((base, tuple(grid.items())) for grid in grids)), story


def _graph_help(workspace: Workspace) -> tuple[Plan, str]:
    """Every network has the data's own recipe, so that no setting on Train can sway the answer."""
    document, posed = workspace.document, workspace.settings.problem
    found = contenders(document.data, workspace.settings)
    grids = tuple((document.settings_for(posed | each.choices).as_they_stand, ()) for each in found)
    target = plain(", ".join(node_targets(workspace.graph, workspace.settings)))
    story = f"Do the edges predict “{target}” better than the table of nodes alone does?"
    return Plan(document, grids, contenders=tuple(found)), story


def _race(workspace: Workspace) -> tuple[Plan, str]:
    track = race_panel.choose_track(workspace, shows_member=False)
    race_panel.choose_poolings(workspace.race)
    race_panel.more_settings(workspace, (*race_panel.OF_POOLINGS, *race_panel.OF_ALL))
    names, document = workspace.race.poolings, track.library.document
    with st.spinner("Preparing the graphs…"):
        grids = tuple((settings, ()) for settings in workspace.racers(names))
    story = "Does the winner of Pooling's race win every time?"
    return Plan(document, grids, names=names), story


def _start_of(workspace: Workspace, name: str) -> tuple[Document, Settings]:
    preset, document, base = _PRESETS[name], workspace.document, workspace.settings.as_they_stand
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
    if name == "model":
        return ",".join(models_for(base.task))
    if option.choices:
        return ",".join(HEADS[base.task] if name == "head" else option.choices)
    if isinstance(value, bool):
        return "no,yes"
    middle = value or 0.2 * min(option.high, 10)
    values = {
        type(value)(min(max(factor * middle, option.low), option.high)) for factor in (0.5, 1, 2)
    }
    return ",".join(f"{each:g}" for each in sorted(values))
