"""Every view of Layers, on every kind of run, gives a scene that can be sent to the browser."""

from dataclasses import replace

import numpy as np
import pytest

from gcnviz.analysis.explanations import NetworkInputs
from gcnviz.analysis.frequencies import Bands
from gcnviz.analysis.mistakes import groupings
from gcnviz.figures.layers import node_context
from gcnviz.figures.layers.frequencies import FrequencyScenes
from gcnviz.figures.layers.mistakes import mistake_scene
from gcnviz.figures.layers.node_arithmetic import node_arithmetic
from gcnviz.figures.layers.smoothing import SmoothingScenes
from gcnviz.figures.layers.units import units
from gcnviz.figures.training.colouring import colourings
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs import edits
from gcnviz.project.recording.recording import Recording
from gcnviz.settings import Task
from gcnviz.settings.models import MODELS
from gcnviz.sources.source import Source
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.components.wire import pack

GRAPH = edits.add_node(Source("karate").load(), "lone", 0, 0)


def scenes_of(graph, run):
    scenes, snapshot, problem = RunScenes(graph, run), run.snapshots[-1], run.problem
    graph = scenes.data
    yield scenes.training([run], None)
    for colouring in colourings(graph, run).values():
        yield scenes.layers(run, snapshot, colouring, {})
    yield SmoothingScenes(graph, problem)(run, snapshot)
    yield FrequencyScenes(scenes.inputs, run, Bands(graph))(run, snapshot)
    if problem.pairs is None and snapshot.output.size:
        yield mistake_scene(problem, snapshot, graph, groupings(graph, problem))
    for node in (0, 34):
        yield node_context.nearest_nodes(run, snapshot, graph, scenes, node)
    for layer in range(len(snapshot.layers)):
        yield units(run, snapshot, scenes, layer, 0)
    if not run.is_recorded:
        yield node_context.without_edge(run, snapshot, scenes.inputs, tuple(graph.pairs[0]))
        for node in (0, 34):
            yield node_context.influence(run, snapshot, scenes.inputs, node)
            for layer in range(len(snapshot.layers)):
                yield node_arithmetic(run, snapshot, scenes.inputs, node, layer, 0)


def assert_drawable(graph, run):
    for scene in scenes_of(graph, run):
        assert pack(scene)
        assert scene.epoch == run.epoch
        assert len({len(row) for row in scene.table}) <= 1
        assert "nan" not in f"{scene.table} {scene.readout} {scene.footnote}"


@pytest.mark.parametrize("task", [task for task in Task if not task.is_on_graphs])
@pytest.mark.parametrize("model", MODELS)
def test_our_own_runs(task, model):
    settings = Source("karate", choices={"task": task, "model": model, "epochs": 2}).settings(GRAPH)
    assert_drawable(GRAPH, trainer_for(GRAPH, settings).finish())


@pytest.mark.parametrize(
    ("graph", "outputs"),
    [
        (GRAPH, 4),
        (GRAPH, 0),
        (replace(GRAPH, target=""), 1),
        (replace(GRAPH, target="", numeric_target=""), 3),
    ],
    ids=["classes", "no output", "numbers", "no labels"],
)
def test_recorded_runs(graph, outputs):
    recording, rng = Recording(graph, None), np.random.default_rng(0)
    for _ in range(2):
        layers = {"a": rng.normal(size=(35, 1)), "dead": np.zeros((35, 70))}
        recording.add(layers, rng.normal(size=(35, outputs)) if outputs else None, 0.5)
    assert_drawable(graph, recording.run)


def test_the_table_of_a_hub_adds_up_as_it_is_written():
    run = trainer_for(GRAPH, Source("karate", choices={"epochs": 30}).settings(GRAPH)).finish()
    snapshot = run.snapshots[-1]
    _, *rows = node_arithmetic(run, snapshot, NetworkInputs(GRAPH, run.settings), 33, 2, 0).table
    *terms, total, activated = np.char.replace([row[2:] for row in rows], "−", "-").astype(float)
    assert rows[-3][0] == "11 more"
    assert np.sum(terms, axis=0) == pytest.approx(total, abs=0.005)
    assert activated == pytest.approx(snapshot.layers["Layer 3"][33], abs=0.001)


def untrained(**choices):
    source = Source("karate", choices=choices)
    graph = source.load()
    return graph, trainer_for(graph, source.settings(graph)).run


def frequencies(graph, run):
    bands = Bands(graph, lowest(graph, 34))
    scenes = FrequencyScenes(NetworkInputs(graph, run.settings), run, bands)
    return scenes(run, run.snapshots[0])


def test_a_deep_stack_has_its_energy_in_the_lowest_band():
    charts = frequencies(*untrained(layers=10)).charts
    bars = [chart.series[0] for chart in charts]
    assert bars[-1].y[0] == pytest.approx(0.993, abs=0.001)
    assert (bars[0].name, bars[-1].name) == ("mean λ 1.00", "mean λ 0.01")


def test_layers_that_are_all_zero_are_called_dead_and_not_drawn_as_smooth():
    graph, run = untrained(layers=10, hidden=2, activation="relu")
    layers = run.snapshots[0].layers
    dead = [k for k, layer in enumerate(layers.values()) if not layer.any()]
    assert 0 < len(dead) < 10
    smoothing, bands = (
        SmoothingScenes(graph, run.problem)(run, run.snapshots[0]),
        frequencies(graph, run),
    )
    for scene in (smoothing, bands):
        assert scene.warning.startswith(
            f"{len(dead)} layers, from Layer {dead[0] + 1} on, are all zero"
        )
    energies = smoothing.charts[0].series[1].y
    assert np.flatnonzero(np.isnan(energies)).tolist() == dead
    assert smoothing.facts["last_energy"] == "–"
    assert (bands.charts[-1].title, bands.charts[-1].series) == ("Layer 10: all zero", ())
