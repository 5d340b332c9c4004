import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_array_equal

import gcnviz
from gcnviz.errors import UserError
from gcnviz.project.file import read_project
from gcnviz.sources.files.file import File
from gcnviz.training.run import SNAPSHOT_BUDGET
from tests.examples import named_edges


def small_model():
    return torch.nn.Sequential(torch.nn.Linear(34, 5), torch.nn.ReLU(True), torch.nn.Linear(5, 4))


def test_a_layer_is_kept_as_it_was_before_an_activation_in_place(tmp_path):
    model = small_model()
    recorder = gcnviz.Recorder(model, "karate", layers=["0"])
    model(torch.eye(34))
    recorder.step()
    recorder.save(tmp_path / "run.gcnviz")
    (snapshot,) = read_project(File.at(tmp_path / "run.gcnviz")).run.snapshots
    assert_array_equal(snapshot.layers["0"], (model[0].weight.T + model[0].bias).detach())


def test_a_long_recording_keeps_the_first_the_best_and_the_last_within_the_budget(tmp_path):
    graph, model = nx.path_graph(400), torch.nn.Identity()
    nx.set_node_attributes(graph, {k: "ab"[k % 2] for k in graph}, "class")
    nx.set_node_attributes(graph, {k: ("train", "val", "test")[k % 3] for k in graph}, "split")
    recorder, right = gcnviz.Recorder(model, graph, [""]), np.eye(2)[np.arange(400) % 2]
    for epoch in range(150):
        model(torch.zeros(400, 1000))
        recorder.step(output=right if epoch == 37 else 1 - right)
    recorder.save(tmp_path / "run.gcnviz")
    kept = read_project(File.at(tmp_path / "run.gcnviz")).run.snapshots
    assert {0, 37, 149} <= {each.epoch for each in kept}
    assert SNAPSHOT_BUDGET / 3 < sum(each.size for each in kept) <= SNAPSHOT_BUDGET


def test_misuse_gets_a_sentence(tmp_path):
    model = small_model()
    with pytest.raises(UserError, match="no layer 'conv1'; choose from 0, 1, 2"):
        gcnviz.Recorder(model, "karate", ["conv1"])
    recorder = gcnviz.Recorder(model, "florentine", ["2"])
    with pytest.raises(UserError, match="after the forward pass"):
        recorder.step()
    model(torch.eye(34))
    with pytest.raises(UserError, match="needs 15 rows"):
        recorder.step()
    with pytest.raises(UserError, match="Nothing has been recorded"):
        recorder.save(tmp_path / "run.gcnviz")


def test_load_gives_one_graph_from_networkx_scipy_and_a_file(tmp_path):
    graph = nx.Graph([(0, 1, {"weight": 2.0}), (1, 2, {"weight": 0.5})])
    nx.write_graphml(graph, tmp_path / "g.graphml")
    for source in (graph, nx.to_scipy_sparse_array(graph), tmp_path / "g.graphml"):
        assert named_edges(gcnviz.load(source)) == {("0", "1"): 2, ("1", "2"): 0.5}
    table = pd.DataFrame({"id": [2, 1, 0], "class": ["b", "a", "a"]})
    assert gcnviz.load(graph, nodes=table).nodes["class"].tolist() == ["a", "a", "b"]


def test_sparse_gradients_are_recorded(tmp_path):
    model = torch.nn.Sequential(torch.nn.Embedding(34, 4, sparse=True))
    recorder = gcnviz.Recorder(model, "karate", layers=["0"])
    model(torch.arange(34)).sum().backward()
    recorder.step()
    recorder.save(tmp_path / "run.gcnviz")
    run = read_project(File.at(tmp_path / "run.gcnviz")).run
    assert run.metrics[0].gradients == pytest.approx([(34 * 4) ** 0.5])
