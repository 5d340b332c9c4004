import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from gcnviz.errors import UserError
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.edits import delete_node, paint
from gcnviz.settings import Settings
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.recipes import FEATURELESS
from gcnviz.spectral import signals
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.propagation import renormalized
from gcnviz.training import devices
from gcnviz.training.adam import Adam
from gcnviz.training.scores import score_seed
from gcnviz.training.splits import split_nodes
from gcnviz.training.tasks.classification import Scorer
from gcnviz.training.tasks.filter_fit import FilterFit
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer
from tests.examples import KARATE, graph_of, path

OFFLINE = [name for name, entry in CATALOGUE.items() if not entry.is_download]
COMMUNITIES = CATALOGUE["communities"].load({"size": 60})
SHORT = Settings(epochs=30)


@pytest.mark.parametrize("name", OFFLINE)
def test_every_entry_beats_the_majority_with_its_own_settings(name):
    entry = CATALOGUE[name]
    score = score_seed(entry.load({}), entry.settings)
    assert score.test > score.baselines["majority"] + 0.15


def test_two_painted_labels_spread_along_a_path():
    graph = paint(paint(path(8), "0", "left"), "7", "right")
    run = trainer_for(graph, FEATURELESS).finish()
    assert run.snapshots[-1].output.argmax(axis=1).tolist() == [0] * 4 + [1] * 4
    assert run.test_score is None


def test_a_seed_gives_the_same_run_alone_and_beside_another():
    alone = trainer_for(KARATE, SHORT).finish()
    beside, other = trainer_for(KARATE, SHORT), trainer_for(KARATE, SHORT.updated({"seed": 1}))
    global_state = torch.get_rng_state()
    while not beside.is_finished:
        beside.step()
        other.step()
    assert beside.run.metrics == alone.metrics != other.run.metrics
    assert torch.equal(torch.get_rng_state(), global_state)


def test_test_labels_decide_neither_the_weights_nor_the_chosen_epoch():
    parts = np.tile(["train", "validation", "test", "test"], 60)
    graph = replace(COMMUNITIES, nodes=COMMUNITIES.nodes.assign(split=parts), splits=("split",))
    scrambled = graph.nodes.assign(
        community=graph.nodes["community"].mask(parts == "test", "community 1")
    )
    one, other = (trainer_for(g, SHORT).finish() for g in (graph, replace(graph, nodes=scrambled)))
    assert one.chosen_epoch == other.chosen_epoch
    assert_array_equal(one.snapshots[-1].output, other.snapshots[-1].output)
    assert one.test_score > other.test_score


def test_the_reported_score_is_from_the_best_validation_epoch_or_without_one_the_last():
    run = trainer_for(COMMUNITIES, SHORT).finish()
    validation = [metrics.score["validation"] for metrics in run.metrics]
    assert validation[run.chosen_epoch] == max(validation)
    assert run.test_score == run.metrics[run.chosen_epoch].score["test"]
    assert trainer_for(KARATE, SHORT).finish().chosen_epoch == 30


def test_patience_stops_a_run_that_has_stalled():
    run = trainer_for(COMMUNITIES, Settings(patience=7, learning_rate=0)).finish()
    assert (run.chosen_epoch, run.epoch) == (0, 7)


def test_a_split_is_disjoint_with_the_asked_labels_and_every_painted_node():
    classes = classes_of(COMMUNITIES.nodes, "community")
    split = split_nodes(COMMUNITIES, classes, Settings(labels_per_class=3))
    assert np.bincount(classes.codes[split.train]).tolist() == [3] * 4
    assert sorted(np.r_[split.train, split.validation, split.test]) == list(range(240))

    held_out = int(split.test[0])
    graph = paint(COMMUNITIES, str(held_out), "community 1")
    painted = trainer_for(graph, Settings(labels_per_class=3)).run.problem.split
    assert set(painted.train) == {*split.train, held_out}
    assert held_out not in painted.test


def test_a_note_says_when_a_class_cannot_spare_the_labels_asked_for():
    def notes(asked):
        settings = Settings(target="club", labels_per_class=asked)
        return trainer_for(KARATE, settings).run.problem.notes

    assert notes(16) == ()
    assert notes(17) == ("2 of 2 classes cannot spare 17 training labels; 'Mr. Hi' gives only 16.",)


def test_history_is_thinned_to_its_budget_keeping_the_first_the_best_and_the_last():
    trainer = trainer_for(COMMUNITIES, Settings(epochs=300), budget=500_000)
    while not trainer.is_finished:
        trainer.step()
        assert sum(snapshot.size for snapshot in trainer.run.snapshots) <= 500_000
    run = trainer.run
    assert {0, run.chosen_epoch, 300} < {snapshot.epoch for snapshot in run.snapshots}
    assert len(run.metrics) == 301
    assert (run.snapshot_near(1).epoch, run.snapshot_near(999).epoch) == (0, 300)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (graph_of([], nodes=2, label=["a", "b"]), "has no edges"),
        (path(3), "no class labels"),
        (graph_of([(0, 1)], label=["a", "a"]), "of one class"),
    ],
)
def test_a_graph_that_cannot_be_trained_says_why(graph, message):
    with pytest.raises(UserError, match=message):
        trainer_for(graph, SHORT)


def test_a_class_with_one_node_trains_and_is_pointed_out():
    graph = graph_of(path(5).pairs.tolist(), label=["a", "a", "b", "b", "rare"])
    (note,) = score_seed(graph, SHORT).notes
    assert note.startswith("Class 'rare' has one node")


def test_a_diverging_loss_stops_with_a_sentence_and_a_finite_history():
    trainer = trainer_for(KARATE, Settings(learning_rate=1e30))
    with pytest.raises(UserError, match=r"NaN or infinite at epoch \d+; lower the learning rate"):
        trainer.finish()
    assert np.isfinite(trainer.run.snapshots[-1].output).all()


def test_fitting_a_filter_reaches_the_least_squares_solution():
    matrix, clean = laplacian(COMMUNITIES), signals.smooth_field(COMMUNITIES)
    noisy = signals.noisy_copies(clean, 0.7)
    settings = Settings(learning_rate=0.015, weight_decay=0, epochs=1500)
    run = Trainer(lambda _: FilterFit(matrix, 2.0, 3, noisy, clean), settings).finish()

    terms = [ChebyshevFilter(unit, 2.0).apply(matrix, noisy[:, 1:]).ravel() for unit in np.eye(4)]
    _, (residual,), *_ = np.linalg.lstsq(np.transpose(terms), np.repeat(clean, 8))
    assert run.metrics[-1].loss["train"] == pytest.approx(residual / len(terms[0]), rel=0.02)
    assert run.test_score < 0.3 * run.metrics[0].score["test"]


def test_an_edit_or_a_label_in_another_column_leaves_the_training_nodes_alone():
    def training_names(graph):
        classes, settings = (
            classes_of(graph.nodes, "club"),
            Settings(target="club", labels_per_class=2),
        )
        return {graph.names[node] for node in split_nodes(graph, classes, settings).train}

    names = training_names(KARATE)
    other = next(name for name in KARATE.names if name not in names)
    assert training_names(delete_node(KARATE, other)) == names
    assert training_names(paint(KARATE, other, "community 2")) == names


@pytest.mark.parametrize("dropout", [0, 0.5])
def test_a_trainer_that_takes_over_goes_on_as_the_first_would_have(dropout):
    settings = SHORT.updated({"dropout": dropout})
    first, second = trainer_for(KARATE, settings), trainer_for(KARATE, settings)
    for _ in range(10):
        first.step()
    second.resume(first.run, first.checkpoint())
    assert second.finish().metrics == trainer_for(KARATE, settings).finish().metrics


def test_without_dropout_an_epoch_is_one_pass_and_trains_as_a_plain_torch_loop_does():
    trainer = trainer_for(KARATE, Settings(dropout=0, weight_decay=0, epochs=20))
    run, passes = trainer.run, []
    trainer.objective.model.register_forward_hook(lambda *_: passes.append(1))
    trainer.finish()
    assert len(passes) == 20

    a_hat = torch.tensor(renormalized(KARATE.adjacency).toarray(), dtype=torch.float32)
    first, second = (torch.tensor(w, requires_grad=True) for w in run.snapshots[0].weights.values())
    oracle, train = torch.optim.Adam([first, second], lr=0.01), run.problem.split.train
    for snapshot in run.snapshots:
        scores = a_hat @ (a_hat @ first).relu() @ second
        assert_allclose(snapshot.output, scores.detach(), atol=1e-5)
        oracle.zero_grad()
        labels = torch.tensor(run.problem.classes.codes[train])
        torch.nn.functional.cross_entropy(scores[train], labels).backward()
        oracle.step()


def test_a_curve_follows_its_run_and_not_a_copy_that_went_another_way():
    def loss(metrics):
        return metrics.loss["train"]

    first, second = (trainer_for(KARATE, SHORT.updated({"learning_rate": r})) for r in (0.01, 0.1))
    first.step()
    assert len(first.run.curve(loss)) == 2
    second.resume(first.run.copy(), first.checkpoint())
    for run in (first.finish(), second.finish()):
        assert run.curve(loss).tolist() == [loss(metrics) for metrics in run.metrics]


def test_a_run_that_has_been_drawn_can_be_pickled():
    run = trainer_for(KARATE, SHORT).finish()
    RunScenes(KARATE, run).training(run, run.snapshots[-1])
    assert pickle.loads(pickle.dumps(run)).metrics == run.metrics


def test_threads_take_turns_on_a_device_that_allows_only_one(monkeypatch):
    lock, held = threading.RLock(), []
    monkeypatch.setitem(devices.LOCKS, "cpu", lock)

    def note_whether_another_thread_is_kept_out(*_):
        with ThreadPoolExecutor(1) as other:
            held.append(not other.submit(lock.acquire, blocking=False).result())

    with torch.nn.modules.module.register_module_forward_hook(
        note_whether_another_thread_is_kept_out
    ):
        trainer_for(KARATE, SHORT).step()
    assert set(held) == {True}


def test_a_network_too_large_for_memory_is_refused():
    with pytest.raises(UserError, match="past the limit"):
        trainer_for(KARATE, Settings(model="chebyshev", order=32, layers=16, hidden=1024))


def test_adam_takes_torchs_own_steps_and_decays_only_the_first_layer():
    torch.manual_seed(0)
    ours = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.Linear(4, 2))
    theirs, x = deepcopy(ours), torch.randn(9, 3)
    adam = Adam(ours, ours[0], Settings(weight_decay=0.5, learning_rate=0.05))
    groups = [
        {"params": theirs[0].parameters(), "weight_decay": 0.5},
        {"params": theirs[1].parameters()},
    ]
    oracle = torch.optim.Adam(groups, lr=0.05)
    for _ in range(10):
        adam.descend(ours(x).square().mean())
        oracle.zero_grad()
        theirs(x).square().mean().backward()
        oracle.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


@pytest.mark.parametrize("weights", [None, torch.tensor([1, 5, 2, 0.1])])
def test_the_measured_loss_is_torchs_cross_entropy_even_for_huge_scores(weights):
    problem = trainer_for(KARATE, SHORT).run.problem
    scores = np.random.default_rng(0).normal(size=(34, 4)).astype(np.float32)
    scores[::3] *= 1000
    rows = problem.split.test
    expected = torch.nn.functional.cross_entropy(
        torch.tensor(scores[rows]),
        torch.tensor(problem.classes.codes[rows]),
        weights,
    )
    assert Scorer(problem, weights)(scores).loss["test"] == pytest.approx(expected.item(), 1e-5)
