"""A saved model on a new graph."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gcnviz
from gcnviz.errors import UserError
from gcnviz.graphs.encodings.categories import Categories
from gcnviz.graphs.graph import GraphSet
from gcnviz.project.file import read_project
from gcnviz.project.predicting import TrainedModel
from gcnviz.sources.files.file import File
from tests.released.pinned import VERSION_1
from tests.tables import CALLS, CUSTOMERS

RNG = np.random.default_rng(0)
TABLE = CUSTOMERS.assign(
    region=RNG.choice(["NA", "EU", "AS"], len(CUSTOMERS)),
    rate=RNG.choice(["1.50", "2.0", "flat"], len(CUSTOMERS)),
)
WEIGHTED = CALLS.assign(minutes=RNG.integers(1, 60, len(CALLS)))


@pytest.fixture
def files(tmp_path_factory):
    def write(edges=CALLS, nodes=TABLE, **options):
        folder = tmp_path_factory.mktemp("tables")
        edges.to_csv(folder / "e.csv", index=False, **options)
        nodes.to_csv(folder / "n.csv", index=False, **options)
        return folder / "e.csv", folder / "n.csv"

    return write


@pytest.fixture
def result(files):
    return gcnviz.train(*files(), target="churned", model="sage", epochs=20)


def shuffled(table):
    return table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=1)


def assert_repeats(result, predicted):
    own = result.predictions().set_index("id").loc[predicted["node"]]
    numbers = predicted.select_dtypes("number")
    titles = [title for title in own if title.startswith(("p(", "predicted "))]
    assert numbers.to_numpy() == pytest.approx(own[titles].to_numpy(), rel=1e-3, abs=1e-4)
    if "predicted" in own:
        assert list(predicted["predicted"]) == list(own["predicted"])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        *({"model": name} for name in ("gat", "gin", "sgc", "appnp", "chebyshev", "mlp")),
        {"inputs": "degree"},
        {"target": "spend"},
        {"weight": "minutes", "model": "gcn"},
    ],
    ids=str,
)
def test_the_training_graph_shuffled_gets_the_runs_own_predictions(files, tmp_path, settings):
    trained = gcnviz.train(*files(WEIGHTED), **{"target": "churned", "epochs": 60, **settings})
    trained.save(tmp_path / "p.gcnviz")
    new = files(shuffled(WEIGHTED), shuffled(TABLE))
    predicted = gcnviz.load_run(tmp_path / "p.gcnviz").predict(*new)
    assert list(predicted)[:2] == ["node", "predicted"]
    assert len(predicted) == len(TABLE)
    assert_repeats(trained, predicted)


def test_the_epoch_is_validations_and_not_the_last(files):
    result = gcnviz.train(*files(), target="churned", model="sage")
    assert not result.predictions(-1).equals(result.predictions())
    assert_repeats(result, result.predict(*files()))


@pytest.mark.parametrize(
    ("column", "value"), [("region", "NA"), ("rate", "1.50"), ("autopay", "Y")]
)
def test_a_few_rows_are_scaled_and_read_as_in_training(files, column, value):
    result = gcnviz.train(*files(), target="churned", model="mlp", epochs=20)
    few = TABLE[TABLE[column] == value].dropna().head(3).drop(columns="churned")
    edges = pd.DataFrame({"from": few["id"].to_numpy()[:2], "to": few["id"].to_numpy()[1:]})
    assert_repeats(result, result.predict(*files(edges, few)))


def test_a_table_that_another_program_has_saved_gives_the_same(result, files):
    resaved = TABLE.assign(
        city=TABLE["city"].str.upper(),
        joined=TABLE["joined"].dt.strftime("%d.%m.%Y"),
        autopay=TABLE["autopay"] == "Y",
    ).rename(columns=str.title)
    assert_repeats(result, result.predict(*files(nodes=resaved, sep=";", decimal=",")))


def test_a_new_category_and_an_extra_column_get_a_note(result, files):
    changed = TABLE.assign(city=TABLE["city"].mask(TABLE.index < 2, "Atlantis"), fax=1)
    with pytest.warns(UserWarning, match="Atlantis|fax") as warned:
        notes = result.predict(*files(nodes=changed)).attrs["notes"]
    assert [str(each.message) for each in warned] == notes[-2:]
    assert "'city' has values that are new to the model, on 2 nodes: 'Atlantis'" in notes[-2]
    assert "without 'fax'" in notes[-1]


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        (TABLE.drop(columns="spend"), "lacks the node column 'spend'"),
        (TABLE.assign(spend="lots"), "'lots' in 'spend', which is to be read as numbers"),
        (TABLE.assign(joined="spring"), "'spring' in 'joined', which is to be read as dates"),
        (TABLE.assign(joined=2010), "'2010' in 'joined', which is to be read as dates"),
        (TABLE.assign(joined="03/04/2025"), "'03/04/2025' in 'joined', whose day or month"),
        (TABLE.assign(note=1.5), "'1.5' in 'note', which is to be read as text"),
    ],
)
def test_a_missing_or_unreadable_column_is_named(result, files, nodes, cause):
    with pytest.raises(UserError, match=cause):
        result.predict(*files(nodes=nodes))


def test_a_column_of_0_and_1_may_come_as_yes_and_no(files):
    ones = TABLE.assign(autopay=1 * (TABLE["autopay"] == "Y"))
    result = gcnviz.train(*files(nodes=ones), target="churned", model="mlp", epochs=5)
    assert_repeats(result, result.predict(*files()))


def test_nodes_without_a_row_are_counted_in_a_warning(result, files):
    with pytest.warns(UserWarning, match="For 100 nodes, all the columns"):
        result.predict(*files(nodes=TABLE[100:]))


def test_weights_that_do_not_fit_the_stored_encodings_get_a_sentence(result, tmp_path):
    result.save(tmp_path / "p.gcnviz")
    project = read_project(File.at(tmp_path / "p.gcnviz"))
    encodings = {**project.data.encodings, "city": Categories(("city 1",))}
    with pytest.raises(UserError, match="saved weights do not fit"):
        TrainedModel(replace(project.data, encodings=encodings), project.run).predict(project.data)


def test_weights_are_read_only_if_they_were_in_training_and_then_are_needed(result, files):
    named = WEIGHTED.rename(columns={"minutes": "weight"})
    with pytest.warns(UserWarning, match="trained without weights"):
        assert_repeats(result, result.predict(*files(named)))
    for edges, roles, title in (
        (named, {}, "weight"),
        (WEIGHTED, {"weight": "minutes"}, "minutes"),
    ):
        weighted = gcnviz.train(*files(edges), target="churned", model="gcn", epochs=1, **roles)
        with pytest.raises(UserError, match=f"column '{title}'"):
            weighted.predict(*files())
        with pytest.warns(UserWarning, match="all weigh 1"):
            weighted.predict(*files(), weight="none")


@pytest.mark.parametrize(
    ("source", "settings", "cause"),
    [
        ("karate", {}, "only by their identity.*inputs=degree"),
        (None, {"inputs": "identity"}, "only by their identity.*inputs=given"),
        (None, {"inputs": "random"}, "random numbers.*inputs=given"),
        (None, {"inputs": "eigenvectors"}, "eigenvectors of its own graph"),
        (None, {"model": "label-propagation"}, "learns no weights"),
        ("karate", {"task": "link-prediction"}, "this one does link-prediction"),
    ],
)
def test_a_model_that_holds_for_its_own_graph_alone_says_so(files, source, settings, cause):
    data = [source] if source else files()
    result = gcnviz.train(*data, epochs=1, **settings, **({} if source else {"target": "churned"}))
    with pytest.raises(UserError, match=cause):
        result.predict(*data)


def test_measurements_in_a_matrix_keep_the_scale_of_training(tmp_path):
    x, y = RNG.normal(50, 9, (120, 3)), np.arange(120) % 2
    for name, count, width in (("all", 120, 3), ("some", 5, 3), ("narrow", 5, 2)):
        edges = [(k, k + 1) for k in range(count - 1)]
        np.savez(tmp_path / name, edges=edges, x=x[:count, :width], y=y[:count])
    result = gcnviz.train(tmp_path / "all.npz", model="mlp", epochs=5)
    assert_repeats(result, result.predict(tmp_path / "some.npz"))
    with pytest.raises(UserError, match="matrix of 3 features, and the new graph has 2"):
        result.predict(tmp_path / "narrow.npz")


@pytest.mark.parametrize("name", ["graph-classification", "pooling-diffpool", "graph-regression"])
def test_a_released_model_of_graphs_scores_a_set_or_one_of_its_graphs(name):
    result, graphs = (
        gcnviz.load_run(VERSION_1 / f"{name}.gcnviz"),
        gcnviz.load(VERSION_1 / f"{name}.gcnviz"),
    )
    assert isinstance(graphs, GraphSet)
    own = result.predictions().iloc[:, -1].to_numpy()
    assert result.predict(graphs).iloc[:, -1].to_numpy() == pytest.approx(own, abs=1e-4)
    assert result.predict(graphs.member(3)).iloc[0, -1] == pytest.approx(own[3], abs=1e-4)


def test_a_released_model_of_a_table_repeats_its_predictions():
    path = VERSION_1 / "table-unbalanced.gcnviz"
    assert_repeats(gcnviz.load_run(path), gcnviz.load_run(path).predict(path))


def test_a_recording_has_no_model_to_apply():
    with pytest.raises(UserError, match="does not hold its model"):
        gcnviz.load_run(VERSION_1 / "recording.gcnviz").predict("karate")
