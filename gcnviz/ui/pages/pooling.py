"""Pooling: global or hierarchical?"""

import math

import streamlit as st

from gcnviz.analysis import worked_example
from gcnviz.analysis.verdict import EDGE_BLIND
from gcnviz.figures.pooling_trees import trees
from gcnviz.figures.race import RaceScenes
from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Model, Pooling, Settings
from gcnviz.sources.catalogue import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.controls import choice, lead, plot, settings_widgets, view_switch
from gcnviz.ui.documents import Document
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

_DEFAULT_FIELD = [Pooling.MEAN, Pooling.MAX, Pooling.SUM, Pooling.DIFFPOOL]
_FOLDED = ("layers", "hidden", "clusters", "eigenvectors", "link_weight", "entropy_weight")


def render(workspace: Workspace) -> None:
    view_switch({"Race": _race, "By hand": _by_hand}, "pooling view", workspace)


def _race(workspace: Workspace) -> None:
    lead(
        r"X' = C^\top Z,\; A' = C^\top A C",
        "Global pooling takes all nodes at once; DiffPool learns clusters C to pool in first.",
        help="All train on one split, from the same inputs, for the same epochs. Each test score "
        "is from the epoch that was best on validation. The verdict sets the best hierarchy "
        "against the best of the rest, by McNemar's test at 5%.",
    )
    with st.sidebar:
        document, member = _graph_set(workspace)
        names = st.multiselect(
            "Poolings",
            [*map(str, Pooling), EDGE_BLIND],
            list(map(str, _DEFAULT_FIELD)),
            key="poolings",
            persist_state="session",
            help=f"Two controls: random clusters, and “{EDGE_BLIND}”, an MLP with sum pooling.",
        )
        with st.expander("More settings"):
            folded = (*_FOLDED, "learning_rate", "epochs", "seed")
            if document is workspace.document:
                settings = settings_widgets(workspace.settings, folded, workspace.revision)
                workspace.settings = settings
            else:
                held = kept("race settings", lambda: [document.defaults], document.title)
                settings = held[0] = settings_widgets(held[0], folded, document.title)
    if not names:
        st.info("Choose at least one pooling in the sidebar.")
        return
    graphs = document.data
    assert isinstance(graphs, GraphSet)
    with st.spinner("Preparing the graphs…"):
        player = workspace.runs.training("race", graphs, *(_contestant(settings, n) for n in names))
    live_stage(workspace, player, RaceScenes(graphs, member), "race")


def _graph_set(workspace: Workspace) -> tuple[Document, int]:
    """The open set, or while a single graph is open, one from the catalogue."""
    if isinstance(workspace.data, GraphSet):
        return workspace.document, workspace.member
    name = choice(
        "Race on", [name for name, entry in CATALOGUE.items() if entry.is_set], "graph set"
    )
    with st.spinner(f"Opening {name}…"):
        document = Document.of(Source(name), workspace.data_dir)
    assert isinstance(document.data, GraphSet)
    st.caption(CATALOGUE[name].about)
    last, key = len(document.data) - 1, f"race member {name}"
    return document, st.number_input(
        "Graph of the set", 0, last, 1, key=key, persist_state="session"
    )


def _contestant(settings: Settings, name: str) -> Settings:
    if name == EDGE_BLIND:
        return settings.updated({"model": Model.MLP, "pooling": Pooling.SUM, "eigenvectors": 0})
    return settings.updated({"model": Model.GCN, "pooling": name})


def _by_hand(_: Workspace) -> None:
    lead(
        r"\mathrm{ReLU}(\mathrm{ReLU}(a + b) + \mathrm{ReLU}(c + d))",
        "Can the pooled number tell the two sets apart?",
    )
    with st.sidebar:
        grouping = choice("Groups for ReLU(Sum)", worked_example.GROUPINGS, "grouping")
        sets = []
        for number, (column, values) in enumerate(
            zip(st.columns(2), worked_example.SETS, strict=True), 1
        ):
            sets.append(
                [
                    column.number_input(
                        f"Set {number}, {name}",
                        -1e6,
                        1e6,
                        value,
                        1.0,
                        "%g",
                        f"set {number} {name}",
                        persist_state="session",
                    )
                    for name, value in zip("abcd", values, strict=True)
                ]
            )
    results = {
        f"Global {rule}": [worked_example.pool_globally(values, rule) for values in sets]
        for rule in worked_example.GLOBAL_RULES
    }
    results["Hierarchical ReLU(Sum)"] = [
        worked_example.pool_in_pairs(each, grouping) for each in sets
    ]
    for cell, (title, roots) in zip([*st.columns(2), *st.columns(2)], results.items(), strict=True):
        one, other = (root.value for root in roots)
        with cell.container(border=True):
            if math.isclose(one, other, abs_tol=1e-9):
                st.markdown(f"**{title}** &ensp; :red-badge[Collision: both give {one + 0.0:.4g}]")
            else:
                st.markdown(
                    f"**{title}** &ensp; :green-badge[Told apart: {one:.4g} and {other:.4g}]"
                )
            plot(trees(roots), title, 228)
