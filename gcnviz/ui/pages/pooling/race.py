"""Three views of one race: as it runs, from inside DiffPool, and repeated over seeds."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from gcnviz.analysis.projection import SteadyProjector
from gcnviz.analysis.verdict import verdict_over_seeds
from gcnviz.figures.pooling.race import RaceScenes
from gcnviz.graphs.graph import GraphSet
from gcnviz.live.player import Player
from gcnviz.settings import Settings, Task
from gcnviz.settings.poolings import DIFFPOOL
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.training.sweeps.contestants import EDGE_BLIND, contestant, contestants
from gcnviz.ui.components.comparison_panel import comparison_panel
from gcnviz.ui.components.controls import choice, choices, slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.options import settings_widgets
from gcnviz.ui.components.stage import Pointer, live_stage
from gcnviz.ui.session.comparisons import Plan
from gcnviz.ui.session.documents import Document, member_of
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.runs import LiveRuns
from gcnviz.ui.session.setup import Setup
from gcnviz.ui.session.state import remembered, set_widget, widget_value
from gcnviz.ui.session.workspace import Workspace

VIEW_KEY, OVER_SEEDS = "pooling view", "Over seeds"
_REPEAT_KEY = "repeat the race"
_DEFAULT_FIELD = ("mean", "max", "sum", "diffpool", "random")
_OF_DIFFPOOL = ("clusters", "levels", "link_weight", "entropy_weight")
_OF_ALL = ("layers", "hidden", "inputs", "eigenvectors", "learning_rate", "epochs", "seed")


@dataclass(frozen=True)
class _Race:
    """A set of graphs, and what is to race on it.

    While a single graph is open, `library` and `setup` are the race's own, and not the workspace's.
    """

    library: Library
    setup: Setup
    names: list[str] = field(default_factory=list)

    @property
    def graphs(self) -> GraphSet:
        assert isinstance(self.library.data, GraphSet)
        return self.library.data

    def widgets(self, names: tuple[str, ...]) -> None:
        settings_widgets(self.setup, names, self.library.document.title)

    def contestants(self) -> list[Settings]:
        with st.spinner("Preparing the graphs…"):
            return [contestant(self.graphs, self.setup.settings, name) for name in self.names]


def live(workspace: Workspace) -> None:
    lead(
        r"h = \textstyle\sum_v z_v \quad\text{or}\quad X' = C^\top Z",
        "Global pooling takes all nodes at once; a hierarchy pools within clusters C first.",
        help="All embed the same inputs, have a ReLU layer after they pool, and are widened to "
        "DiffPool's number of weights. They train on one split for the same epochs. Each test "
        "score is from the epoch that was best on validation. The verdict sets the best hierarchy "
        "against the best of the rest.",
    )
    race = _set_up(workspace)
    with st.sidebar:
        _choose_field(race)
        repeat = partial(set_widget, VIEW_KEY, OVER_SEEDS)
        st.button("Repeat over seeds", _REPEAT_KEY, on_click=repeat, width="stretch")
        _more_settings(race, (*_OF_DIFFPOOL, *_OF_ALL))
    if not race.names:
        st.info("Choose at least one pooling in the sidebar.")
        return

    def open_graph(names: list[str]) -> None:
        if names[0].startswith("graph "):
            race.library.show_member(int(names[0].removeprefix("graph ")))

    player, scenes = _running(workspace.runs, race)
    live_stage(workspace.viewpoint, player, scenes.race, "race", Pointer(open_graph))


def inside(workspace: Workspace) -> None:
    lead(
        r"C = \mathrm{softmax}(\mathrm{GNN}_B),\; X' = C^\top \mathrm{GNN}_A,\; A' = C^\top A C",
        "GNN A embeds the nodes, and GNN B assigns them to clusters.",
        help="This is the race's own DiffPool. The link loss ‖A − CCᵀ‖ keeps neighbours together "
        "and clusters even; the entropy loss makes each node choose. Their weights can change "
        "while it trains. “Really in use” is 1 both when one cluster takes every node and when "
        "every node is spread alike.",
    )
    race = _set_up(workspace)
    with st.sidebar:
        with st.expander("Racing beside it"):
            _choose_field(race)
        if DIFFPOOL.name not in race.names:
            race.names.append(DIFFPOOL.name)
        race.widgets(_OF_DIFFPOOL)
        most = race.setup.settings.levels
        level = slider(
            "Matrices and curves of level",
            1,
            most,
            1,
            id="Matrices and curves of level",
            key=f"level of {most}",
        )
        _more_settings(race, _OF_ALL)
    player, scenes = _running(workspace.runs, race)
    live_stage(workspace.viewpoint, player, partial(scenes.inside, level=level), "inside")


def over_seeds(workspace: Workspace) -> None:
    lead(
        r"\text{mean} \pm \text{std}",
        "The same race again, with a new split and new weights for each seed.",
        help="The verdict is a paired t-test at 5%, corrected for splits that overlap.",
    )
    race = _set_up(workspace, shows_member=False)
    with st.sidebar:
        _choose_field(race)
        seeds = slider("Seeds", 2, 20, 5, id="Seeds", key="race seeds")
        _more_settings(race, (*_OF_DIFFPOOL, *_OF_ALL))
    if not race.names:
        st.info("Choose at least one pooling in the sidebar.")
        return
    grids = tuple((settings, ()) for settings in race.contestants())
    plan = Plan(race.library.document, grids, seeds, tuple(race.names))
    comparison_panel(
        workspace.runs.is_watching, plan, verdict_over_seeds, starts=bool(widget_value(_REPEAT_KEY))
    )


def _set_up(workspace: Workspace, *, shows_member: bool = True) -> _Race:
    """Race on the open set, or while a single graph is open, on one from the catalogue."""
    if isinstance(workspace.data, GraphSet):
        return _Race(workspace.library, workspace.setup)
    with st.sidebar:
        sets = [name for name, entry in CATALOGUE.items() if entry.is_set]
        about = CATALOGUE[widget_value("graph set") or sets[0]].about
        name = choice("Race on", sets, id="Race on", key="graph set", help=about)
        with st.spinner(f"Opening {name}…"):
            document = Document.of(Source(name), workspace.data_dir)
        library = remembered("race library", lambda: Library(document, member=1), name)
        race = _Race(library, remembered("race setup", lambda: Setup(document.defaults), name))
        if shows_member:
            key, last = f"race member {name} {library.revision}", len(race.graphs) - 1
            library.member = st.number_input("Graph of the set", 0, last, library.member, key=key)
    return race


def _choose_field(race: _Race) -> None:
    help = (
        f"Two controls: random clusters, and “{EDGE_BLIND}”, an MLP with sum pooling. "
        "Eigenvectors serve only to find clusters, unless Inputs gives them to everyone."
    )
    race.names[:] = choices(
        "Poolings", contestants(), list(_DEFAULT_FIELD), id="Poolings", key="poolings", help=help
    )


def _more_settings(race: _Race, names: tuple[str, ...]) -> None:
    own = race.setup
    with st.expander("More settings"):
        if race.graphs.target and race.graphs.numeric_target:
            tasks = [task for task in Task if task.is_on_graphs]
            index, key = tasks.index(own.settings.task), f"race task {own.revision}"
            task = st.selectbox("Task", tasks, index, lambda each: each.replace("-", " "), key=key)
            if task != own.settings.task:
                own.settings = own.settings.for_task(task).updated({"target": ""})
        race.widgets(names)


def _running(runs: LiveRuns, race: _Race) -> tuple[Player, RaceScenes]:
    racing, member = race.contestants(), race.library.member
    with st.spinner("Building the models…"):
        player = runs.training("race", race.graphs, *racing)
    project, graph = (
        remembered("race projector", SteadyProjector, player),
        member_of(race.graphs, member),
    )
    return player, remembered(
        "race scenes", lambda: RaceScenes(race.graphs, member, graph, project), (player, graph)
    )
