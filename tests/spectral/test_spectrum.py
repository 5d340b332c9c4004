import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from gcnviz.errors import UserError
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.generators import star
from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Laplacian
from gcnviz.spectral import lanczos, signals
from gcnviz.spectral.clusters import coordinates_in_each, eigenvector_coordinates, spectral_clusters
from gcnviz.spectral.density import eigenvalue_histogram
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import both_ends, highest, informative_ends, lambda_max, lowest
from tests.examples import KARATE, from_networkx, graph_of, graphs, path

D_MINUS_A = Laplacian.COMBINATORIAL


def whole(graph, kind=Laplacian.NORMALIZED):
    return lowest(graph, graph.node_count, kind)


@pytest.mark.parametrize(
    ("graph", "values"),
    [
        (graph_of([(0, 1)], nodes=3), [0, 0, 2]),
        (from_networkx(nx.cycle_graph(4)), [0, 1, 1, 2]),
        (from_networkx(nx.cycle_graph(3)), [0, 1.5, 1.5]),
        (graph_of([], nodes=2), [0, 0]),
    ],
)
def test_eigenvalues_of_small_graphs(graph, values):
    assert_allclose(whole(graph).values, values, atol=1e-12)
    assert lambda_max(graph) == pytest.approx(values[-1])


def test_a_directed_cycle_has_the_spectrum_of_a_triangle_and_says_why():
    graph = build_graph(node_table(3), [(0, 1), (1, 2), (2, 0)], directed=True)
    assert_allclose(whole(graph).values, [0, 1.5, 1.5], atol=1e-12)
    assert "undirected" in graph.notes[0]


def test_a_star_with_four_leaves_reaches_five():
    assert lambda_max(from_networkx(nx.star_graph(4)), D_MINUS_A) == pytest.approx(5)


def test_karate():
    spectrum = whole(KARATE)
    assert_allclose(spectrum.values[[1, -1]], [0.1323, 1.7146], atol=5e-5)
    assert spectrum.multiplicities[np.isclose(spectrum.values, 1)].tolist() == [10] * 10
    assert spectrum.multiplicities[1] == 1
    assert_allclose(whole(KARATE, D_MINUS_A).values[[1, -1]], [0.4685, 18.1367], atol=5e-5)


@pytest.mark.parametrize("kind", Laplacian)
def test_the_fiedler_vector_matches_the_club_for_32_of_34(kind):
    sides = signals.is_positive(whole(KARATE, kind).vectors[:, 1])
    assert np.sum(sides == (KARATE.nodes["club"] == "Mr. Hi")) == 32


def test_each_separate_edge_adds_a_zero():
    graph = graph_of([*KARATE.pairs.tolist(), (34, 35), (36, 37), (38, 39)])
    assert_allclose(lowest(graph, 5).values, [0, 0, 0, 0, 0.1323], atol=5e-5)


def test_the_sign_of_an_eigenvector_does_not_depend_on_what_else_was_asked():
    for count in (2, 3, 4):
        vector = lowest(path(4), count).vectors[:, 1]
        assert_allclose(vector, [0.5774, 0.4082, -0.4082, -0.5774], atol=5e-5)
    long = path(700)
    assert_allclose(lowest(long, 5).vectors, whole(long).vectors[:, :5], atol=1e-7)


def test_the_eigenvectors_of_a_path_are_cosines_with_one_more_sign_change_each():
    graph = path(9)
    for k, vector in enumerate(whole(graph, D_MINUS_A).vectors.T):
        cosine = np.cos(np.pi * k * (np.arange(9) + 0.5) / 9)
        assert_allclose(vector, cosine / np.linalg.norm(cosine), atol=1e-10)
        assert signals.sign_changes(graph, vector) == k


@pytest.mark.parametrize("kind", Laplacian)
@given(graphs())
def test_the_basis_is_orthonormal_and_keeps_a_signals_energy(kind, graph):
    spectrum, matrix, signal = whole(graph, kind), laplacian(graph, kind), signals.noise(graph)
    vectors = spectrum.vectors
    assert_allclose(vectors.T @ vectors, np.eye(graph.node_count), atol=1e-10)
    assert_allclose(matrix @ vectors, vectors * spectrum.values, atol=1e-10)
    assert_allclose([signals.smoothness(matrix, u) for u in vectors.T], spectrum.values, atol=1e-10)
    assert np.linalg.norm(spectrum.transform(signal)) == pytest.approx(np.linalg.norm(signal))
    assert_allclose(signals.rebuild(spectrum, signal, graph.node_count), signal, atol=1e-10)
    assert_allclose(highest(graph, 3, kind).values, spectrum.values[-3:], atol=1e-10)


@given(graphs())
def test_zero_eigenvalues_count_the_components(graph):
    components = nx.number_connected_components(nx.Graph(graph.adjacency))
    assert np.sum(np.linalg.eigvalsh(laplacian(graph).toarray()) < 1e-9) == components
    assert np.sum(whole(graph).values == 0) == components


REPEATING = {
    "binary tree": from_networkx(nx.balanced_tree(2, 9)),
    "star with long arms": star(40, 20),
    "star": star(800, 1),
    "torus": from_networkx(nx.grid_2d_graph(28, 28, periodic=True)),
    "hypercube": from_networkx(nx.hypercube_graph(10)),
    "clique": from_networkx(nx.complete_graph(610)),
    "twin rings": from_networkx(nx.disjoint_union(nx.cycle_graph(620), nx.cycle_graph(620))),
}


@pytest.mark.parametrize("factorises", [True, False])
@pytest.mark.parametrize("kind", Laplacian)
@pytest.mark.parametrize("name", REPEATING)
def test_the_sparse_solver_loses_no_repeat_at_either_end(name, kind, factorises, monkeypatch):
    if not factorises:
        monkeypatch.setattr(lanczos, "_WIDEST_SEPARATOR", -1)
    graph = REPEATING[name]
    matrix, spectrum = laplacian(graph, kind), both_ends(graph, 33, kind)
    assert_allclose(
        spectrum.values, np.linalg.eigvalsh(matrix.toarray())[spectrum.ranks], atol=1e-8
    )
    for end in np.split(spectrum.vectors, 2, axis=1):
        assert_allclose(end.T @ end, np.eye(33), atol=1e-8)
    assert_allclose(matrix @ spectrum.vectors, spectrum.vectors * spectrum.values, atol=1e-6)


def test_too_many_eigenvectors_are_refused_before_the_memory_is_taken():
    with pytest.raises(UserError, match="would not fit in memory"):
        lowest(graph_of([], nodes=100_000), 100_000)


def test_the_estimated_density_is_close_to_the_true_histogram():
    graph = from_networkx(nx.gnm_random_graph(900, 9000, seed=0))
    values = np.linalg.eigvalsh(laplacian(graph).toarray()).clip(0)
    estimate = eigenvalue_histogram(laplacian(graph), values[-1], bins=15)
    assert estimate.sum() == pytest.approx(900)
    assert np.abs(estimate - np.histogram(values, 15)[0]).sum() < 0.05 * 900


def test_spectral_clusters_find_a_ring_of_cliques():
    clusters = spectral_clusters(from_networkx(nx.ring_of_cliques(5, 6)), 5)
    assert clusters.tolist() == np.repeat(range(5), 6).tolist()


def test_the_pairs_for_filtering_are_not_crowded_out_by_small_components():
    graph = graph_of([*KARATE.pairs.tolist(), *((k, k + 1) for k in range(34, 60, 2))])
    spectrum = informative_ends(graph, both_ends(graph.subgraph(graph.components[0]), 2))
    assert_allclose(spectrum.values[[0, 1, 3, 4]], [0, 0.1323, 1.7146, 2], atol=5e-5)
    assert_allclose(
        laplacian(graph) @ spectrum.vectors, spectrum.vectors * spectrum.values, atol=1e-10
    )


@pytest.mark.parametrize("kind", Laplacian)
@pytest.mark.parametrize(
    "graph",
    [
        star(2000, 1),
        star(100, 1),
        from_networkx(nx.complete_graph(80)),
        from_networkx(nx.disjoint_union(nx.star_graph(70), nx.star_graph(50))),
        from_networkx(nx.empty_graph(70)),
    ],
)
def test_both_ends_are_orthonormal_where_one_eigenvalue_reaches_them_both(graph, kind):
    spectrum, matrix = both_ends(graph, 32, kind), laplacian(graph, kind)
    vectors = spectrum.vectors
    assert_allclose(vectors.T @ vectors, np.eye(64), atol=1e-9)
    assert_allclose(matrix @ vectors, vectors * spectrum.values, atol=1e-8)
    every = np.linalg.eigvalsh(matrix.toarray())
    assert_allclose(spectrum.values, np.r_[every[:32], every[-32:]], atol=1e-8)


def test_a_hub_is_factorised_in_an_order_that_is_not_quadratic(monkeypatch):
    orderings, splu = [], lanczos.splu
    monkeypatch.setattr(lanczos, "splu", lambda m, o, **k: orderings.append(o) or splu(m, o, **k))
    assert_allclose(lowest(star(20_000, 1), 3).values, [0, 1, 1], atol=1e-9)
    assert orderings == ["COLAMD"]


def test_a_sets_coordinates_are_those_of_each_graph_alone():
    parts = [nx.cycle_graph(8), nx.empty_graph(1), nx.path_graph(2), nx.petersen_graph()]
    parts.append(nx.disjoint_union(nx.path_graph(4), nx.star_graph(3)))
    offsets = np.cumsum([0, *map(len, parts)])
    union = from_networkx(nx.disjoint_union_all(parts))
    graphs = GraphSet(union, offsets, node_table(len(parts)), "")
    alone = [eigenvector_coordinates(graphs.member(k), 3) for k in range(len(parts))]
    assert_allclose(coordinates_in_each(graphs, 3), np.vstack(alone), atol=1e-12)
