import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from gcnviz.analysis.layers.explanations import (
    NetworkInputs,
    explain_nodes,
    influence_on,
    node_outputs,
    rewired,
)
from gcnviz.analysis.layers.members import SetInputs, passage
from gcnviz.graphs import edits
from gcnviz.settings import Settings, models_for
from gcnviz.sources.recipes import LINKS
from gcnviz.sources.source import Source
from gcnviz.spectral.signals import hops_from
from gcnviz.training.inputs import followed_graph
from gcnviz.training.tasks.known import trainer_for
from tests.examples import KARATE, graph_of

WITH_FEATURES = replace(KARATE, features=csr_array(np.random.default_rng(0).normal(size=(34, 5))))


def trained(graph, settings):
    run = trainer_for(graph, replace(settings, epochs=5)).finish()
    return NetworkInputs(followed_graph(graph, settings), settings), run.snapshots[-1]


KINDS = {
    "paper": Settings(),
    "residual": Settings(layers=4, residual=True, activation="tanh", order=3),
    "links": LINKS,
}


@pytest.mark.parametrize(
    ("model", "kind"), [(model, kind) for kind in KINDS for model in models_for(KINDS[kind].task)]
)
def test_a_nodes_terms_add_up_to_the_forward_pass(model, kind):
    graph = edits.add_node(WITH_FEATURES, "lone", 0, 0)
    inputs, snapshot = trained(graph, replace(KINDS[kind], model=model))
    for layer, output in enumerate(snapshot.layers.values()):
        sums = explain_nodes(inputs, snapshot, layer, [0, 16, 34])
        assert_allclose([each.output for each in sums], output[[0, 16, 34]], atol=1e-5, rtol=1e-4)


def test_the_coefficients_of_a_path_are_the_entries_of_a_hat():
    inputs, snapshot = trained(graph_of([(0, 1), (1, 2)], y=["a", "a", "b"]), Settings())
    (sums,) = explain_nodes(inputs, snapshot, 0, [1])[0].messages
    assert sums.senders.tolist() == [0, 1, 2]
    assert_allclose(sums.coefficients, [0.4082, 1 / 3, 0.4082], atol=1e-4)


def test_influences_stay_within_reach_and_under_relu_add_up_to_the_answer():
    inputs, snapshot = trained(WITH_FEATURES, Settings())
    effects, logits = influence_on(inputs, snapshot, 16), snapshot.output[16]
    assert np.array_equal(effects != 0, hops_from(KARATE, 16) <= 2)
    assert effects.sum() == pytest.approx(logits.max() - logits.mean(), abs=1e-5)


def test_an_influence_is_the_slope_of_the_answer_in_that_nodes_features():
    settings = Settings(activation="tanh", normalize_features=False, epochs=5)
    run = trainer_for(WITH_FEATURES, settings).finish()
    snapshot = run.snapshots[-1]

    def answer(scale):
        features = WITH_FEATURES.features.toarray()
        features[5] *= scale
        logits = node_outputs(
            NetworkInputs(replace(KARATE, features=csr_array(features)), settings), snapshot
        )[16]
        return logits.max() - logits.mean()

    slope = (answer(1.01) - answer(0.99)) / 0.02
    assert influence_on(NetworkInputs(WITH_FEATURES, settings), snapshot, 16)[5] == pytest.approx(
        slope, rel=0.01
    )


@pytest.mark.parametrize(("other", "weight"), [(31, 0), (33, 1)], ids=["removed", "added"])
def test_changing_an_edge_is_the_gcn_formula_on_the_changed_graph(other, weight):
    inputs, snapshot = trained(KARATE, Settings())
    assert_allclose(node_outputs(inputs, snapshot), snapshot.output, atol=1e-6)
    looped = KARATE.adjacency.toarray() + np.eye(34)
    looped[0, other] = looped[other, 0] = weight
    a_hat = looped / np.sqrt(np.outer(looped.sum(0), looped.sum(0)))
    first, second = snapshot.weights.values()
    expected = a_hat @ np.maximum(a_hat @ first, 0) @ second
    assert_allclose(node_outputs(rewired(inputs, (other, 0)), snapshot), expected, atol=1e-5)


def test_influences_on_sparse_features_add_up_to_the_answer():
    graph = replace(KARATE, features=csr_array(np.eye(34, 400)))
    inputs, snapshot = trained(graph, Settings())
    logits = snapshot.output[16]
    assert influence_on(inputs, snapshot, 16).sum() == pytest.approx(logits.max() - logits.mean())


@pytest.fixture
def _eager_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.usefixtures("_eager_threads")
def test_threads_that_ask_about_different_epochs_each_get_their_own_answer():
    source = Source(
        "regions", choices={"graphs": 40, "side": 2, "pooling": "diffpool", "epochs": 3}
    )
    graphs = source.load()
    of_set = SetInputs(graphs, source.settings(graphs))
    inputs = NetworkInputs(KARATE, Settings(epochs=3))
    for data, settings, ask in (
        (KARATE, inputs.settings, lambda snapshot: influence_on(inputs, snapshot, 16)),
        (
            graphs,
            of_set.settings,
            lambda snapshot: passage(of_set, snapshot, 0).levels[0].assignment,
        ),
    ):
        snapshots = trainer_for(data, settings).finish().snapshots * 25
        with ThreadPoolExecutor(4) as threads:
            assert np.array_equal([*threads.map(ask, snapshots)], [*map(ask, snapshots)])
