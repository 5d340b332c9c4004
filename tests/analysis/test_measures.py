import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from sklearn.metrics import calinski_harabasz_score

from gcnviz.analysis.embeddings.neighbours import nearest
from gcnviz.analysis.layers import smoothing
from gcnviz.analysis.layers.frequencies import BANDS, Bands
from gcnviz.analysis.outcomes import mistakes
from gcnviz.graphs.columns import Classes
from gcnviz.nn.conv.chebyshev import ChebyshevConv
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.settings import Settings
from gcnviz.spectral.propagation import renormalized
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.problem import Problem
from gcnviz.training.splits import Split
from gcnviz.training.tasks.known import trainer_for
from tests.examples import KARATE, graph_of, path

H = np.random.default_rng(0).normal(size=(34, 6))
A_HAT = renormalized(KARATE.adjacency)


def test_dirichlet_energy_is_the_sum_over_edges():
    scaled = H / np.sqrt(KARATE.degrees + 1)[:, None]
    by_edges = sum(((scaled[u] - scaled[v]) ** 2).sum() for u, v in KARATE.pairs)
    assert smoothing.dirichlet_energy(H, A_HAT) == pytest.approx(by_edges / (H**2).sum())


def test_repeated_propagation_leaves_no_energy_and_rank_one():
    smoothed = np.linalg.matrix_power(A_HAT.toarray(), 200) @ H
    assert smoothing.dirichlet_energy(smoothed, A_HAT) < 1e-12
    assert smoothing.effective_rank(smoothed) == pytest.approx(1, abs=1e-4)


def test_effective_rank_is_the_perplexity_of_the_singular_values():
    assert smoothing.effective_rank(np.diag([2.0, 1, 1, 0])) == pytest.approx(2**1.5)


def test_class_separation_agrees_with_calinski_and_harabasz():
    codes = np.r_[np.arange(30) % 3, [-1] * 4]
    ratio = calinski_harabasz_score(H[:30], codes[:30]) * (3 - 1) / (30 - 3)
    assert smoothing.class_separation(H, codes) == pytest.approx(ratio / (1 + ratio))


def test_a_dead_layer_has_no_measures():
    assert np.isnan(smoothing.Smoothness.of(0 * H, A_HAT, np.arange(34) % 2)).all()
    assert Bands(KARATE).spread(0 * H) is None


def test_gradient_norms_are_those_of_the_loss_by_hand():
    trainer = trainer_for(KARATE, Settings(layers=1, dropout=0))
    snapshot, problem = trainer.run.snapshots[0], trainer.run.problem
    train = problem.split.train
    chances = np.exp(snapshot.output[train])
    slopes = chances / chances.sum(axis=1, keepdims=True) - np.eye(4)[problem.classes.codes[train]]
    gradient = A_HAT[train].T @ slopes / len(train)
    assert_allclose(trainer.run.metrics[0].gradients, [np.linalg.norm(gradient)], rtol=1e-5)


def test_band_energies_match_a_dense_decomposition():
    values, vectors = np.linalg.eigh(
        nx.normalized_laplacian_matrix(nx.karate_club_graph(), weight=None).toarray()
    )
    energies = ((vectors.T @ H) ** 2).sum(axis=1)
    expected = np.histogram(values.clip(0), BANDS, (0, 2), weights=energies / energies.sum())[0]
    assert_allclose(Bands(KARATE, lowest(KARATE, 34)).spread(H).shares, expected, atol=1e-12)
    assert_allclose(Bands(KARATE).spread(H).shares, expected, atol=0.02)
    assert Bands(KARATE).spread(H).mean == pytest.approx(energies @ values / energies.sum())


def test_an_alternating_signal_is_all_in_the_top_band():
    assert Bands(path(200)).spread((-1.0) ** np.arange(200)[:, None]).shares[-1] > 0.99


def test_a_learned_response_is_what_the_layer_does_to_an_eigenvector():
    layer = ChebyshevConv(1, 1, Settings(order=3), torch.Generator().manual_seed(0))
    spectrum, graph = lowest(KARATE, 34), MessageGraph(KARATE.adjacency)
    gains = [
        (u @ layer(u[:, None], graph)).item() for u in torch.tensor(spectrum.vectors.T).float()
    ]
    assert_allclose(layer.frequency_responses(spectrum.values, 1)[0], gains, atol=1e-5)


def test_accuracy_by_degree_homophily_and_distance():
    graph = graph_of([(0, 1), (1, 2), (2, 3), (3, 4)], nodes=6)
    codes, nodes = np.array([0, 0, 0, 1, -1, 1]), np.array([1, 2, 3, 5])
    problem = Problem(
        "accuracy", Split(np.array([0]), nodes[:0], nodes), Classes(codes, ("a", "b"))
    )
    assert_allclose(mistakes.local_homophily(graph, codes), [1, 1, 0.5, 0, np.nan, np.nan])
    is_right = np.array([1.0, 1, 0, 0])
    degree, homophily, distance = (
        g.means(nodes, is_right) for g in mistakes.groupings(graph, problem)
    )
    assert_allclose(degree, [[0, 2 / 3, np.nan, np.nan, np.nan], [1, 3, 0, 0, 0]])
    assert_allclose(homophily, [[0, np.nan, 1, np.nan, 1], [1, 0, 1, 0, 1]])
    assert_allclose(distance, [[np.nan, 1, 1, 0, np.nan, 0], [0, 1, 1, 1, 0, 1]])
    logits = np.array([[0, 9], [1, 0], [1, 0], [2, 0], [0, 0], [5, 0.0]])
    assert mistakes.worst_mistakes(problem, logits).tolist() == [5, 3]


def test_the_nearest_leave_out_the_node_itself_even_among_equals():
    assert nearest(np.array([[0.0], [0], [5], [1]]), 1, 2).tolist() == [0, 3]
