from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from gcnviz.analysis.replica import Replica
from gcnviz.graphs import edits
from gcnviz.settings import Model, Settings
from gcnviz.sources.recipes import LINKS
from gcnviz.spectral.signals import hops_from
from gcnviz.training.inputs import message_graph
from gcnviz.training.tasks.known import trainer_for
from tests.examples import KARATE, graph_of

WITH_FEATURES = replace(KARATE, features=csr_array(np.random.default_rng(0).normal(size=(34, 5))))


def trained(graph, settings):
    run = trainer_for(graph, replace(settings, epochs=5)).finish()
    return Replica(message_graph(graph, settings), run), run.snapshots[-1]


@pytest.mark.parametrize("model", list(Model))
@pytest.mark.parametrize(
    "settings",
    [Settings(), Settings(layers=4, residual=True, activation="tanh", order=3), LINKS],
    ids=["paper", "residual", "links"],
)
def test_a_nodes_terms_add_up_to_the_forward_pass(model, settings):
    graph = edits.add_node(WITH_FEATURES, "lone", 0, 0)
    replica, snapshot = trained(graph, replace(settings, model=model))
    for layer, output in enumerate(snapshot.layers.values()):
        for node in (0, 16, 34):
            sums = replica.arithmetic(snapshot, layer, node)
            assert_allclose(sums.output, output[node], atol=1e-5)
            if sums.is_linear:
                assert_allclose(sums.contributions.sum(axis=0), output[node], atol=1e-5)


def test_the_coefficients_of_a_path_are_the_entries_of_a_hat():
    replica, snapshot = trained(graph_of([(0, 1), (1, 2)], y=["a", "a", "b"]), Settings())
    sums = replica.arithmetic(snapshot, 0, 1)
    assert sums.nodes.tolist() == [0, 1, 2]
    assert_allclose(sums.coefficients, [0.4082, 1 / 3, 0.4082], atol=1e-4)


def test_influences_stay_within_reach_and_under_relu_add_up_to_the_answer():
    replica, snapshot = trained(WITH_FEATURES, Settings())
    effects, logits = replica.influence(snapshot, 16), snapshot.output[16]
    assert np.array_equal(effects != 0, hops_from(KARATE, 16) <= 2)
    assert effects.sum() == pytest.approx(logits.max() - logits.mean(), abs=1e-5)


def test_an_influence_is_the_slope_of_the_answer_in_that_nodes_features():
    settings = Settings(activation="tanh", normalize_features=False, epochs=5)
    run = trainer_for(WITH_FEATURES, settings).finish()
    snapshot = run.snapshots[-1]

    def answer(scale):
        features = WITH_FEATURES.features.toarray()
        features[5] *= scale
        logits = Replica(replace(KARATE, features=csr_array(features)), run).outputs(snapshot)[16]
        return logits.max() - logits.mean()

    slope = (answer(1.01) - answer(0.99)) / 0.02
    assert Replica(WITH_FEATURES, run).influence(snapshot, 16)[5] == pytest.approx(slope, rel=0.01)


def test_removing_an_edge_is_the_gcn_formula_on_the_graph_without_it():
    replica, snapshot = trained(KARATE, Settings())
    assert_allclose(replica.outputs(snapshot), snapshot.output, atol=1e-6)
    looped = KARATE.adjacency.toarray() + np.eye(34)
    looped[0, 31] = looped[31, 0] = 0
    a_hat = looped / np.sqrt(np.outer(looped.sum(0), looped.sum(0)))
    first, second = snapshot.weights.values()
    expected = a_hat @ np.maximum(a_hat @ first, 0) @ second
    assert_allclose(replica.outputs(snapshot, without=(31, 0)), expected, atol=1e-5)
