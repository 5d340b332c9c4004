"""Every model on every task, what the nodes start from, and whose recipe comes first."""

from types import SimpleNamespace

import numpy as np
import pytest

from gcnviz.analysis.outcomes.comparison import behind_the_mlp
from gcnviz.errors import UserError
from gcnviz.settings import Inputs, Settings, Task, models_for
from gcnviz.sources.source import Source
from gcnviz.training.tasks.graph_batches import GraphBatches
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.training.comparisons import Comparison, Plan
from gcnviz.ui.session.workspace import Workspace

SMALL_SET = {"graphs": 30, "side": 2, "spread": 0.5}


def opened(name, **choices):
    source = Source(name, choices=choices)
    data = source.load()
    return data, source.settings(data)


def run_of(task, **choices):
    name, size = ("regions", SMALL_SET) if task.is_on_graphs else ("les-miserables", {})
    return trainer_for(*opened(name, task=task, **size, **choices)).finish()


@pytest.mark.parametrize(
    ("task", "model"), [(task, model) for task in Task for model in models_for(task)]
)
def test_a_model_lowers_the_loss_of_every_task_that_it_does(task, model):
    losses = [each.loss["train"] for each in run_of(task, model=model, epochs=30).metrics]
    if model == "label-propagation":  # It starts from the training labels themselves.
        losses = [each.loss["test"] for each in run_of(task, model=model).metrics]
    assert min(losses[1:]) < losses[0]


@pytest.mark.parametrize("model", ["gat", "sage", "gin", "sgc", "appnp"])
def test_a_relative_can_embed_and_assign_for_diffpool(model):
    run = run_of(Task.GRAPH_CLASSIFICATION, model=model, pooling="diffpool", levels=2, epochs=2)
    assert np.isfinite(run.metrics[-1].levels).all()


def test_label_propagation_says_where_it_does_not_apply():
    with pytest.raises(UserError, match="does not do link-prediction; choose another model"):
        opened("karate", model="label-propagation", task="link-prediction")


@pytest.mark.parametrize("task", Task)
def test_each_kind_of_input_gives_another_run_on_every_task(task):
    runs = [run_of(task, inputs=kind, epochs=1) for kind in Inputs if kind != "given"]
    assert len({run.metrics[-1].loss["train"] for run in runs}) == len(runs)


def test_in_a_set_the_identity_names_a_place_and_a_pooling_gets_no_features_unasked():
    graphs, settings = opened("regions", **SMALL_SET, inputs="identity")
    batch = GraphBatches(graphs, settings).of(np.arange(3))
    assert (batch.features.numpy() == np.tile(np.eye(16), (3, 1))).all()
    settings = settings.updated({"inputs": "constant", "pooling": "diffpool"})
    assert (GraphBatches(graphs, settings).of(np.arange(3)).pool_features[:, 0] == 1).all()


@pytest.mark.parametrize("model", ["gcn", "sage", "gat", "gin"])
def test_only_the_identity_tells_a_hexagon_from_two_triangles(model):
    def score(inputs):
        return (
            trainer_for(*opened("hexagon", model=model, inputs=inputs, epochs=60))
            .finish()
            .test_score
        )

    assert (score("identity"), score("constant"), score("degree")) == (1, 0.5, 0.5)


def test_the_user_comes_before_the_graph_and_that_before_the_model_and_the_task():
    _, karate = opened("karate", model="gat", layers=2)
    assert (karate.layers, karate.hidden, karate.learning_rate) == (2, 4, 0.005)
    _, links = opened("karate", model="gat", task="link-prediction")
    assert (links.hidden, links.dropout, links.embedding) == (8, 0.6, 16)
    assert opened("karate", model="gat", learning_rate=0.01)[1].learning_rate == 0.01


def test_the_picker_keeps_the_users_choices_and_a_link_has_only_those():
    workspace = Workspace(Document.of(Source("digits"), None))
    chosen = {"epochs": 77, "layers": 5, "hidden": 64, "inputs": "degree"}
    workspace.configure(chosen)
    for model in ("gat", "sgc", "label-propagation", "appnp", "gcn"):
        workspace.choose_model(model)
        assert workspace.settings == opened("digits", model=model, **chosen)[1]
        assert {*links.link_to(workspace, ShownControls())} <= {"graph", "model", *chosen}


def test_the_mlp_beside_a_model_has_its_own_recipe_and_runs_are_named_by_their_models():
    workspace = Workspace(Document.of(Source("digits"), None))
    workspace.configure({"model": "gat"})
    workspace.show_contrast(True)
    assert workspace.training().runs[1].settings == opened("digits", model="mlp", epochs=500)[1]
    assert sorted(workspace.runs.names().values()) == ["gat", "mlp, 500 epochs"]


def test_a_comparison_gives_each_model_its_recipe_and_labels_it_by_its_name():
    document = Document.of(Source("digits"), None)
    comparison = Comparison(Plan(document, ((document.defaults, (("model", "gcn,gat,sgc"),)),)), {})
    assert [each.settings.learning_rate for each in comparison.sweep.variants] == [0.01, 0.005, 0.2]
    assert comparison.labels == [{"model": name} for name in ("gcn", "gat", "sgc")]


@pytest.mark.parametrize("homophily", [0, 0.3, 1])
def test_the_generator_has_the_homophily_that_was_asked_for(homophily):
    graph, _ = opened("homophily", homophily=homophily, size=400)
    ends = graph.nodes["class"].cat.codes.to_numpy()[graph.pairs]
    assert (ends[:, 0] == ends[:, 1]).mean() == pytest.approx(homophily, abs=0.02)


def test_the_homophily_verdict_names_where_each_model_is_behind():
    scores = {"mlp": (0.7, 0.7), "gcn": (0.4, 0.9), "sage": (0.69, 0.9)}
    summaries = [
        SimpleNamespace(settings=Settings(model=model), parameters={"homophily": at}, mean=mean)
        for model, means in scores.items()
        for at, mean in zip("01", means, strict=True)
    ]
    assert behind_the_mlp(summaries) == (
        "gcn is behind the MLP at 0, by up to 30 points. Never over 2 points behind it: sage."
    )
