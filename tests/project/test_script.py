"""The exported PyTorch Geometric script."""

import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from gcnviz.errors import UserError
from gcnviz.project.exports import answers_table
from gcnviz.project.loading import load_with_settings
from gcnviz.project.predicting import TrainedModel
from gcnviz.project.script import export, layers, script_of
from gcnviz.settings import METRICS, Task
from gcnviz.training.scores import train_to_the_end
from tests.tables import CALLS, CUSTOMERS, chain, opened

WEIGHTED = CALLS.assign(weight=np.random.default_rng(0).choice([-1, 0.5, 2, 9], len(CALLS)))
WITH_A_LONE_NODE = pd.concat([CUSTOMERS, CUSTOMERS.head(1).assign(id="lone")])
MODELS = [
    *({"model": name} for name in ("gcn", "chebyshev", "sage", "gat", "mlp")),
    *({"model": "sage", "aggregation": name} for name in ("max", "sum")),
]


def trained(edges=CALLS, nodes=WITH_A_LONE_NODE, **choices):
    graph, settings = opened(edges, nodes, **{"target": "churned", "epochs": 8, **choices})
    return TrainedModel(graph, train_to_the_end(graph, settings).run)


@pytest.fixture
def run_script(tmp_path, monkeypatch):
    def run(model, *arguments):
        export(model, tmp_path)
        monkeypatch.setattr(sys, "argv", ["model.py", *arguments])
        runpy.run_path(str(tmp_path / "model.py"), run_name="__main__")
        return pd.read_csv(tmp_path / "predictions.csv", dtype={"node": str}, keep_default_na=False)

    return run


def assert_ours(model, table):
    ours = answers_table(model.data, model.run.problem, model.run.chosen.output)
    pd.testing.assert_frame_equal(table, ours, check_dtype=False, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("choices", MODELS, ids=str)
@pytest.mark.parametrize(
    ("edges", "more"),
    [
        (CALLS, {}),
        (WEIGHTED, {"head": "convolution", "activation": "tanh"}),
        (CALLS, {"target": "spend", "layers": 3, "residual": True, "activation": "none"}),
    ],
    ids=["plain", "weighted", "regression"],
)
def test_the_scripts_predictions_equal_ours(run_script, choices, edges, more):
    model = trained(edges, **choices, **more)
    assert_ours(model, run_script(model))


@pytest.mark.parametrize("choices", MODELS, ids=str)
def test_a_large_identity_stays_sparse_where_the_layer_can_take_that(
    run_script, monkeypatch, choices
):
    monkeypatch.setattr(layers, "_MOST_DENSE", 1000)
    model = trained(inputs="identity", epochs=2, **choices)
    needs_dense = choices["model"] == "chebyshev" or choices.get("aggregation") == "max"
    assert ("to_dense" in script_of(model)) == needs_dense
    assert_ours(model, run_script(model))
    assert len(run_script(model, "--train")) == len(WITH_A_LONE_NODE)


def test_karate_needs_no_table_and_no_validation(run_script):
    graph, settings = load_with_settings("karate", None, None, {})
    model = TrainedModel(graph, train_to_the_end(graph, settings).run)
    ours = answers_table(graph, model.run.problem, model.run.chosen.output)["predicted"]
    assert_ours(model, run_script(model))
    assert np.mean(run_script(model, "--train")["predicted"] == ours) > 0.6


def test_the_script_trains_a_model_as_good_and_keeps_the_first(run_script):
    model = trained(model="gcn", epochs=100)
    problem, again = model.run.problem, run_script(model, "--train")
    test = problem.split.test
    score = roc_auc_score(problem.classes.codes[test], again["p(yes)"][test])
    assert score == pytest.approx(model.run.test_score, abs=0.06)
    assert_ours(model, run_script(model))


@pytest.mark.parametrize(
    ("target", "metric"),
    [
        *(
            (target, each)
            for target in ("churned", "kind")
            for each in METRICS[Task.NODE_CLASSIFICATION]
        ),
        *(("spend", each) for each in METRICS[Task.NODE_REGRESSION]),
    ],
)
def test_the_script_chooses_its_epoch_by_the_runs_own_metric(tmp_path, target, metric):
    nodes = CUSTOMERS.assign(kind=np.resize(["a", "b", "c"], len(CUSTOMERS)))
    model = trained(nodes=nodes, model="gcn", target=target, metric=metric)
    export(model, tmp_path)
    script = runpy.run_path(str(tmp_path / "model.py"))
    data, network = script["load_file"](tmp_path / "graph.safetensors"), script["Model"]()
    network.load_state_dict(script["load_file"](tmp_path / "model.safetensors"))
    output = script["predict"](network, (data["x"], data["edge_index"], data["edge_weight"]))
    merit = script["merit"](data["y"][data["validation"]], output[data["validation"]])
    unit = model.run.problem.target_scales[1][0] if metric == "mae" else 1
    assert unit * merit == pytest.approx(model.run.merit, rel=1e-3)


def test_no_name_becomes_code_or_a_formula(run_script):
    names = ['"""; import os #', "=1+1", "{{ 7 * 7 }}", "한글", "a,b", "x'y"]
    edges = chain(6).map(names.__getitem__)
    nodes = pd.DataFrame({"id": names, names[0]: ["=A1", "{% x %}"] * 3, "f\nprint(1)": range(6)})
    model = trained(edges, nodes, target=names[0], model="gcn")
    assert not any(name in script_of(model) for name in [*names, "A1", "print"])
    assert "gcnviz" not in script_of(model).partition("\n")[2]
    table = run_script(model)
    assert list(table) == ["node", "predicted", "p(=A1)", "p({% x %})"]
    assert list(table["node"]) == [names[0], "'=1+1", *names[2:]]
    assert set(table["predicted"]) <= {"'=A1", "{% x %}"}


@pytest.mark.parametrize("name", ["model.py", "model.safetensors", "names.json", "SHA256SUMS"])
def test_an_earlier_export_is_replaced_unless_it_has_been_edited(tmp_path, name):
    export(trained(model="gcn"), tmp_path)
    export(trained(model="sage"), tmp_path)
    assert "SAGEConv" in (tmp_path / "model.py").read_text()
    with (tmp_path / name).open("ab") as file:
        file.write(b"# mine\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UserError, match=f"{name} has been edited"):
        export(trained(model="gat"), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"model": "gin"}, "no code for gin"),
        ({"task": "link-prediction", "target": ""}, "on nodes"),
    ],
)
def test_other_models_and_tasks_are_refused(choices, cause):
    with pytest.raises(UserError, match=cause):
        script_of(trained(**choices))
