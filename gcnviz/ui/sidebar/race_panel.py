"""The race's set of graphs, its poolings and its settings, which Pooling and Compare share."""

from functools import partial

import streamlit as st

from gcnviz.settings import SETTINGS, Task
from gcnviz.settings.option import Option
from gcnviz.settings.poolings import POOLINGS
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.training.sweeps.contestants import EDGE_BLIND, contestants
from gcnviz.ui.components.controls import linked, one_of, placed, showing
from gcnviz.ui.components.frame import folded
from gcnviz.ui.components.options import settings_widgets
from gcnviz.ui.components.text import plain
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.state import pending_controls, screen, shown_controls
from gcnviz.ui.session.training.race import (
    FIRST_MEMBER,
    FIRST_POOLINGS,
    HIERARCHY_DOES_NOT_PAY,
    HIERARCHY_PAYS,
    Race,
    Track,
)
from gcnviz.ui.session.workspace import Workspace
from gcnviz.wording import counted

OF_POOLINGS = tuple(dict.fromkeys(name for each in POOLINGS.values() for name in each.own_settings))
OF_ALL = ("layers", "hidden", "inputs", "eigenvectors", "learning_rate", "epochs", "seed")
_LINKED = ("task", *OF_POOLINGS, *OF_ALL)
_WHY_A_SET = "A race needs a set of many graphs. Your own graph stays open on the other pages."


def choose_track(workspace: Workspace, *, shows_member: bool = True) -> Track:
    """Race on the open set, or while a single graph is open, on another."""
    race = workspace.race
    if workspace.has_set_open:
        return workspace.track()
    race.offer(workspace.library.own.values())
    race.on = linked(race.on, HIERARCHY_PAYS, partial(one_of, "Race on", race.sets), id="Race on")
    about = CATALOGUE[race.on].about if race.on in CATALOGUE else ""
    if not about:
        shown_controls().naming_files.add("Race on")
    wiring = showing(race.on, "race on", partial(setattr, race, "on"))
    place = screen().above_the_graph or st.container()
    with place, placed("Race on"):
        st.selectbox("Race on", race.sets, race.sets.index(race.on), help=_WHY_A_SET, **wiring)
    with st.spinner(f"Opening {plain(race.on)}…"):
        track = workspace.track()
    with place, placed("Race on", is_movable=False):
        st.caption(f"{about} {counted(len(track.graphs), 'graph')}.")
    _link_settings(track)
    if shows_member:
        _choose_member(track)
    return track


def offer_the_other_case(workspace: Workspace) -> None:
    """One set is built so that hierarchy pays, and on another a sum is all that it takes."""
    is_on_it = workspace.track().library.document.catalogue_name == HIERARCHY_PAYS
    name = HIERARCHY_DOES_NOT_PAY if is_on_it else HIERARCHY_PAYS

    def switch() -> None:
        if workspace.has_set_open:
            workspace.open(Source(name))
        else:
            workspace.race.on = name

    label = "A set where hierarchy does not pay" if is_on_it else "A set where hierarchy pays"
    with placed("Another set"):
        st.button(label, "another set", on_click=switch, width="stretch")


def choose_poolings(race: Race) -> None:
    names = list(contestants())

    def parse(text: str) -> tuple[str, ...]:
        parts = (one_of("Poolings", names, part) for part in text.split(",") if part)
        return tuple(dict.fromkeys(parts))

    def receive(chosen: list[str]) -> None:
        race.poolings = tuple(chosen)

    race.poolings = linked(race.poolings, FIRST_POOLINGS, parse, ",".join, id="Poolings")
    help = (
        "mean, max, sum and attention take all nodes at once. top-k drops nodes. spectral, "
        f"diffpool and mincut go through clusters. random and “{EDGE_BLIND}” are there to be "
        "beaten."
    )
    wiring = showing(list(race.poolings), "poolings", receive)
    with placed("Poolings"):
        st.multiselect("Poolings", names, race.poolings, help=help_for("Poolings", help), **wiring)


def race_widgets(track: Track, names: tuple[str, ...]) -> None:
    settings_widgets(track.setup, names, track.library.document.title)


def more_settings(workspace: Workspace, names: tuple[str, ...]) -> None:
    """This comes last in the sidebar."""
    track = workspace.track()

    def fill() -> None:
        setup = track.setup
        if track.graphs.target and track.graphs.numeric_target:
            tasks = [task for task in Task if task.is_on_graphs]
            index, key = tasks.index(setup.settings.task), f"race task {setup.revision}"
            task = st.selectbox("Task", tasks, index, lambda each: each.replace("-", " "), key=key)
            if task != setup.settings.task:
                setup.settings = setup.settings.for_task(task).updated({"target": ""})
        race_widgets(track, names)

    folded("More settings", "more", fill)
    _report_settings(workspace)


def _report_settings(workspace: Workspace) -> None:
    """Put the race's own settings in the link."""
    if not workspace.has_set_open:
        track = workspace.track()
        usual, now = track.library.document.defaults, track.setup.settings
        for name in _LINKED:
            shown_controls().usual[f"race.{name}"] = str(getattr(usual, name))
            if getattr(now, name) != getattr(usual, name):
                shown_controls().values[f"race.{name}"] = str(getattr(now, name))


def _link_settings(track: Track) -> None:
    """The link's own settings are the open graph's, so the race's go by other names."""
    usual, now, changes = track.library.document.defaults, track.setup.settings, {}
    for name in _LINKED:
        parse = partial(SETTINGS[name].parse, name)
        if name == "task":
            parse = partial(one_of, name, [task for task in Task if task.is_on_graphs])
        from_link = pending_controls().take(f"race.{name}", getattr(usual, name), parse)
        if from_link is not None:
            changes[name] = from_link
    if (asked := now.updated(changes)) != now:
        track.setup.use(asked)


def _choose_member(track: Track) -> None:
    library, label = track.library, "Graph of the set"
    option = Option(label, FIRST_MEMBER, 0, len(track.graphs) - 1)

    def parse(text: str) -> int:
        return int(option.parse(label, text))

    library.member = linked(library.member, FIRST_MEMBER, parse, id="race.member")
    receive = partial(setattr, library, "member")
    wiring = showing(library.member, f"member of {library.document.title}", receive)
    with placed("race.member", label):
        st.number_input(label, 0, len(track.graphs) - 1, library.member, **wiring)
