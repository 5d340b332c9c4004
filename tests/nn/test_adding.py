"""One class and one record are all that a new model or pooling needs.

The toys go through the checks of every model and pooling too, which include saving.
"""

import json
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

from gcnviz.analysis.embeddings.projection import Projector
from gcnviz.analysis.layers.explanations import node_outputs
from gcnviz.figures.layers.node_arithmetic import node_arithmetic
from gcnviz.figures.layers.units import units
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.pooling.race import RaceScenes
from gcnviz.figures.training.pipeline import pipeline
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.settings import Settings
from gcnviz.settings.models import MODELS, Model
from gcnviz.sources.source import Source
from gcnviz.training.sweeps.contestants import contestant
from gcnviz.training.tasks.known import trainer_for
from tests.browser.serving import ROOT
from tests.examples import KARATE
from tests.nn.contract import assert_a_saved_run_trains_on
from tests.nn.toys import TOY_MODEL, TOY_POOLING

FEW = {"graphs": 40, "side": 2, "epochs": 3}


def test_the_toy_layer_learns_and_the_views_explain_it():
    run = trainer_for(KARATE, Settings(model=TOY_MODEL.name, epochs=30)).finish()
    assert run.metrics[-1].loss["train"] < run.metrics[0].loss["train"] / 2
    scenes, snapshot = RunScenes(KARATE, run), run.snapshots[-1]
    assert TOY_MODEL.formula in pipeline(run, KARATE, scenes.input_width)[0]
    assert [each.title for each in units(run, snapshot, scenes, 0, 0).heatmaps] == ["Θ", "W"]

    rows = node_arithmetic(run, snapshot, scenes.inputs, 16, 0, 0).tables[0].rows
    table = {row[0]: [float(cell.replace("−", "-")) for cell in row[2:]] for row in rows}
    assert sorted(table) == sorted(["5", "6", "max", "+ hᵥW", "ReLU"])
    assert table["max"] == np.maximum(table["5"], table["6"]).tolist()
    assert table["ReLU"] == pytest.approx(snapshot.layers["Layer 1"][16, :7], abs=6e-4)


@pytest.mark.parametrize("dropout", [0, 0.5])
def test_a_layer_s_own_dropout_is_off_in_what_is_recorded(dropout):
    run = trainer_for(KARATE, Settings(model=TOY_MODEL.name, dropout=dropout, epochs=3)).finish()
    for snapshot in run.snapshots:
        assert_allclose(snapshot.output, node_outputs(RunScenes(KARATE, run).inputs, snapshot))


def test_a_layer_s_buffers_are_kept_with_its_weights(monkeypatch):
    model = Model("toy-normed", "", "", "", "tests.nn.toys:NormedConv")
    monkeypatch.setitem(MODELS, model.name, model)
    settings = Settings(model=model.name, epochs=3)
    run = trainer_for(KARATE, settings).finish()
    for snapshot in run.snapshots:
        assert_allclose(snapshot.output, node_outputs(RunScenes(KARATE, run).inputs, snapshot))
    assert_a_saved_run_trains_on(KARATE, settings)


def test_the_toy_pooling_races_with_its_own_clusters_and_its_own_loss():
    source = Source("regions", choices=FEW)
    graphs = source.load()
    runs = [
        trainer_for(graphs, contestant(graphs, source.settings(graphs), name)).finish()
        for name in ("sum", TOY_POOLING.name)
    ]
    scene = RaceScenes(graphs, Member(0, graphs.member(0)), defaultdict(Projector)).race(runs, 3)
    assert scene.panels[1].title == f"Clusters of {TOY_POOLING.name}"
    assert TOY_POOLING.name in scene.readout
    (first,), *_, (last,) = (metrics.levels for metrics in runs[1].metrics)
    assert (len(first), first[0] != last[0]) == (2, True)


def sidebar_on_a_set():
    import streamlit as st

    from gcnviz.sources.source import Source
    from gcnviz.ui.lessons.course import Course
    from gcnviz.ui.session.documents import Document
    from gcnviz.ui.session.state import begin_page
    from gcnviz.ui.session.tabs import Tab
    from gcnviz.ui.session.workspace import Workspace
    from gcnviz.ui.sidebar.model_panel import model_panel

    source = Source("regions", choices={"graphs": 40, "side": 2})
    workspace = Workspace(Document.of(source, None))
    begin_page(Tab(Course({}, workspace)))
    model_panel(workspace, st.sidebar)


def test_both_toys_are_in_the_sidebar():
    app = AppTest.from_function(sidebar_on_a_set, default_timeout=60)
    app.session_state["model sheet"] = True
    sidebar = app.run().sidebar
    assert TOY_MODEL.formula in sidebar.button(f"model {TOY_MODEL.name}").label
    assert sidebar.button("model label-propagation").disabled
    assert {box.label: box.options[-1] for box in sidebar.selectbox}["Pooling"] == TOY_POOLING.name


def test_both_toys_are_on_the_command_line():
    def output(*arguments):
        program = "import tests.nn.toys as t; t.register(); import gcnviz.cli as c; c.main()"
        command = [sys.executable, "-c", program, "train", *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    described = output("--help")
    assert TOY_MODEL.name in described
    assert TOY_POOLING.name in described
    small = [word for name, value in FEW.items() for word in ("--set", f"{name}={value}")]
    toys = ["--model", TOY_MODEL.name, "--pooling", TOY_POOLING.name]
    assert len(json.loads(output("regions", *small, *toys, "--json"))["runs"]) == 1
