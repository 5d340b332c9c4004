"""The rows of mini-batches land where they belong, and graphs are read however they are held."""

import random

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GATConv, GATv2Conv, TopKPooling, TransformerConv
from torch_geometric.transforms import ToSparseTensor
from torch_geometric.utils import from_networkx

import gcnviz
from gcnviz.analysis.layers.attention import recorded_attention
from gcnviz.analysis.layers.frequencies import Bands
from gcnviz.errors import UserError
from gcnviz.figures.layers.depth import DepthScenes
from gcnviz.figures.layers.nearest import with_nearest
from gcnviz.figures.layers.units import units
from gcnviz.figures.pooling.inside import inside_a_recording
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.training.colouring import colourings
from gcnviz.figures.training.mistakes import mistake_scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.project.exports import rows_of
from gcnviz.training.details import Detail
from gcnviz.training.run import Metrics, Run
from gcnviz.training.snapshot import Snapshot
from tests.examples import named_edges

PATH = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])


def path(feature, label):
    return Data(x=torch.full((3, 1), float(feature)), edge_index=PATH, y=torch.tensor([label]))


def karate():
    generator = torch.Generator().manual_seed(0)
    edges = from_networkx(nx.Graph(nx.karate_club_graph().edges)).edge_index
    return Data(torch.randn(34, 4, generator=generator), edges, y=torch.arange(34) % 2)


def watched(data, **options):
    model = torch.nn.Identity().eval()
    return model, gcnviz.Recorder(model, data, [""], **options)


def test_graphs_with_the_same_edges_are_told_apart_by_features_labels_and_their_batch(saved):
    graphs = [path(1, 0), path(2, 0), path(1, 1), path(3, 1), path(1, 1), path(1, 1)]
    graphs.append(from_networkx(nx.cycle_graph(3)).update({"x": graphs[0].x, "y": graphs[0].y}))
    model, recorder = watched(graphs, split={"train": [0, 2, 3], "test": [1, 4, 5, 6]})
    batch = Batch.from_data_list([graphs[k] for k in (5, 6, 1, 4)])
    recorder.add(batch, torch.eye(2)[model(batch.y[:, None])[:, 0]])
    recorder.step()
    run = saved(recorder).run
    assert np.flatnonzero(~run.snapshots[0].unseen).tolist() == [1, 4, 5, 6]
    assert run.metrics[0].score == {"test": 1}


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        (from_networkx(nx.path_graph(4)), "graph that the Recorder was not given"),
        (path(7, 0), "features are not those"),
        ([0, 2], "from 0 to 1"),
        ([0, 1], "needs 2 rows, one a graph"),
    ],
)
def test_a_batch_that_cannot_be_placed_gets_a_sentence(batch, cause):
    model, recorder = watched([path(1, 0), path(2, 1)])
    model(torch.ones(5, 2))
    with pytest.raises(UserError, match=cause):
        recorder.add(batch)


def test_a_subgraph_must_name_its_nodes_and_follow_a_pass_of_its_own():
    model, recorder = watched(karate())
    model(torch.ones(3, 2))
    with pytest.raises(UserError, match=r"set data\.n_id"):
        recorder.add(karate().subgraph(torch.arange(3)))
    recorder.add([0, 1, 2])
    with pytest.raises(UserError, match="has not run since the last batch"):
        recorder.add([3, 4, 5])


@pytest.mark.parametrize("task", ["node-classification", "node-regression"])
def test_every_view_leaves_out_the_nodes_that_an_epoch_has_not_seen(saved, task):
    data, split = karate(), {"train": range(10), "test": range(10, 34)}
    model, recorder = watched(data, task=task, split=split)
    for rows in (range(5), range(30, 8, -1)):
        model(data.x[rows])
        recorder.add(rows, 4.0 * data.y[rows] - 2)
        recorder.step()
    project = saved(recorder)
    graph, run = project.data, project.run
    assert [list(each.score) for each in run.metrics] == [["train"], ["train", "test"]]
    scenes = RunScenes(graph, run)
    for snapshot, seen in zip(run.snapshots, (range(5), range(9, 31)), strict=True):
        assert_array_equal(snapshot.layers[""][seen], data.x[seen])
        for colouring in colourings(graph, run).values():
            scene = scenes.layers(run, snapshot, colouring)
            assert np.flatnonzero(np.isfinite(scene.panels[-1].points[:, 0])).tolist() == [*seen]
        assert set(with_nearest(scene, snapshot, graph, seen[0]).panels[-1].rings.nodes) < {*seen}
        assert units(run, snapshot, scenes, 0, 0).panels[0].paint.hollow == "not seen"
        depth = DepthScenes(scenes.inputs, run, Bands(graph, None))(run, snapshot)
        assert f"{34 - len(seen)} nodes not seen" in depth.footnote
        assert "nan" not in str(mistake_scene(run, snapshot, graph).tables)
        assert rows_of(graph, run.problem, snapshot, np.arange(34))["prediction"].count() == len(
            seen
        )
    assert "on the 21 of 24 that were seen" in scenes.training(run, snapshot).readout


@pytest.mark.parametrize("kind", [GATConv, GATv2Conv, TransformerConv])
@pytest.mark.parametrize("held", ["edge_index", "adj_t", "sampled"])
def test_attention_lands_on_the_arcs_that_it_is_of(saved, kind, held):
    data, layer = karate(), kind(4, 3, heads=2).eval()
    _, (edges, alpha) = layer(data.x, data.edge_index, return_attention_weights=True)
    asks = {"return_attention_weights": True} if kind is TransformerConv else {}
    recorder = gcnviz.Recorder(layer, data, [""])
    if held == "sampled":
        for order in (torch.arange(34).flip(0), torch.arange(34)):
            batch = data.subgraph(order).update({"n_id": order, "batch_size": 17})
            layer(batch.x, batch.edge_index, **asks)
            recorder.add(batch)
    elif held == "adj_t" and not asks:
        layer(data.x, ToSparseTensor()(data).adj_t)
    else:
        layer(data.x, data.edge_index, **asks)
    recorder.step()
    project = saved(recorder)
    head = recorded_attention(project.data, project.run.snapshots[0], 0)[1]
    found, wanted = np.zeros((2, 34, 34))
    found[head.senders, head.receivers], wanted[*edges] = head.coefficients, alpha[:, 1].detach()
    assert_allclose(found, wanted, atol=1e-6)


def test_the_pooling_of_a_single_graph_is_drawn_too(saved):
    data, model = karate(), torch.nn.ModuleDict({"in": torch.nn.Identity(), "pool": TopKPooling(4)})
    recorder = gcnviz.Recorder(model.eval(), data, ["in", "pool"])
    x, *_, kept, _ = model["pool"](model["in"](data.x), data.edge_index)
    recorder.add(data, assignment=torch.eye(2)[data.y])
    recorder.step()
    project = saved(recorder)
    graph, (snapshot,) = project.data, project.run.snapshots
    assert_array_equal(snapshot.layers["pool"][kept], x.detach())
    _, selected, merged = inside_a_recording(graph, Member(0, graph), project.run, snapshot).panels
    assert set(np.flatnonzero(np.isfinite(selected.paint.values))) == set(kept.tolist())
    assert_array_equal(merged.paint.codes, data.y)


def test_the_latest_values_outlast_thinning_and_values_in_every_epoch_keep_to_the_budget():
    for has_values in (lambda epoch: epoch == 37, lambda epoch: epoch % 2):
        _, recorder = watched("karate")
        run = Run(recorder.recording.run.settings, recorder.recording.run.problem, 16_000)
        for epoch in range(300):
            details = {(Detail.NODE_VALUES, "v"): np.ones((1, 1))} if has_values(epoch) else {}
            rows = np.zeros((200, 1))
            run.record(Metrics({}, {}), Snapshot(epoch, rows[:, :0], {"": rows}, details=details))
            assert sum(each.size for each in run.snapshots) <= 16_000
        assert any(each.has_values for each in run.snapshots)


WEIGHTS = torch.tensor([2.0, 2, 3, 3])


@pytest.mark.parametrize(
    "data",
    [
        Data(torch.eye(3), PATH, y=torch.tensor([0, 1, 0]), edge_weight=WEIGHTS[:, None]),
        Data(torch.eye(3).bfloat16(), PATH, y=[0, 1, 0], edge_weight=WEIGHTS.bfloat16()),
        Data(torch.eye(3), PATH, y=np.array([0, 1, 0]), edge_weight=WEIGHTS),
        Data(torch.eye(3), PATH, y=[[1, 0], [0, 1], [1, 0]], edge_weight=WEIGHTS),
        ToSparseTensor()(Data(torch.eye(3), PATH, y=[0, 1, 0], edge_weight=WEIGHTS)),
        Data(torch.eye(3), y=[0, 1, 0], adj=torch.sparse_coo_tensor(PATH, WEIGHTS).to_dense()),
    ],
)
def test_one_graph_is_read_alike_however_its_parts_are_held(data):
    graph = gcnviz.load(data)
    assert named_edges(graph) == {("0", "1"): 2, ("1", "2"): 3}
    assert graph.nodes[graph.target].cat.codes.tolist() == [0, 1, 0]
    assert_array_equal(graph.features.toarray(), np.eye(3))


def test_a_transposed_edge_index_gets_a_sentence():
    with pytest.raises(UserError, match=r"shape \(4, 2\).*give edge_index.t\(\)\.$"):
        gcnviz.load(Data(torch.eye(3), PATH.T))


def test_a_list_of_graphs_is_the_set_that_their_batch_is():
    graphs = [path(1, 0), path(2, 1), path(3, 1)]
    assert gcnviz.load(graphs) == gcnviz.load(Batch.from_data_list(graphs))
    drawn = gcnviz.load([nx.path_graph(3, nx.Graph(y="a")), nx.Graph([("p", "q")], y="b")])
    assert (drawn.offsets.tolist(), drawn.member(1).edge_count) == ([0, 3, 5], 1)


def test_reading_a_data_set_with_a_random_transform_uses_up_no_random_numbers():
    class Noisy(torch.utils.data.Dataset):
        def __len__(self):
            return 3

        def __getitem__(self, number):
            return path(torch.rand(()) + random.random(), number % 2)

    before = torch.get_rng_state(), random.getstate()
    watched(Noisy())
    assert (torch.equal(before[0], torch.get_rng_state()), before[1]) == (True, random.getstate())


@pytest.mark.parametrize("by_numbers", [False, True])
def test_a_set_with_labels_on_its_nodes_is_split_and_batched_by_graphs(saved, by_numbers):
    graphs = [path(k, 0).update({"y": torch.tensor([0, 1, k % 2])}) for k in range(4)]
    model, recorder = watched(graphs, split={"train": [0, 1], "test": [2, 3]})
    batch, answers = Batch.from_data_list(graphs[:1:-1]), torch.eye(2)[[0, 1, 0, 0, 1, 0]]
    recorder.add([3, 2] if by_numbers else batch, model(answers))
    recorder.step()
    assert saved(recorder).run.metrics[0].score == {"test": 5 / 6}


def test_the_pass_that_gave_the_output_is_kept_of_a_batch_and_of_everything(saved):
    data = karate()
    model, recorder = watched(data)
    own = model(data.x[:5, :2])
    model(data.x[5:10, :2])
    recorder.add(range(5), own)
    recorder.step()
    recorder.add(range(5), model.train()(own))
    recorder.step(model.eval()(data.x[:, 2:]))
    run = saved(recorder).run
    assert_array_equal(run.snapshots[0].layers[""][:5], own)
    assert_array_equal(run.snapshots[1].layers[""], data.x[:, 2:])
    assert run.problem.notes == ()


def test_one_shuffled_batch_of_a_whole_set_is_not_taken_to_be_in_order():
    graphs = [from_networkx(nx.path_graph(k)).update({"x": torch.ones(k, 1)}) for k in (2, 3, 4)]
    layer, batch = GATConv(1, 2), Batch.from_data_list(graphs[::-1])
    recorder = gcnviz.Recorder(layer, graphs, [""])
    layer(batch.x, batch.edge_index)
    with pytest.raises(UserError, match="in another order"):
        recorder.step()

    class Blind(torch.nn.Linear):
        def forward(self, batch):
            return super().forward(batch.x)

    layer = Blind(1, 2)
    recorder = gcnviz.Recorder(layer, graphs, [""])
    layer(batch)
    with pytest.raises(UserError, match="in another order"):
        recorder.step()


def test_thinning_keeps_the_few_epochs_that_have_an_output(saved):
    model, recorder = watched(karate())
    recorder.recording.run._budget = 12_000
    for epoch in range(1, 201):
        output = model(torch.ones(34, 2))
        recorder.step(output if epoch % 10 == 0 else None)
    _, *later = saved(recorder).run.snapshots
    assert len(later) > 5
    assert np.mean([each.output.size > 0 for each in later]) > 0.5
