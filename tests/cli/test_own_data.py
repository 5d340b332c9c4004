"""What a user's own tables and arrays get with no setting touched."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from gcnviz.graphs.generators import nearest_arcs
from gcnviz.project.file import read_project
from gcnviz.sources.files.file import File
from tests.released.pinned import VERSION_1


@pytest.fixture
def tables(tmp_path):
    """Write edges and node columns, and return the arguments that name them."""

    def write(edges, **columns):
        pd.DataFrame(edges, columns=["source", "target"]).to_csv(tmp_path / "e.csv", index=False)
        pd.DataFrame(columns).to_csv(tmp_path / "n.csv", index_label="id")
        return tmp_path / "e.csv", "--nodes", tmp_path / "n.csv"

    return write


def chain(count):
    return [(k, k + step) for k in range(count) for step in (1, 2) if k + step < count]


def saved_run(gcnviz, folder, *words):
    status, _, notes = gcnviz("train", *words, "--save", folder / "p.gcnviz")
    assert status == 0
    return read_project(File.at(folder / "p.gcnviz")).run, notes


def sizes(run):
    parts, codes = run.problem.split.parts(), run.problem.classes.codes
    return {part: np.bincount(codes[rows]).tolist() for part, rows in parts.items()}


def test_labels_are_split_60_20_20_within_each_class_and_counted(gcnviz, tables, tmp_path):
    files = (*tables(chain(500), team=["a"] * 300 + ["b"] * 200), "--epochs", 1)
    run, notes = saved_run(gcnviz, tmp_path, *files)
    assert sizes(run) == {"train": [180, 120], "validation": [60, 40], "test": [60, 40]}
    assert "Of 500 labels, 300 train, 100 choose the epoch and 100 test." in notes
    run, _ = saved_run(gcnviz, tmp_path, *files, "--labels-per-class", 7)
    assert sizes(run)["train"] == [7, 7]


def test_the_catalogue_keeps_the_papers_few_labels(gcnviz, tmp_path):
    run, _ = saved_run(gcnviz, tmp_path, "communities", "--set", "size=200", "--epochs", 1)
    assert sizes(run)["train"] == [20] * 4


def test_wine_scores_the_same_from_an_array_as_from_a_table(answer, tables, tmp_path):
    x, y = load_wine(return_X_y=True)
    edges = nearest_arcs((x - x.mean(axis=0)) / x.std(axis=0), 5)
    np.savez(tmp_path / "wine.npz", edge_index=edges.T, x=x, y=y)
    files = tables(edges, label=y, **{f"m{k}": column for k, column in enumerate(x.T)})
    array, table = (
        answer("train", *each, "--seeds", 3)["mean"] for each in ([tmp_path / "wine.npz"], files)
    )
    assert min(array, table) >= 0.93
    assert array == pytest.approx(table, abs=0.03)


def test_a_rare_class_is_predicted_and_auc_leads_the_report(gcnviz, answer, tables):
    rng = np.random.default_rng(0)
    is_rare = rng.random(2000) < 0.03
    alike = [(k, rng.choice(np.flatnonzero(is_rare == rare))) for k, rare in enumerate(is_rare)]
    edges = [*alike, *rng.integers(2000, size=(3000, 2))]
    files = tables(
        edges, label=np.where(is_rare, "fraud", "ok"), f=2 * is_rare + rng.normal(size=2000)
    )
    result = answer("train", *files)
    assert (result["metric"], result["settings"]["metric"]) == ("auc", "auc")
    assert result["baselines"] == {"majority": 0.5}
    assert result["mean"] == result["scores"]["auc"] > 0.85
    assert result["scores"]["balanced_accuracy"] > 0.75
    assert gcnviz("train", *files, "--epochs", 1)[1].startswith("test auc ")


@pytest.mark.parametrize("choice", [("--target", "age"), ("--set", "label=age")])
def test_an_age_in_whole_years_is_a_number_to_predict(answer, tables, choice):
    ages = 20 + np.arange(600) * 61 // 600
    files = tables(chain(600), age=ages, f=ages + np.random.default_rng(0).normal(size=600))
    result = answer("train", *files, *choice)
    assert (result["settings"]["task"], result["metric"]) == ("node-regression", "r2")
    assert result["mean"] > 0.98


@pytest.mark.parametrize(
    ("title", "values", "task"),
    [
        ("age", range(61), "node-regression"),
        ("Alter", range(20, 81), "node-regression"),
        ("class_size", range(1, 40), "node-regression"),
        ("size class", range(10, 400, 10), "node-classification"),
        ("revenue", range(20_000_000, 20_001_400, 7), "node-regression"),
        ("rank", range(1, 201), "node-regression"),
        ("serial", range(1000, 3000, 10), "node-regression"),
        ("topic", [-100, *range(7), *range(8, 15)], "node-classification"),
        ("test", [0, 1], "node-classification"),
        ("stars", range(1, 6), "node-classification"),
        ("department", range(42), "node-classification"),
        ("Region code", range(100, 3100, 100), "node-classification"),
    ],
)
def test_whole_numbers_are_amounts_or_classes(answer, tables, title, values, task):
    files = tables(chain(200), **{title: np.resize(values, 200)})
    assert answer("train", *files, "--target", title, "--epochs", 1)["settings"]["task"] == task


def test_an_amount_called_target_is_predicted_by_regression_unasked(answer, tables):
    files = tables(chain(200), target=np.resize(range(20, 81), 200))
    assert answer("train", *files, "--epochs", 1)["metric"] == "r2"


@pytest.mark.parametrize("command", [["train"], ["compare", "--seeds", 1, "--workers", 1]])
def test_training_on_a_recording_says_whose_model_it_is(gcnviz, command):
    status, table, notes = gcnviz(*command, VERSION_1 / "recording.gcnviz", "--epochs", 1)
    assert status == 0
    assert "model" in table
    assert "gcn" in table
    assert "these scores are of gcnviz's own" in notes
