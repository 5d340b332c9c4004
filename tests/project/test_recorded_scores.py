"""A recording shows the numbers of the script that made it."""

import copy
import pickle

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from torch_geometric.data import Batch
from torch_geometric.nn import global_add_pool
from torch_geometric.utils import from_networkx

import gcnviz
from gcnviz.errors import UserError
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.project.results import Result

COUNT = 30
ROWS = torch.arange(COUNT)
LABELS = ROWS % 2
PERFECT = 8 * torch.eye(2)[LABELS] - 4


def ring(**attributes):
    data = from_networkx(nx.cycle_graph(COUNT))
    masks = {f"{part}_mask": k == ROWS // 10 for k, part in enumerate(["train", "val", "test"])}
    return data.update({"y": LABELS} | masks | attributes)


@pytest.fixture
def recorded(saved):
    """Record a model that gives each of these outputs in turn."""

    def record(data, *outputs, **options):
        model = torch.nn.Identity().eval()
        recorder = gcnviz.Recorder(model, data, [""], **options)
        for output in outputs:
            recorder.step(output=model(output))
        return saved(recorder)

    return record


TWO_SPLITS = ring(
    train_mask=torch.stack([ROWS < 10, ROWS >= 20], 1),
    val_mask=ROWS // 10 == 1,
    test_mask=torch.stack([ROWS >= 20, ROWS < 10], 1),
)
RIGHT_FROM_20 = torch.where(ROWS[:, None] >= 20, PERFECT, -PERFECT)


@pytest.mark.parametrize(
    "split", [1, {"train": range(20, 30), "validation": ROWS // 10 == 1, "test": ROWS[:10]}]
)
def test_the_split_that_was_trained_on_is_scored_and_kept(recorded, split):
    project = recorded(TWO_SPLITS, RIGHT_FROM_20, split=split)
    assert project.run.metrics[0].score == {"train": 1, "validation": 0, "test": 0}
    (column,) = project.data.splits
    assert project.data.nodes[column].tolist()[::10] == ["test", "validation", "train"]


@pytest.mark.parametrize(
    ("split", "cause"),
    [
        (None, "hold 2 splits; say which"),
        (2, "no split 2"),
        ({"val": [0]}, "a part 'val'"),
        ([1, 2], "split must map"),
        ({"train": [ring()]}, "is a list; give one tensor"),
        ({"train": [30]}, "from 0 to 29"),
        ({"train": [1, 2], "test": [2]}, "Row 2 is in two parts"),
    ],
)
def test_a_split_that_is_missing_or_wrong_gets_a_sentence(recorded, split, cause):
    with pytest.raises(UserError, match=cause):
        recorded(TWO_SPLITS, PERFECT, split=split)


@pytest.mark.parametrize(
    ("y", "output"),
    [
        (LABELS.float(), PERFECT[:, 1]),
        (LABELS.float()[:, None], PERFECT[:, 1:].sigmoid()),
        (LABELS.float(), PERFECT),
        (torch.eye(2)[LABELS], PERFECT),
        (LABELS, PERFECT.softmax(1)),
        (LABELS, PERFECT.log_softmax(1)),
        (LABELS.float().masked_fill(ROWS == 25, -1), PERFECT[:, 1]),
        ((ROWS % 15).masked_fill(ROWS == 25, -100), torch.eye(15)[ROWS % 15] * 5),
        (ROWS % 15 * 2, torch.eye(30)[ROWS % 15 * 2] * 5),
        ((ROWS % 3).float(), torch.eye(3)[ROWS % 3] * 5),
    ],
)
def test_perfect_outputs_score_one_as_classes_and_are_kept_as_given(recorded, y, output):
    run = recorded(ring(y=y), output).run
    assert (run.problem.metric, run.test_score) == ("accuracy", 1)
    assert_array_equal(run.snapshots[0].as_given, output.reshape(COUNT, -1))


@pytest.mark.parametrize("y", [ROWS % 3, (ROWS % 3).float()])
def test_amounts_are_still_scored_by_regression(recorded, y):
    run = recorded(ring(y=y), y.float()).run
    assert (run.problem.metric, run.test_score) == ("r2", 1)


@pytest.mark.parametrize("no", [0, -1])
def test_several_labels_on_a_node_are_recorded_unscored(recorded, no):
    y = torch.stack([LABELS, ROWS % 3 == 0, ROWS < 9], 1).float()
    y = y.masked_fill(y == 0, no)
    run = recorded(ring(y=y), 8 * y - 4).run
    assert (run.metrics[0].score, run.snapshots[0].as_given.tolist()) == ({}, (8 * y - 4).tolist())
    assert "not scored" in run.problem.notes[0]


def test_logits_that_begin_between_0_and_1_are_not_taken_for_probabilities(recorded):
    early = 0.1 + 0.8 * LABELS
    run = recorded(ring(), early, -PERFECT[:, 1]).run
    assert [each.score["test"] for each in run.metrics] == [0.5, 0]
    assert_allclose(run.snapshots[0].output[:, 1] - run.snapshots[0].output[:, 0], early)
    assert recorded(ring(), early, early).run.test_score == 1


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.head = torch.nn.Linear(COUNT, 8), torch.nn.Linear(8, 2)
        self.dropout = torch.nn.Dropout(0.5)

    def forward(self, features):
        return self.head(self.first(self.dropout(features)).relu())


@pytest.mark.parametrize("is_called_whole", [True, False])
@pytest.mark.parametrize(
    "handed",
    [lambda z: z, lambda z: z.detach().numpy(), lambda z: z.detach().softmax(1), lambda z: 2 * z],
)
@pytest.mark.parametrize("recorded_pass", ["training", "evaluation"])
def test_the_layers_and_weights_are_those_of_the_pass_that_gave_the_output(
    saved, is_called_whole, handed, recorded_pass
):
    torch.manual_seed(0)
    model, features = Network(), torch.eye(COUNT)
    optimizer, call = (
        torch.optim.SGD(model.parameters(), 1),
        model if is_called_whole else model.forward,
    )
    recorder, results = gcnviz.Recorder(model, ring(), ["first", "head"]), {}
    for _ in range(3):
        model.train()
        results["training"] = call(features)
        torch.nn.functional.cross_entropy(results["training"], LABELS).backward()
        optimizer.step()
        model.eval()
        with torch.no_grad():
            results["evaluation"] = call(features)
        recorder.step(output=handed(results[recorded_pass]))
    run = saved(recorder).run
    layers, weights = run.snapshots[-1].layers, run.snapshots[-1].weights
    assert_array_equal(layers["head"], results[recorded_pass].detach())
    without_bias = layers["head"] - layers["first"].clip(0) @ weights["head/weight"].T
    assert np.ptp(without_bias, axis=0).max() < 1e-5
    assert any("training mode" in note for note in run.problem.notes) == (
        recorded_pass == "training"
    )


@pytest.mark.parametrize("wrapped", [lambda z: (z[:, :1], z), lambda z: {"logits": z}])
def test_the_output_is_found_among_several_that_a_model_returns(saved, wrapped):
    model = Network()
    plain, results = model.forward, []
    model.forward = lambda features: results.append(plain(features)) or wrapped(results[-1])
    recorder = gcnviz.Recorder(model, ring(), ["head"])
    model.train()(torch.eye(COUNT))
    model.eval()(torch.eye(COUNT))
    recorder.step(output=results[0].detach())
    assert_array_equal(saved(recorder).run.snapshots[0].layers["head"], results[0].detach())


def test_a_layer_may_run_many_times_in_a_method_that_no_hook_sees(saved):
    model = torch.nn.ModuleDict({"lin": torch.nn.Linear(COUNT, 2), "conv": torch.nn.Linear(2, 2)})
    recorder, passes = gcnviz.Recorder(model, ring(), ["lin", "conv"]), []
    for scale in (1, 2):
        hidden = first = model["lin"](scale * torch.eye(COUNT))
        for _ in range(5):
            hidden = model["conv"](hidden)
        passes.append((first.detach(), hidden.detach()))
    recorder.step(output=passes[0][1])
    layers = saved(recorder).run.snapshots[0].layers
    assert_array_equal([layers["lin"], layers["conv"]], np.array(passes[0]))


def test_a_copy_of_the_model_is_not_recorded(saved):
    model = Network().eval()
    recorder = gcnviz.Recorder(model, ring(), ["head"])
    own = model(torch.eye(COUNT))
    copy.deepcopy(model)(torch.ones(COUNT, COUNT))
    recorder.step()
    assert_array_equal(saved(recorder).run.snapshots[0].layers["head"], own.detach())


def batch_of(labels):
    members = [
        from_networkx(nx.path_graph(3)).update({"y": y, "x": torch.rand(3, 2)}) for y in labels
    ]
    return Batch.from_data_list(members)


def test_a_batch_is_scored_graph_by_graph(saved):
    batch, model = batch_of(torch.tensor([[0], [1], [1], [0]])), torch.nn.Linear(2, 2).eval()
    recorder = gcnviz.Recorder(model, batch, [""], split={"train": [0], "test": [1, 2, 3]})
    nodes = model(batch.x).detach()
    logits = global_add_pool(nodes, batch.batch)
    recorder.step(output=logits)
    project = saved(recorder)
    run = project.run
    assert run.test_score == pytest.approx((logits.argmax(1) == batch.y)[1:].float().mean().item())
    assert_allclose(run.snapshots[0].layers[""], logits / 3, atol=1e-6)
    assert "each graph's mean" in run.problem.notes[0]
    scene = RunScenes(project.data, run).training(run, run.snapshots[-1])
    assert scene.readout.startswith("Test accuracy")


def test_a_batch_with_labels_on_its_nodes_is_scored_node_by_node(recorded):
    batch = batch_of(torch.tensor([[0, 1, 0], [1, 1, 0]]))
    assert recorded(batch, torch.eye(2)[batch.y]).run.metrics[0].score == {"labelled": 1}


def test_a_regression_that_is_named_reads_zeros_and_ones_as_numbers(recorded):
    run = recorded(ring(), 0.5 * LABELS, task="node-regression").run
    assert (run.problem.metric, run.test_score) == ("r2", pytest.approx(0.5))


def test_an_explainer_s_passes_do_not_replace_the_layers_behind_an_output(saved):
    model = Network().eval()
    recorder, own = gcnviz.Recorder(model, ring(), ["head"]), model(torch.eye(COUNT))
    for _ in range(20):
        model(torch.rand(COUNT, COUNT))
    recorder.step(own, values={"mask": ROWS})
    assert_array_equal(saved(recorder).run.snapshots[0].layers["head"], own.detach())


def test_what_is_measured_now_and_then_is_charted_and_reported(saved):
    model = torch.nn.Identity().eval()
    recorder = gcnviz.Recorder(model, ring(), [""], split={"test": ROWS})
    for epoch in range(8):
        output, own = model(PERFECT), {"val_f1": epoch, "test_f1": torch.tensor(-epoch)}
        recorder.step(*((output, 1.0, own) if epoch % 3 == 0 else ()))
    project = saved(recorder)
    run = project.run
    assert (run.chosen_epoch, run.test_score) == (6, 1)
    _, scores, own = RunScenes(project.data, run).training(run, run.snapshots[-1]).charts
    assert scores.series[0].x.tolist() == [0, 3, 6]
    assert (own.title, [each.y.tolist() for each in own.series]) == (
        "Your f1",
        [[0, 3, 6], [0, -3, -6]],
    )


def test_each_epoch_may_score_other_pairs_and_another_number_of_them(saved):
    model, rng, given = torch.nn.Identity().eval(), np.random.default_rng(0), []
    recorder = gcnviz.Recorder(model, ring(), [""])
    for count in (20, 26, 14):
        model(PERFECT)
        scores, pairs = rng.normal(size=count), rng.integers(COUNT, size=(2, count))
        given.append((scores, pairs, np.arange(count) % 2))
        recorder.step(scores, pairs=pairs, labels=given[-1][2])
    project = saved(recorder)
    result, run = Result(project), project.run
    for epoch, (scores, pairs, labels) in enumerate(given):
        assert result.scores["labelled_auc"][epoch] == pytest.approx(roc_auc_score(labels, scores))
        table = result.predictions(epoch)
        assert_array_equal(table[["source", "target"]].astype(int).T, pairs)
        assert_allclose(table["score"], scores, atol=1e-6)
        scene = RunScenes(project.data, run).training(run, run.snapshots[epoch], picked=["1"])
        assert f"of {labels.sum()} found" in scene.panels[0].note


def test_pairs_with_a_column_for_each_class_are_split_by_their_own_rows(saved):
    model, split = torch.nn.Identity().eval(), {"train": range(40), "test": range(40, 60)}
    data, labels = ring(), torch.arange(60) % 3
    recorder = gcnviz.Recorder(model, data, [""], "edge-classification", split)
    model(PERFECT)
    answers = torch.where(torch.arange(60) < 55, labels, (labels + 1) % 3)
    recorder.step(5 * torch.eye(3)[answers], pairs=data.edge_index, labels=labels)
    assert saved(recorder).run.metrics[0].score == {"train": 1, "test": 0.75}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pairs": [[0], [1]]}, "give step.. output, pairs and labels"),
        ({"output": [1.0] * 3, "pairs": [[0, 1]] * 3, "labels": [0] * 3}, "give pairs.t"),
        ({"output": [1.0], "pairs": [[0], [30]], "labels": [0]}, "from 0 to 29"),
        ({"output": [1.0], "pairs": [[0], [1]], "labels": [2]}, "from 0 to 1"),
        ({"metrics": {"f1": [1, 2]}}, "'f1'. is not one number"),
        ({"values": {"mask": torch.ones(COUNT, 2)}}, "give its sum"),
        ({"values": ROWS}, "need names"),
        ({"output": (PERFECT, ROWS)}, "The output is a tuple"),
        ({"values": {"mask": [1, 2]}}, "give 30, one a node, or 60, one an edge"),
    ],
)
def test_a_wrong_step_gets_a_sentence_and_the_next_is_recorded(saved, arguments, cause):
    model = torch.nn.Identity().eval()
    recorder = gcnviz.Recorder(model, ring(), [""])
    model(PERFECT)
    with pytest.raises(UserError, match=cause):
        recorder.step(**arguments)
    recorder.step(PERFECT)
    assert [each.score["test"] for each in saved(recorder).run.metrics] == [1]


def test_with_only_a_training_mask_the_other_labels_are_scored_too(recorded):
    run = recorded(ring(), RIGHT_FROM_20, split={"train": range(25, 30)}).run
    assert run.metrics[0].score == {"train": 1, "labelled": 0.2}


def test_a_model_that_was_saved_whole_while_0_1_0_recorded_it_still_loads():
    hook = pickle.loads(b"cgcnviz.project.recorder\n_Latest\n)R.")
    assert hook(None, (), PERFECT) is None
