"""Each example trains as it would unrecorded, and the app shows the script's own numbers."""

from functools import cache
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torch_geometric.data import Batch
from torch_geometric.utils import to_networkx

import gcnviz
from gcnviz.analysis.layers.attention import recorded_attention
from gcnviz.figures.layers.attention import AttentionScenes
from gcnviz.figures.layers.own_values import own_values
from gcnviz.figures.pooling.inside import inside_a_recording
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.colouring import colourings
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.layout import member_of
from gcnviz.project.file import read_project
from gcnviz.sources.files.file import File
from tests.project.scripts import EXAMPLES, MARK, offer_data, run_script, source_of, unrecorded

EPOCHS = 3


class Example(NamedTuple):
    script: dict
    result: object
    data: object
    run: object

    @property
    def last(self):
        return self.run.snapshots[-1]

    def pooling_of(self, number):
        member = Member(number, member_of(self.data, number))
        return inside_a_recording(self.data, member, self.run, self.last)


@pytest.fixture(scope="module")
def folder(data_dir, tmp_path_factory):
    return offer_data(data_dir, tmp_path_factory.mktemp("examples"))


@pytest.fixture(scope="module")
def example(folder):
    @cache
    def run(name):
        script, path = run_script(source_of(name), folder, EPOCHS), folder / f"{name}.gcnviz"
        project = read_project(File.at(path))
        return Example(script, gcnviz.load_run(path), project.data, project.run)

    return run


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.py")))
def test_five_lines_record_the_script_s_own_scores_and_change_nothing(name, example, folder):
    text, found = source_of(name), example(name)
    assert text.count(MARK) <= 5
    plain = run_script(unrecorded(text), folder, EPOCHS)
    assert "gcnviz" not in plain
    for key, weights in plain["model"].state_dict().items():
        assert torch.equal(weights, found.script["model"].state_dict()[key]), key
    assert len(found.run.metrics) == len(plain["printed"]) == EPOCHS
    for metrics, (_, scores, *_) in zip(found.run.metrics, plain["printed"], strict=True):
        assert metrics.score == pytest.approx(scores, abs=1e-6)

    part, score = list(plain["scores"].items())[-1]
    said = RunScenes(found.data, found.run).training(found.run, found.last).readout
    assert said.startswith((f"Test accuracy {score:.1%} at", f"Labelled AUC {score:.3f} at"))
    assert found.result.scores.filter(like=part).iloc[-1, -1] == pytest.approx(score, abs=1e-6)


def test_the_gin_s_nodes_pooled_vectors_and_logits_are_in_the_data_set_s_order(example):
    found = example("gin")
    model, whole = found.script["model"].eval(), Batch.from_data_list(list(found.script["dataset"]))
    with torch.no_grad():
        first = model.conv1(whole.x, whole.edge_index)
        second = model.conv2(first.relu(), whole.edge_index)
        pooled = torch.stack(
            [each.sum(0) for each in second.relu().split(whole.ptr.diff().tolist())]
        )
        wanted = {"conv1": first, "conv2": second, "pooled": pooled, "head": model(whole)}
    assert list(found.last.layers) == list(wanted)
    for name, rows in wanted.items():
        assert_allclose(found.result.embeddings(name, -1), rows, atol=1e-4)
    assert found.result.projection("conv1").shape == (whole.num_nodes, 2)
    rates = RunScenes(found.data, found.run).training(found.run, found.last).charts[-1]
    assert rates.title == "Your learning rate"
    assert_allclose(rates.series[0].y, 0.01 * 0.97 ** np.arange(1, 4))


def test_the_nodes_that_sage_never_samples_are_shown_as_not_seen(example):
    found = example("sage")
    is_seen = torch.stack(list(found.script["masks"].values())).any(0).numpy()
    assert_array_equal(np.isfinite(found.result.embeddings(1)).all(axis=1), is_seen)
    assert_array_equal(np.isfinite(found.result.projection(2)).all(axis=1), is_seen)
    assert_array_equal(found.result.predictions()["predicted"].notna(), is_seen)
    scene = RunScenes(found.data, found.run).training(found.run, found.last)
    paint = scene.panels[0].paint
    assert_array_equal(np.array(paint.names)[paint.codes] == "not seen", ~is_seen)
    assert "lack 1,068 of 2,708 nodes" in scene.footnote


def test_the_auto_encoder_s_pairs_are_listed_with_their_chances(example):
    found = example("auto_encoder")
    table = found.result.predictions()
    assert_array_equal(table[["source", "target"]].astype(int).T, found.script["pairs"])
    assert_allclose(table["p(edge)"], found.script["chances"], atol=1e-6)
    assert found.result.scores["AP"].iloc[-1] == found.script["precision"]


def test_the_attention_that_is_drawn_is_what_the_layer_returns_when_asked(example):
    found = example("gat")
    data = found.script["data"]
    _, (edges, alpha) = found.script["model"].conv1(data.x, data.edge_index, None, None, True)
    wanted = dict(zip(map(tuple, edges.T.tolist()), alpha[:, 5].tolist(), strict=True))
    head = recorded_attention(found.data, found.last, 0)[5]
    arcs = zip(head.senders.tolist(), head.receivers.tolist(), strict=True)
    assert dict(zip(arcs, head.coefficients.tolist(), strict=True)) == pytest.approx(wanted)
    draw = AttentionScenes(RunScenes(found.data, found.run).inputs)
    (lines,) = draw(Scene(()), found.run, found.last, 2, 0, 5).panels[0].lines
    assert_allclose(lines.values, [wanted[other, 2] for other in lines.pairs[:, 1]], atol=1e-6)


def test_the_nodes_that_top_k_keeps_are_those_of_the_graph_pooled_alone(example):
    found = example("top_k")
    model, graph = found.script["model"], found.script["dataset"][7]
    x = model.conv1(graph.x, graph.edge_index).relu()
    *_, scores = model.pool1(x, graph.edge_index)
    _, first, second, _ = found.pooling_of(7).panels
    kept, fewer = (np.flatnonzero(np.isfinite(each.paint.values)) for each in (first, second))
    # Atoms that are placed alike tie, so the scores are compared and not the nodes' numbers.
    assert_allclose(np.sort(first.paint.values[kept]), scores.detach().sort().values, atol=1e-6)
    own = torch.tanh(x @ model.pool1.select.weight[0] / model.pool1.select.weight.norm())
    assert_allclose(first.paint.values[kept], own.detach()[kept], atol=1e-6)
    assert set(fewer) < set(kept)
    pieces = nx.number_connected_components(to_networkx(graph, to_undirected=True).subgraph(kept))
    assert first.note.startswith(f"{len(scores)} of {graph.num_nodes}, in {pieces} piece")


def test_diffpool_s_matrices_are_those_of_the_graph_without_its_padding(example):
    found = example("diffpool")
    graph = found.script["dataset"][7]
    scores = found.script["model"].assign(graph.x, graph.adj, graph.mask)[0]
    assignment = scores.softmax(1).detach()[graph.mask]
    adjacency = graph.adj[graph.mask][:, graph.mask]
    matrices = {each.title: each.values for each in found.pooling_of(7).heatmaps}
    assert_allclose(np.sort(matrices["C"], axis=0), np.sort(assignment, axis=0), atol=1e-5)
    assert_allclose(matrices["A′"], assignment.T @ adjacency @ assignment, atol=1e-4)


def test_the_explainer_s_masks_join_the_last_epoch_and_are_drawn_on_their_edges(example):
    found = example("explainer")
    why, edges = found.script["why"], found.script["data"].edge_index
    assert_array_equal(found.last.layers["convs.1"], found.script["logits"])
    offered = colourings(found.data, found.run)
    assert_array_equal(offered["your node mask"](found.last).values, why.node_mask[:, 0])
    strongest = torch.zeros(2708).scatter_reduce(0, edges.ravel(), why.edge_mask.repeat(2), "amax")
    assert_array_equal(offered["your edge mask"](found.last).values, strongest)

    paint = offered["class"](found.last)
    panel = own_values(found.run, found.last, found.data, found.data, paint, 0).panels[1]
    wanted = {}
    for ends, value in zip(edges.T.tolist(), why.edge_mask.tolist(), strict=True):
        wanted[frozenset(map(str, ends))] = max(value, wanted.get(frozenset(map(str, ends)), 0))
    (lines,), names = panel.lines, np.array(panel.drawing.names)
    drawn = dict(zip(map(frozenset, names[lines.pairs]), lines.values, strict=True))
    assert drawn == {edge: value for edge, value in wanted.items() if value}
    earlier = own_values(found.run, found.run.snapshots[0], found.data, found.data, paint, 0)
    assert (earlier.panels, earlier.jump.epoch) == ((), EPOCHS - 1)


def test_the_planted_bug_shows_as_the_tutorial_says(example):
    run = example("planted_bug").run
    first, last = run.snapshots[0], run.snapshots[-1]
    is_still = [np.array_equal(first.layers[name], last.layers[name]) for name in first.layers]
    assert is_still == [True, False, False]
    assert 0 < run.metrics[0].gradients[0] < run.metrics[-1].gradients[0]
