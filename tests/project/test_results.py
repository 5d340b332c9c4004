"""`gcnviz.train` and `gcnviz.load_run`."""

import json

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

import gcnviz
from gcnviz.cli import main
from gcnviz.errors import UserError


@pytest.fixture(scope="module")
def result():
    return gcnviz.train("karate", epochs=12, layers=2, hidden=5, head="convolution", seed=3)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("karate", {"model": "gat", "seed": 2}),
        ("karate", {"task": "link-prediction"}),
        ("regions", {"graphs": 20, "side": 2, "task": "graph-regression"}),
    ],
)
def test_train_reports_the_score_of_the_command(capsys, source, settings):
    settings = settings | {"epochs": 6}
    with pytest.raises(SystemExit):
        main(["train", source, "--json", *(f"--set={k}={v}" for k, v in settings.items())])
    printed, found = json.loads(capsys.readouterr().out), gcnviz.train(source, **settings)
    assert f"test {printed['metric']} {printed['mean']:.4f}" in repr(found)
    assert found.scores["epoch"].tolist() == list(range(7))
    assert printed["mean"] in found.scores[f"test_{printed['metric']}"].tolist()


def test_the_scores_the_predictions_and_the_last_layer_agree(result):
    for epoch in (0, 5, 12):
        table = result.predictions(epoch)
        tested = table[table["split"] == "test"]
        accuracy = (tested["true"] == tested["predicted"]).mean()
        assert result.scores["test_accuracy"][epoch] == pytest.approx(accuracy)
        assert_allclose(
            table.filter(like="p("), softmax(result.embeddings(-1, epoch), 1), atol=1e-6
        )


def test_a_projection_of_few_points_is_their_principal_components(result):
    rows = result.embeddings("Layer 2")
    assert_array_equal(rows, result.embeddings(2))
    wanted = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False)[:2]
    assert_allclose(np.linalg.svd(result.projection(2), compute_uv=False), wanted, rtol=1e-4)


def test_a_saved_result_opens_as_it_was_whatever_was_done_to_its_arrays(result, tmp_path):
    before = result.embeddings(1).copy()
    result.embeddings(1)[:] = 0
    result.save(tmp_path / "run.gcnviz")
    again = gcnviz.load_run(tmp_path / "run.gcnviz")
    assert again.scores.equals(result.scores)
    assert_array_equal(again.embeddings(1), before)


def test_training_on_a_python_graph_leaves_the_caller_s_threads_and_random_numbers_alone():
    torch.set_num_threads(2)
    try:
        state = torch.get_rng_state()
        found = gcnviz.train(nx.karate_club_graph(), label="club", epochs=2)
        assert (torch.get_num_threads(), torch.equal(state, torch.get_rng_state())) == (2, True)
    finally:
        torch.set_num_threads(1)
    assert set(found.predictions()["true"]) == {"Mr. Hi", "Officer"}


def test_what_a_result_lacks_gets_a_sentence(result):
    with pytest.raises(UserError, match="no layer 0; choose from 'Layer 1', 'Layer 2'"):
        result.embeddings(0)
    with pytest.raises(UserError, match="no epoch 13; choose from 0 to 12"):
        result.predictions(13)
    with pytest.raises(UserError, match="did you mean epochs"):
        gcnviz.train("karate", epoch=3)
