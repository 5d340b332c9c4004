"""Train: what happens while the network learns?"""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS, has_a_threshold
from gcnviz.figures.layers.attention import attending_layers, with_attention
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.mistakes import has_mistakes_to_study, mistake_scene
from gcnviz.figures.training.pipeline import pipeline
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.figures.training.side_by_side import DrawOne
from gcnviz.figures.training.story import story
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.settings import Task
from gcnviz.settings.option import Option
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.tables.telltales import note_on_telltales
from gcnviz.ui.components.controls import linked, showing, toggle
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.run_list import run_list
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.stage import SELECT, Pointer, linked_way
from gcnviz.ui.components.text import plain
from gcnviz.ui.pages.train.next_steps import next_steps
from gcnviz.ui.session.viewpoint import Viewpoint
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.model_panel import model_panel

_STUDY = "List the worst of them, and show which kinds of node or graph the network gets wrong."
_FORMULA = (
    "The network from left to right: what goes in, its layers, and what comes out. Point at the "
    "formula for its symbols. Where the last layer gives the answer, it has no activation."
)


def render(workspace: Workspace) -> None:
    model_panel(workspace, st.sidebar)
    shown = ShownRuns.of(workspace)
    run, others, way = shown.run, shown.others(), linked_way(workspace.viewpoint)
    if run.settings.task.is_on_nodes and has_a_threshold(run.problem):
        _link_threshold(workspace.viewpoint)
    marks_mistakes = studies_mistakes = False
    with st.sidebar:
        if run.settings.task is Task.NODE_CLASSIFICATION:
            marks_mistakes = toggle("Mark the mistakes", True, id="Mark the mistakes", key="marks")
        if has_mistakes_to_study(run):
            label = "Study the mistakes"
            studies_mistakes = toggle(
                label, False, id="Study the mistakes", key="study", help=_STUDY
            )
        if run.settings.task is Task.NODE_CLASSIFICATION and not run.is_recorded:
            _offer_to_teach(workspace)

    with st.container():
        formula, ending = "", ""
        if not run.is_recorded:
            formula, ending = pipeline(run, shown.scenes[0].data, shown.scenes[0].input_width)
        said = plain(story(run, workspace.data, workspace.document.nouns))
        if not shown.player.is_live:
            said += " Press Replay." if run.is_recorded else " Press Play."
        lead("", said)
        with st.container(horizontal=True, vertical_alignment="center", key="pipeline"):
            lead(formula, "", _FORMULA, ending=ending)
            next_steps(shown)
        if workspace.document.nouns.against_a_sum:
            st.caption(workspace.document.nouns.against_a_sum)
        _notes(workspace, run)
    run_list(workspace)

    def draw(selected: Sequence[str], scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        if studies_mistakes and has_mistakes_to_study(run):
            return mistake_scene(run, snapshot, scenes.data)
        scene = scenes.training(
            run,
            snapshot,
            others,
            picked=selected,
            mark_mistakes=marks_mistakes,
            way=way,
            threshold=workspace.viewpoint.threshold,
        )
        has_attention = attending_layers(run) and run.settings.task.is_on_nodes
        if has_attention and len(selected) == 1 and selected[0] in scenes.inputs.graph.nodes.index:
            node = scenes.inputs.graph.nodes.index.get_loc(selected[0])
            return with_attention(scene, scenes.inputs, run, snapshot, node)
        return scene

    def draw_about(selected: Sequence[str]) -> DrawOne:
        return partial(draw, selected)

    is_on_links = run.settings.task is Task.LINK_PREDICTION and not run.is_recorded
    pointer = Pointer("pick", partial(_pick, workspace.viewpoint)) if is_on_links else SELECT
    shown.stage("train", draw_about, pointer)


def _notes(workspace: Workspace, run: Run) -> None:
    document, settings, choices = workspace.document, workspace.settings, workspace.choices
    notes = [*run.problem.notes]
    if choice := choices.made_for(document, settings):
        notes.append(choice.reason)
    if notes:
        st.caption(" ".join(map(plain, notes)))
    if not run.is_recorded and (telltales := note_on_telltales(workspace.data, settings)):
        st.caption(f":orange[:material/flag:] {plain(telltales)}")
    if choices.has_to_be_asked_for(document, settings):
        st.button(
            "Let validation choose the model",
            on_click=choices.ask_for,
            args=(document, settings),
            help="Three short runs decide between the GCN, GraphSAGE and the edges alone.",
        )


def _link_threshold(viewpoint: Viewpoint) -> None:
    def parse(text: str) -> float:
        return float(Option("Threshold", EVEN_ODDS, 0, 1).parse("Threshold", text))

    viewpoint.threshold = linked(viewpoint.threshold, EVEN_ODDS, parse, id="Threshold")


def _pick(viewpoint: Viewpoint, names: list[str]) -> None:
    """A third click starts again, and clicking the only picked node lets it go."""
    if viewpoint.selection == names:
        viewpoint.selection = []
    elif len(viewpoint.selection) == 1:
        viewpoint.selection = [*viewpoint.selection, *names]
    else:
        viewpoint.selection = names


def _offer_to_teach(workspace: Workspace) -> None:
    graph, name = workspace.graph, workspace.viewpoint.selected
    if name is None or workspace.selected_node is None:
        return
    key = f"label of {name} in {graph.content_key}"

    def paint(label: str | None) -> None:
        workspace.edit(edits.paint(graph, name, label, workspace.target))

    names, asking = classes_of(graph.nodes, workspace.target).names, f"Teach node {plain(name)} as"
    st.selectbox(asking, names, None, placeholder="a class", **showing(None, key, paint))
