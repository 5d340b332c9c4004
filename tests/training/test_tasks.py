"""Regression, links and edge classes."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.analysis.outcomes.pair_scores import likeliest_links, score_terms
from gcnviz.errors import UserError
from gcnviz.nn.heads import Concat
from gcnviz.settings import HEADS, Task
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.recipes import EDGE_CLASSES, LINKS, REGRESSION
from gcnviz.spectral.propagation import renormalized
from gcnviz.training.scores import score_seed
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.tasks.link_prediction import untrained_scores
from gcnviz.training.tasks.link_split import NonEdges, split_links
from tests.examples import KARATE, from_networkx, graphs, path

RNG = np.random.default_rng(0)
SENSOR = CATALOGUE["sensor"].load({})
LINK_HEADS = HEADS[Task.LINK_PREDICTION]


def unordered(pairs):
    return {tuple(sorted(pair)) for pair in pairs.tolist()}


@given(graphs())
def test_non_edges_are_exactly_the_unlinked_pairs(graph):
    drawn = NonEdges(graph.node_count, graph.pairs).draw(999, np.random.default_rng(0))
    assert sorted(map(tuple, drawn.tolist())) == sorted(
        unordered(np.array([*nx.non_edges(nx.Graph(graph.adjacency))]))
    )


@pytest.mark.parametrize("graph", [KARATE, SENSOR])
@given(seed=st.integers(0, 1000))
def test_a_link_split_does_not_leak(graph, seed):
    links = split_links(graph, seed)
    edges, held = unordered(graph.pairs), np.r_[links.split.validation, links.split.test]
    assert len(unordered(links.pairs)) == len(links.pairs)
    assert unordered(links.pairs[links.is_edge == 1]) == edges
    assert links.is_edge[held].mean() == links.is_edge[links.split.test].mean() == 0.5
    assert unordered(links.visible.pairs) == edges - unordered(links.pairs[held])

    objective = trainer_for(graph, LINKS.updated({"seed": seed})).objective
    for _ in range(5):
        pairs, count = objective.training_pairs()
        assert unordered(pairs[:count]) == unordered(links.visible.pairs)
        assert len(unordered(pairs[count:]) - edges) == count
        assert not unordered(pairs) & unordered(links.pairs[held])


def test_held_out_edges_carry_no_messages():
    links = split_links(SENSOR, LINKS.seed)
    is_held = [tuple(pair) not in unordered(links.visible.pairs) for pair in SENSOR.pairs.tolist()]
    heavy = replace(SENSOR, edges=SENSOR.edges.assign(weight=np.where(is_held, 50.0, 1.0)))
    one, other = (
        trainer_for(each, LINKS.updated({"epochs": 5})).finish() for each in (SENSOR, heavy)
    )
    assert_array_equal(one.snapshots[-1].output, other.snapshots[-1].output)
    assert one.problem.baselines == other.problem.baselines


@pytest.mark.parametrize("head", LINK_HEADS)
def test_no_head_finds_links_in_a_random_graph(head):
    graph = from_networkx(nx.gnm_random_graph(500, 3000, seed=0))
    settings = LINKS.updated({"head": head, "epochs": 60})
    scores = [score_seed(graph, settings.updated({"seed": seed})).test for seed in range(10)]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.04)


def test_the_untrained_baselines_are_what_they_say():
    features, pairs = RNG.random((34, 5)), np.array([[0, 33], [4, 10], [16, 26]])
    rules = untrained_scores(KARATE, csr_array(features), pairs)
    club = nx.karate_club_graph()
    assert rules["common_neighbors"].tolist() == [len(nx.common_neighbors(club, *p)) for p in pairs]
    smoothed = np.linalg.matrix_power(renormalized(KARATE.adjacency).toarray(), 2) @ features
    assert_allclose(rules["cosine"], cosine_similarity(smoothed)[tuple(pairs.T)])


def test_concat_is_one_term_for_each_end():
    head, (a, b, c, d) = Concat(4, 1, torch.Generator().manual_seed(0)), torch.eye(4)[:, None]
    assert (head(a, b) + head(c, d)).item() == pytest.approx((head(a, d) + head(c, b)).item())
    assert head(a, b) != head(b, a)


@pytest.mark.parametrize("head", LINK_HEADS)
def test_the_arithmetic_of_a_score_adds_up_to_the_models_output(head):
    run = trainer_for(KARATE, LINKS.updated({"head": head, "epochs": 10})).finish()
    snapshot = run.snapshots[-1]
    inputs = NetworkInputs(KARATE, run.settings)
    sums = [score_terms(inputs, snapshot, u, np.array([v])).sum() for u, v in run.problem.pairs]
    assert_allclose(sums, snapshot.output[:, 0], atol=1e-5)
    others, scores = likeliest_links(inputs, snapshot, 0, 99)
    assert set(others) == set(nx.non_neighbors(nx.karate_club_graph(), 0))
    assert (np.diff(scores) <= 0).all()


@pytest.mark.parametrize("graph", [path(5), from_networkx(nx.complete_graph(8))])
def test_a_graph_with_nothing_to_hold_out_says_so(graph):
    with pytest.raises(UserError, match="too few"):
        trainer_for(graph, LINKS)


@pytest.mark.parametrize(
    ("settings", "least"),
    [
        (REGRESSION, 0.8),
        (LINKS, 0.85),
        (EDGE_CLASSES, 0.6),
        (EDGE_CLASSES.updated({"head": "multi-head"}), 0.6),
    ],
)
def test_a_generated_graph_has_a_target_for_each_task(settings, least):
    assert score_seed(SENSOR, settings).test > least


def test_several_columns_are_predicted_in_their_own_units_and_are_not_features():
    x, y = SENSOR.positions.T
    nodes = SENSOR.nodes.assign(x=1000 + 50 * x, y=np.where(y > 0.95, np.nan, y))
    graph = replace(SENSOR, nodes=nodes, feature_columns=("x", "y"))
    run = trainer_for(graph, REGRESSION.updated({"target": "X, y"})).finish()
    assert run.snapshots[0].weights["stack.layers.0.convolution.theta"].shape[0] == 150
    assert np.abs(run.snapshots[-1].output[:, 0] - nodes["x"]).mean() < 4
    assert run.test_score > 0.8


def test_an_edge_column_being_predicted_is_not_a_weight():
    ratings = RNG.integers(1, 4, SENSOR.edge_count).astype(float)
    rated = replace(SENSOR, edges=SENSOR.edges.assign(rating=ratings))
    weighted = replace(rated, edges=rated.edges.assign(weight=ratings), weight_column="rating")
    settings = EDGE_CLASSES.updated({"target": "rating", "epochs": 3})
    one, other = (trainer_for(each, settings).finish() for each in (rated, weighted))
    assert one.metrics == other.metrics


def test_residual_connections_add_a_hidden_layers_input():
    plain, residual = (
        trainer_for(KARATE, LINKS.updated({"layers": 3, "residual": is_on})).run.snapshots[0].layers
        for is_on in (False, True)
    )
    assert_allclose(residual["Layer 2"], plain["Layer 2"] + plain["Layer 1"], atol=1e-6)
