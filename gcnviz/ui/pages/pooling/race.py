"""Two views of one race: as it runs, and from inside DiffPool."""

from functools import partial

import streamlit as st

from gcnviz.analysis.projection import Projector
from gcnviz.figures.pooling.race import RaceScenes
from gcnviz.live.player import Player
from gcnviz.settings.poolings import DIFFPOOL
from gcnviz.ui.components.controls import button, slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import Pointer, effort_for, linked_way, live_stage
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.race import Track
from gcnviz.ui.session.state import course, remembered
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar import race_panel
from gcnviz.ui.sidebar.race_panel import OF_ALL, OF_DIFFPOOL

_OVER_SEEDS = {"Comparison": "Pooling race", "Seeds": "5"}


def live(workspace: Workspace) -> None:
    with st.sidebar:
        track = race_panel.choose_track(workspace)
        race_panel.choose_poolings(workspace.race)
        repeat = partial(course().start_on, "compare", _OVER_SEEDS)
        button("Repeat over seeds", on_click=repeat, width="stretch")
        race_panel.more_settings(workspace, (*OF_DIFFPOOL, *OF_ALL))
    lead(
        r"h = \textstyle\sum_v z_v \quad\text{or}\quad X' = C^\top Z",
        f"{plain(_question(track))} To tell, a network pools each of {len(track.graphs):,} graphs "
        "into one dot. Press Play to race the poolings.",
        help="To be fair, all get the same inputs, one more layer after they pool, about as many "
        "weights, the same split and the same epochs. The verdict sets the best hierarchy against "
        "the best of the rest. The time is that of one epoch.",
    )
    if not workspace.race.poolings:
        st.info("Choose at least one pooling in the sidebar.")
        return

    def open_graph(names: list[str]) -> None:
        if names[0].startswith("graph "):
            track.library.show_member(int(names[0].removeprefix("graph ")))

    player, scenes = _running(workspace, track, workspace.race.poolings)
    draw = partial(scenes.race, way=linked_way(workspace.viewpoint))
    live_stage(workspace.viewpoint, player, draw, "race", Pointer("pick", open_graph))


def inside(workspace: Workspace) -> None:
    lead(
        r"C = \mathrm{softmax}(\mathrm{GNN}_B),\; X' = C^\top \mathrm{GNN}_A,\; A' = C^\top A C",
        "One graph on its way through DiffPool: its nodes gather in clusters, "
        "and those in one list of numbers, h, which gives the prediction. Press Play.",
        help="This is the race's own DiffPool. GNN A works out the nodes' numbers, and GNN B their "
        "assignment. The weights of the link loss and the entropy loss can change while it trains.",
    )
    with st.sidebar:
        track = race_panel.choose_track(workspace)
        with st.expander("Racing beside it"):
            race_panel.choose_poolings(workspace.race)
        race_panel.race_widgets(track, OF_DIFFPOOL)
        most, label = track.setup.settings.levels, "Matrices and curves of level"
        level = slider(label, 1, most, 1, id="Matrices and curves of level", key=f"level of {most}")
        race_panel.more_settings(workspace, OF_ALL)
    names = tuple(dict.fromkeys([*workspace.race.poolings, DIFFPOOL.name]))
    player, scenes = _running(workspace, track, names)
    live_stage(workspace.viewpoint, player, partial(scenes.inside, level=level), "inside")


def _question(track: Track) -> str:
    settings, graphs = track.setup.settings, track.graphs
    if settings.task.is_regression:
        return f"What is a graph's “{settings.target or graphs.numeric_target}”?"
    own = track.library.document.nouns.question
    return own if own and not settings.target else "Which class is a graph of?"


def _running(
    workspace: Workspace, track: Track, names: tuple[str, ...]
) -> tuple[Player, RaceScenes]:
    with st.spinner("Building the models…"):
        player, library = workspace.racing(names), track.library
    projectors = remembered(
        "race projectors", lambda: {name: Projector(effort_for(player)) for name in names}, player
    )

    def create() -> RaceScenes:
        return RaceScenes(track.graphs, library.member, library.graph, projectors)

    return player, remembered("race scenes", create, (player, library.graph))
