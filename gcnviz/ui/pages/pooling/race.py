"""Two views of one race: as it runs, and from inside one pooling."""

from functools import partial

import streamlit as st

from gcnviz.analysis.embeddings.projection import Projector
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.pooling.race import RaceScenes
from gcnviz.live.player import Player
from gcnviz.settings.poolings import DIFFPOOL, POOLINGS
from gcnviz.ui.components.controls import button, choice, slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import Pointer, effort_for, linked_way, live_stage
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import course, remembered
from gcnviz.ui.session.training.race import Track
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar import race_panel
from gcnviz.ui.sidebar.race_panel import OF_ALL, OF_POOLINGS

_OVER_SEEDS = {"Comparison": "Pooling race", "Seeds": "5"}


def live(workspace: Workspace) -> None:
    with st.sidebar:
        track = race_panel.choose_track(workspace)
        race_panel.choose_poolings(workspace.race)
        race_panel.offer_the_other_case(workspace)
        repeat = partial(course().start_on, "compare", _OVER_SEEDS)
        button("Repeat over seeds", on_click=repeat, width="stretch")
        race_panel.more_settings(workspace, (*OF_POOLINGS, *OF_ALL))
    why = track.library.document.nouns.against_a_sum
    lead(
        r"h = \textstyle\sum_v z_v \quad\text{or}\quad X' = C^\top Z",
        f"{plain(_question(track))} {why} Each dot is one graph. Press Play.",
        help="To be fair, all get the same inputs, one more layer after they pool, about as many "
        "weights, the same split and the same epochs. The verdict sets the best hierarchy against "
        "the best of the rest. The time is that of one epoch.",
    )
    if not workspace.race.poolings:
        st.info("Choose at least one pooling in the sidebar.")
        return

    def open_graph(names: list[str]) -> None:
        if names[0] not in track.graphs.names:
            return
        if workspace.has_set_open:
            workspace.open_member(track.graphs.names.index(names[0]))
        else:
            track.library.member = track.graphs.names.index(names[0])

    player, scenes = _running(workspace, track, workspace.race.poolings)
    draw = partial(scenes.race, way=linked_way(workspace.viewpoint))
    live_stage(workspace.viewpoint, player, draw, "race", Pointer("pick", open_graph))


def inside(workspace: Workspace) -> None:
    with st.sidebar:
        track = race_panel.choose_track(workspace)
        names = list(POOLINGS)
        name = choice(
            "Look inside",
            names,
            id="Look inside",
            key="look inside",
            index=names.index(DIFFPOOL.name),
        )
        pooling, level = POOLINGS[name], 1
        with st.expander("Racing beside it"):
            race_panel.choose_poolings(workspace.race)
        race_panel.race_widgets(track, pooling.own_settings)
        if pooling.has_levels and "clusters" in pooling.own_settings:
            most, label = track.setup.settings.levels, "Matrices and curves of level"
            level = slider(label, 1, most, 1, id=label, key=f"level of {most}")
        race_panel.more_settings(workspace, OF_ALL)
    lead(
        pooling.formula,
        f"One graph on its way through {name}, which {pooling.about}. It ends as one list of "
        "numbers, h, which gives the prediction. Press Play.",
        help="This is the race's own network. Z has the nodes' numbers after its layers. The "
        "weights of DiffPool's link loss and entropy loss can change while it trains.",
    )
    player, scenes = _running(
        workspace, track, tuple(dict.fromkeys([*workspace.race.poolings, name]))
    )
    draw = partial(scenes.inside, pooling=name, level=level)
    live_stage(workspace.viewpoint, player, draw, "inside")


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
        return RaceScenes(track.graphs, Member(library.member, library.graph), projectors)

    return player, remembered("race scenes", create, (player, library.graph))
