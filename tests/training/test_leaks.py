"""Nothing that gives the answer away reaches a model, and no node that it learned is scored."""

import numpy as np
import pandas as pd
import pytest

from gcnviz.figures.training.scores import headline
from gcnviz.graphs import edits
from gcnviz.graphs.features import given_features, readable_columns
from gcnviz.project.file import project_bytes
from gcnviz.settings import Settings
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.spectral.clusters import eigenvector_coordinates
from gcnviz.training.inputs import followed_graph, model_input
from gcnviz.training.scores import score_seed
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.projects import project_of
from gcnviz.ui.session.workspace import Workspace

COUNT = 400
RNG = np.random.default_rng(0)
CODES, NOISE = RNG.integers(2, size=COUNT), RNG.normal(size=COUNT)
EDGES = pd.DataFrame(
    np.unique(np.sort(RNG.integers(COUNT, size=(1200, 2))), axis=0), columns=["source", "target"]
)
NODES = pd.DataFrame(
    {"id": range(COUNT), "class": np.array(["no", "yes"])[CODES], "code": CODES, "f": NOISE}
)


def source_of(edges, nodes=None, **choices):
    def file(table):
        return File("table.csv", table.to_csv(index=False).encode())

    return Source(file(edges), None if nodes is None else file(nodes), choices)


def with_blank(column, row):
    return NODES.assign(**{column: NODES[column].mask(NODES.index == row)})


def with_cell(column, value):
    nodes = NODES.assign(**{column: NODES[column].mask(NODES.index == 3, value)})
    return source_of(EDGES, nodes).load()


def painted(label):
    return edits.paint(source_of(EDGES, NODES).load(), "7", label)


@pytest.mark.parametrize(
    "graph",
    [
        source_of(EDGES, NODES).load(),
        source_of(EDGES, with_blank("class", 3)).load(),
        source_of(EDGES, with_blank("code", 3)).load(),
        source_of(
            EDGES, with_blank("class", 3).assign(code=np.where(NODES.index == 3, -1, CODES))
        ).load(),
        with_cell("class", "unknown"),
        with_cell("class", ["yes", "no"][CODES[3]]),
        with_cell("code", -1),
        painted(["yes", "no"][CODES[7]]),
        painted("maybe"),
        painted(None),
        edits.add_node(painted("no"), "new", 0, 0),
    ],
    ids=[
        "clean",
        "blank class",
        "blank code",
        "code −1",
        "unknown class",
        "corrected class",
        "odd code",
        "repainted",
        "new class",
        "erased",
        "added",
    ],
)
def test_a_column_that_restates_the_classes_is_never_a_feature(graph):
    assert readable_columns(graph, Settings()) == ["f"]
    assert score_seed(graph, Settings(epochs=40, metric="accuracy")).test < 0.65


def test_a_column_that_only_goes_with_the_classes_stays_and_so_does_any_among_few_labels():
    mostly = source_of(EDGES, NODES.assign(code=np.where(NODES.index < 5, 1 - CODES, CODES))).load()
    assert given_features(mostly, Settings()).shape[1] == 2
    two = NODES.assign(**{"class": ["no", "yes", *[""] * (COUNT - 2)]}, code=NODES.index % 2)
    assert given_features(source_of(EDGES, two).load(), Settings()).shape[1] == 2


@pytest.mark.parametrize(("dummies", "kept"), [("abcd", 0), ("bcd", 0), ("a", 1)])
def test_dummies_are_left_out_if_together_they_restate_the_classes(dummies, kept):
    classes = np.resize([*"abcd"], COUNT)
    nodes = NODES.assign(
        **{"class": classes}, **{f"is_{each}": classes == each for each in dummies}
    )
    graph = source_of(EDGES, nodes.drop(columns="code") * 1).load()
    assert given_features(graph, Settings()).shape[1] == 1 + kept


def test_a_rare_flag_is_no_copy_of_a_rare_class():
    rare = {"class": np.where(NODES.index < 3, "yes", "no"), "code": 1 * (NODES.index == 2)}
    assert given_features(source_of(EDGES, NODES.assign(**rare)).load(), Settings()).shape[1] == 2


def test_the_target_of_a_regression_in_other_units_is_no_feature():
    ages = 20 + NODES.index % 61
    source = source_of(EDGES, NODES[["id", "f"]].assign(age=ages, born=2020 - ages), target="age")
    graph = source.load()
    assert given_features(graph, source.settings(graph)).shape[1] == 1


FLIPS = np.random.default_rng(1).choice([1, -10], len(EDGES))


def test_coin_flips_between_two_magnitudes_cannot_be_predicted():
    source = source_of(EDGES.assign(weight=FLIPS))
    graph = source.load()
    scores = [score_seed(graph, source.settings(graph).updated({"seed": k})).test for k in range(3)]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    ("columns", "target", "is_hidden"),
    [
        ({"weight": FLIPS}, "sign", True),
        ({"weight": FLIPS * np.linspace(1, 2, len(FLIPS)), "trusts": FLIPS > 0}, "trusts", True),
        (
            {"weight": 1 + EDGES.index % 9, "tie": np.where(EDGES.index % 9 > 5, "strong", "weak")},
            "tie",
            True,
        ),
        (
            {"weight": 1 + EDGES.index % 9, "kind": np.where(FLIPS > 0, "call", "text")},
            "kind",
            False,
        ),
    ],
)
def test_weights_are_hidden_just_where_the_classes_were_made_from_them(columns, target, is_hidden):
    source = source_of(EDGES.assign(**columns), target=target)
    graph = source.load()
    assert graph.is_weighted
    assert followed_graph(graph, source.settings(graph)).is_weighted is not is_hidden


def test_eigenvector_inputs_for_links_know_nothing_of_the_held_out_edges():
    source = Source("karate", choices={"task": "link-prediction", "inputs": "eigenvectors"})
    graph = source.load()
    settings = source.settings(graph)
    visible, run = followed_graph(graph, settings), trainer_for(graph, settings).run
    inputs = model_input(visible, settings).toarray()
    assert inputs == pytest.approx(eigenvector_coordinates(visible, 3), abs=1e-5)
    assert inputs != pytest.approx(eigenvector_coordinates(graph, 3), abs=0.01)
    assert run.snapshots[0].weights["stack.layers.0.convolution.theta"].shape[0] == 3


def trained(workspace, epochs):
    player = workspace.training()
    for _ in range(epochs):
        player.step()
    return player.runs[0]


def last_headline(run):
    return headline(run, run.snapshots[-1])


def teach(workspace, run, nodes):
    classes = run.problem.classes
    for node in nodes:
        name, label = workspace.graph.names[node], classes.names[classes.codes[node]]
        workspace.edit(edits.paint(workspace.graph, name, label))


def test_on_cora_taught_nodes_stay_out_of_the_test_after_undo_and_after_saving(data_dir):
    workspace = Workspace(Document.of(Source("cora"), data_dir))
    run = trained(workspace, 100)
    test, truth = run.problem.split.test, run.problem.classes.codes
    wrong = test[run.snapshots[-1].output[test].argmax(axis=1) != truth[test]][:30]
    assert "test nodes" not in last_headline(run)
    teach(workspace, run, wrong)
    assert "on 970 of 1,000 test nodes" in last_headline(trained(workspace, 100))
    for _ in wrong:
        workspace.undo()
    assert not workspace.graph.painted
    trained(workspace, 1)
    workspace.open(Source(File("saved.gcnviz", project_bytes(project_of(workspace)))))
    run, rest = trained(workspace, 1), np.setdiff1d(test, wrong)
    assert (run.epoch, run.problem.split.test.tolist()) == (202, rest.tolist())
    predicted = run.snapshot_near(run.chosen_epoch).output.argmax(axis=1)
    assert run.test_score == pytest.approx(np.mean(predicted[rest] == truth[rest]))
    assert "on 970 of 1,000 test nodes" in last_headline(run)


def test_a_node_that_was_painted_but_never_trained_on_is_scored_again():
    workspace = Workspace(Document.of(Source("karate"), None))
    run = trained(workspace, 3)
    teach(workspace, run, run.problem.split.test[:1])
    assert "on 29 of 30 test nodes" in last_headline(trained(workspace, 0))
    assert run.tested == 30
    workspace.undo()
    run = trained(workspace, 1)
    assert (run.epoch, len(run.problem.split.test), run.problem.notes) == (4, 30, ())


def test_a_fresh_run_says_so_when_painted_nodes_have_left_its_test():
    workspace = Workspace(Document.of(Source("karate"), None))
    run = trained(workspace, 0)
    teach(workspace, run, run.problem.split.test[:2])
    assert "on 28 of 30 test nodes" in last_headline(trained(workspace, 1))


def test_a_run_says_why_it_has_no_score_once_a_rare_class_has_left_its_test():
    nodes = NODES.assign(**{"class": np.where(NODES.index < 10, "yes", "no")})
    workspace = Workspace(Document.of(source_of(EDGES, nodes), None))
    run = trained(workspace, 1)
    test, classes = run.problem.split.test, run.problem.classes
    teach(workspace, run, test[classes.codes[test] == classes.names.index("yes")])
    run = trained(workspace, 1)
    assert run.test_score is None
    assert "all of one class, so they have no AUC" in " ".join(run.problem.notes)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "source", [Source("communities"), source_of(EDGES, NODES)], ids=["few", "most"]
)
def test_no_painting_and_undoing_brings_a_trained_node_into_a_score(source, seed):
    """Repainting or erasing one node also moves others from one part to another."""
    workspace, rng, learned = (
        Workspace(Document.of(source, None)),
        np.random.default_rng(seed),
        set(),
    )
    for epoch in range(1, 26):
        run = trained(workspace, 1)
        split = run.problem.split
        learned |= {*split.train}
        assert run.epoch == epoch
        assert not learned & {*split.validation, *split.test}
        label = rng.choice([*run.problem.classes.names, None])
        if rng.random() < 0.4:
            workspace.undo()
        else:
            workspace.edit(edits.paint(workspace.graph, rng.choice(workspace.graph.names), label))
