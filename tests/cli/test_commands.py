import socket
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

from gcnviz.sources.catalogue.entries import CATALOGUE


def test_info_on_a_file_with_a_node_table(answer, tmp_path):
    (tmp_path / "e.csv").write_text("from,to,weight\na,b,2\nb,c,1\nc,c,1\n")
    (tmp_path / "n.csv").write_text("id,class,age\na,x,1\nb,y,2\nc,x,3\nd,y,4\n")
    info = answer("info", tmp_path / "e.csv", "--nodes", tmp_path / "n.csv")
    assert "Dropped the self-loop of 1 node." in info.pop("notes")
    assert info == {
        "graphs": 1,
        "nodes": 4,
        "edges": 2,
        "self_loops": 1,
        "components": 2,
        "weighted": True,
        "features": 1,
        "classes": 2,
    }


def test_set_reaches_generators_and_settings(answer):
    assert answer("info", "regions", "--set", "graphs=12", "--set", "side=2")["nodes"] == 192
    assert answer("info", "karate", "--set", "target=club")["classes"] == 2


def test_spectrum_gives_all_that_there_are_when_asked_for_more(answer):
    found = answer("spectrum", "ring", "--set", "nodes=4", "-k", 9, "--laplacian", "combinatorial")
    assert_allclose([*found["eigenvalues"], found["lambda_max"]], [0, 2, 2, 4, 4], atol=1e-12)


@pytest.mark.parametrize("name", ["cora", "citeseer", "minnesota"])
def test_spectrum_agrees_with_a_dense_solver_repeats_included(answer, data_dir, name):
    twin = nx.Graph(CATALOGUE[name].load({}, data_dir).adjacency)
    dense = np.linalg.eigvalsh(nx.normalized_laplacian_matrix(twin).toarray())
    count = nx.number_connected_components(twin) + 32
    found = answer("spectrum", name, "-k", count, "--data-dir", data_dir)
    assert_allclose(
        [*found["eigenvalues"], found["lambda_max"]], [*dense[:count], dense[-1]], atol=1e-8, rtol=0
    )


def test_train_reports_each_seed_and_the_settings_it_used(answer):
    words = (
        "train",
        "karate",
        "--model",
        "chebyshev",
        "--epochs",
        20,
        "--set",
        "learning-rate=0.02",
    )
    result = answer(*words, "--seeds", 3)
    assert set(result) == {
        "settings",
        "metric",
        "mean",
        "std",
        "runs",
        "scores",
        "baselines",
        "ms_per_epoch",
    }
    assert [result["settings"][key] for key in ("model", "epochs", "learning_rate")] == [
        "chebyshev",
        20,
        0.02,
    ]
    assert_allclose(
        [result["mean"], result["std"]], [np.mean(result["runs"]), np.std(result["runs"])]
    )
    assert answer(*words, "--set", "seed=2")["runs"] == result["runs"][2:]


@pytest.mark.parametrize(
    ("words", "least"),
    [
        ("cora --seeds 10", 0.81),
        ("citeseer --seeds 10", 0.70),
        ("cora --model label-propagation", 0.68),
        ("citeseer --model sgc", 0.705),
        ("cora --task link-prediction --seeds 10", 0.90),
        # Three seeds are enough for these, whose ten are in docs/benchmarks.md.
        ("citeseer --task link-prediction --seeds 3", 0.87),
        ("chameleon --seeds 3", 0.60),
        ("bitcoin-alpha --head concat --seeds 3", 0.60),
        ("bitcoin-alpha --head multi-head --seeds 3", 0.60),
    ],
)
def test_the_benchmarks_reach_their_scores(answer, data_dir, monkeypatch, words, least):
    monkeypatch.setenv("GCNVIZ_DATA_DIR", str(data_dir))
    assert answer("train", *words.split())["mean"] >= least


@pytest.mark.parametrize(
    ("words", "task"),
    [
        ("--target hops", "node-regression"),
        ("--target within", "edge-classification"),
        ("--head dot", "link-prediction"),
        ("--target club", "node-classification"),
    ],
)
def test_the_target_or_the_head_implies_the_task(answer, words, task):
    assert answer("train", "karate", "--epochs", 1, *words.split())["settings"]["task"] == task


def test_links_report_average_precision_beside_both_baselines(answer):
    result = answer("train", "karate", "--task", "link-prediction", "--epochs", 5)
    assert (result["metric"], [*result["baselines"]]) == ("auc", ["common_neighbors", "cosine"])
    assert [*result["average_precision"]] == ["model", "common_neighbors", "cosine"]


def test_compare_lists_a_train_result_for_each_combination_and_keeps_going_past_a_failure(answer):
    shared = ("karate", "--epochs", 10, "--seeds", 2, "--set", "activation=relu")
    results = answer(
        "compare", *shared, "--model", "gcn,mlp", "--set", "learning_rate=0.01,1e30", "--workers", 1
    )
    by_choice = {
        (each["settings"]["model"], each["settings"]["learning_rate"]): each for each in results
    }
    assert by_choice["mlp", 0.01]["runs"] == answer("train", *shared, "--model", "mlp")["runs"]
    assert (len(by_choice), len(by_choice["gcn", 1e30]["failures"])) == (4, 2)


def test_mutag_trains_as_a_set_of_graphs(answer, data_dir):
    result = answer("train", "mutag", "--seeds", 3, "--data-dir", data_dir)
    assert result["settings"]["task"] == "graph-classification"
    assert result["mean"] > result["baselines"]["majority"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("info karat", "did you mean karate?"),
        ("karat", "did you mean karate?"),
        ("info", "Missing argument"),
        ("info karate --nodes absent.csv", "absent.csv cannot be read"),
        ("info karate --set layer=3", "did you mean layers?"),
        ("info karate --set layers", "KEY=VALUE"),
        ("info ring --set nodes=-1", "nodes must be a whole number"),
        ("spectrum karate -k 0", "-k"),
        ("train karate --model transformer", "model must be one of gcn"),
        ("train karate --task node-regression --target club", "'club' is not numbers"),
        ("train karate --task edge-classification --head dot", "choose from concat, multi-head"),
        ("compare karate --layers 1,x", "layers must be"),
        ("train karate --layers 0", "layers must be"),
        ("train karate --target age", "no column 'age'"),
        ("train karate --task graph-classification", "cannot be run on a single graph"),
        ("train karate --device cuda:99", "no device 'cuda:99'"),
        ("train karate --set learning_rate=1e30 --set activation=relu", "NaN"),
    ],
)
def test_bad_input_exits_with_two_and_one_line(gcnviz, words, cause):
    status, out, error = gcnviz(*words.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_a_port_in_use_is_bad_input(gcnviz):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        status, _, error = gcnviz("--port", busy.getsockname()[1], "--no-browser")
    assert status == 2
    assert "is not free" in error


@pytest.mark.parametrize(
    ("words", "spared"),
    [("--help", "numpy"), ("info karate", "torch"), ("spectrum karate", "torch")],
)
def test_quick_commands_do_not_import_what_is_slow(words, spared):
    command = [sys.executable, "-X", "importtime", "-m", "gcnviz", *words.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {spared, "streamlit", "sklearn"}
