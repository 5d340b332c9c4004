"""Every view of Layers, on every kind of run, gives a scene that can be sent to the browser."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.analysis.layers.frequencies import Bands
from gcnviz.figures.layers.attention import AttentionScenes
from gcnviz.figures.layers.depth import DepthScenes
from gcnviz.figures.layers.nearest import with_nearest
from gcnviz.figures.layers.node_arithmetic import Beneath, node_arithmetic
from gcnviz.figures.layers.receptive_field import field_alone
from gcnviz.figures.layers.units import units
from gcnviz.figures.layers.why import why
from gcnviz.figures.training.colouring import colourings
from gcnviz.figures.training.mistakes import has_mistakes_to_study, mistake_scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs import edits
from gcnviz.project.recording.recording import Recording
from gcnviz.settings import Task, models_for
from gcnviz.sources.source import Source
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.components.wire import pack

GRAPH = edits.add_node(Source("karate").load(), "lone", 0, 0)


def scenes_of(graph, run):
    scenes, snapshot = RunScenes(graph, run), run.snapshots[-1]
    graph = scenes.data
    yield scenes.training(run, snapshot)
    for colouring in colourings(graph, run).values():
        yield (embeddings := scenes.layers(run, snapshot, colouring))
    yield DepthScenes(scenes.inputs, run, Bands(graph))(run, snapshot)
    if has_mistakes_to_study(run):
        yield mistake_scene(run, snapshot, graph)
    for node in (0, 34):
        yield with_nearest(embeddings, snapshot, graph, node)
    for layer in range(len(snapshot.layers)):
        yield units(run, snapshot, scenes, layer, 0)
    if not run.is_recorded:
        for node, neighbour in (graph.pairs[0].tolist(), (34, None)):
            yield (scene := why(run, snapshot, scenes.inputs, node, neighbour))
            yield field_alone(scene, graph, node, 2)
            for layer in range(len(snapshot.layers)):
                yield (scene := node_arithmetic(run, snapshot, scenes.inputs, node, layer, 0))
                if run.settings.model_record.has_attention:
                    yield AttentionScenes(scenes.inputs)(scene, run, snapshot, node, layer, 0)
        yield node_arithmetic(run, snapshot, scenes.inputs, 34, 0, 0, Beneath.MATRICES)


def assert_drawable(graph, run):
    for scene in scenes_of(graph, run):
        assert pack(scene)
        assert scene.epoch == run.epoch
        assert all(len(row) == len(table.header) for table in scene.tables for row in table.rows)
        assert "nan" not in f"{scene.tables} {scene.readout} {scene.footnote}"


@pytest.mark.parametrize(
    ("task", "model"),
    [(task, model) for task in Task if not task.is_on_graphs for model in models_for(task)],
)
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
        recording.add(layers, rng.normal(size=(35, outputs)) if outputs else None)
    assert_drawable(graph, recording.run)


def test_the_table_of_a_hub_adds_up_as_it_is_written():
    run = trainer_for(GRAPH, Source("karate", choices={"epochs": 30}).settings(GRAPH)).finish()
    snapshot = run.snapshots[-1]
    scene = node_arithmetic(run, snapshot, NetworkInputs(GRAPH, run.settings), 33, 2, 0)
    rows = scene.tables[0].rows
    *terms, total, activated = np.char.replace([row[2:] for row in rows], "−", "-").astype(float)
    assert rows[-3][0] == "11 more"
    assert np.sum(terms, axis=0) == pytest.approx(total, abs=0.005)
    assert activated == pytest.approx(snapshot.layers["Layer 3"][33], abs=0.001)


def untrained(**choices):
    source = Source("karate", choices=choices)
    graph = source.load()
    return graph, trainer_for(graph, source.settings(graph)).run


def depth(graph, run):
    bands = Bands(graph, lowest(graph, 34))
    return DepthScenes(NetworkInputs(graph, run.settings), run, bands)(run, run.snapshots[0])


def test_a_deep_stack_has_its_energy_in_the_lowest_band():
    scene = depth(*untrained(layers=10))
    (bands,), means = scene.heatmaps, scene.charts[-2].series[0].y
    assert (bands.row_names[-1], bands.column_names[-2:]) == ("λ 0.1", ("10", "labels"))
    assert bands.shades[-1, -2] == pytest.approx(0.993, abs=0.001)
    assert means[[0, -1]] == pytest.approx([1, 0.01], abs=0.005)


def test_depth_has_as_many_charts_for_16_layers_as_for_2_and_quotes_what_it_charts():
    shallow, deep = (depth(*untrained(layers=count, model="chebyshev")) for count in (2, 16))
    assert len(shallow.charts) == len(deep.charts) == 6
    energies = deep.charts[0].series[1].y
    assert f"energy goes from {energies[0]:.2g} to {energies[-1]:.2g}," in deep.readout


def test_layers_that_are_all_zero_are_called_dead_and_not_drawn_as_smooth():
    graph, run = untrained(layers=10, hidden=2, activation="relu")
    layers = run.snapshots[0].layers
    dead = [k for k, layer in enumerate(layers.values()) if not layer.any()]
    assert 0 < len(dead) < 10
    scene = depth(graph, run)
    assert scene.warning.startswith(
        f"{len(dead)} layers, from Layer {dead[0] + 1} on, are all zero"
    )
    assert np.flatnonzero(np.isnan(scene.charts[0].series[1].y)).tolist() == dead
    assert scene.facts["last_energy"] == "–"
    assert not scene.heatmaps[0].values[:, -2].any()


def trained(**choices):
    settings = Source("karate", choices={"epochs": 30} | choices).settings(GRAPH)
    run = trainer_for(GRAPH, settings).finish()
    return run, run.snapshots[-1], NetworkInputs(GRAPH, settings)


def number(cell):
    return float(cell.replace("−", "-"))


@pytest.mark.parametrize("task", ["node-classification", "node-regression", "link-prediction"])
def test_the_influences_with_their_remainder_add_up_to_a_relu_networks_answer(task):
    head = "dot" if task == "link-prediction" else "convolution"
    run, snapshot, _ = trained(task=task, head=head, activation="relu", hidden=16)
    inputs = RunScenes(GRAPH, run).inputs
    *parts, total, answer = why(run, snapshot, inputs, 0, None).tables[0].rows
    assert parts[-1][0].endswith(" more")
    assert sum(number(row[2]) for row in parts) == pytest.approx(number(total[2]), abs=0.004)
    assert number(total[2]) == pytest.approx(number(answer[2]), abs=0.002)
    assert total[3] == "100%"


def test_a_predicted_number_is_the_same_in_every_view_and_in_the_targets_units():
    run, snapshot, inputs = trained(task="node-regression")
    predicted = f"{snapshot.output[16, 0]:.3f}"
    arithmetic = node_arithmetic(run, snapshot, inputs, 16, 1, 0)
    assert arithmetic.tables[0].header[-1] == "hops, in σ"
    assert arithmetic.tables[0].rows[-1] == ("in the target's units", "", predicted)
    assert f"predicts {predicted} for hops" in arithmetic.footnote
    assert why(run, snapshot, inputs, 16, 5).tables[1].rows[0][:2] == ("16", predicted)


def test_the_last_layers_columns_are_the_classes_only_if_no_head_follows():
    run, snapshot, inputs = trained(head="convolution")
    classes = [f"community {k}" for k in range(1, 5)]
    assert list(node_arithmetic(run, snapshot, inputs, 0, 2, 0).tables[0].header[2:]) == classes
    scenes = RunScenes(GRAPH, run)
    assert [each.title for each in units(run, snapshot, scenes, 2, 0).panels] == classes
    assert units(run, snapshot, scenes, 1, 0).panels[0].title == "unit 1"
    run, snapshot, inputs = trained(head="linear", embedding=4)
    assert node_arithmetic(run, snapshot, inputs, 0, 2, 0).tables[0].header[2] == "unit 1"


def test_a_hub_heads_its_own_table_though_others_move_more_and_a_lone_node_says_so():
    run, snapshot, inputs = trained()
    assert why(run, snapshot, inputs, 0, 11).tables[1].nodes[0] == "0"
    lone = why(run, snapshot, inputs, 34, None)
    assert [panel.title for panel in lone.panels] == ["Influence on lone"]
    assert lone.readout.endswith("lone has no such edge to change.")


def test_the_count_of_nodes_that_change_class_cannot_be_read_as_a_nodes_name():
    graph, run = untrained()
    scene = why(run, run.snapshots[0], RunScenes(graph, run).inputs, 32, 2)
    assert len(scene.panels[-1].rings.nodes) == 1
    assert scene.readout.endswith("changes the class of 1 node.")


def test_a_receptive_field_alone_has_a_ring_for_each_hop_and_each_nodes_own_colour():
    run, snapshot, inputs = trained()
    whole = why(run, snapshot, inputs, 16, 5)
    part = field_alone(whole, GRAPH, 16, 3).panels[0]
    hops = nx.single_source_shortest_path_length(nx.karate_club_graph(), 16, 3)
    nodes = [int(name) for name in part.drawing.names]
    assert sorted(nodes) == sorted(hops)
    assert np.linalg.norm(part.drawing.points, axis=1) == pytest.approx(
        [hops[k] / 3 for k in nodes]
    )
    assert len(np.unique(part.drawing.points.round(3), axis=0)) == len(nodes)
    assert part.paint.values.tolist() == whole.panels[0].paint.values[nodes].tolist()
    assert [part.drawing.names[k] for k in part.rings.nodes] == ["16"]
