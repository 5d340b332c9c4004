import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import GraphSet
from gcnviz.sources.catalogue.entries import CATALOGUE
from tests.examples import KARATE

GENERATED = [name for name, entry in CATALOGUE.items() if entry.parameters]


def test_karate_is_unweighted_and_in_its_communities_of_greatest_modularity():
    codes = classes_of(KARATE.nodes, KARATE.target).codes
    communities = [np.flatnonzero(codes == code) for code in range(4)]
    modularity = nx.community.modularity(nx.karate_club_graph(), communities, weight=None)
    assert (KARATE.edge_count, set(KARATE.weights)) == (78, {1})
    assert modularity == pytest.approx(0.4198, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "parameters", "twin"),
    [
        ("path", {"nodes": 5}, nx.path_graph(5)),
        ("ring", {"nodes": 5}, nx.cycle_graph(5)),
        ("grid", {"rows": 3, "columns": 4}, nx.grid_2d_graph(3, 4)),
        ("star", {"arms": 4, "length": 1}, nx.star_graph(4)),
        ("tree", {"branching": 2, "depth": 3}, nx.balanced_tree(2, 3)),
    ],
)
def test_a_generator_makes_the_graph_that_networkx_does(name, parameters, twin):
    assert nx.is_isomorphic(nx.Graph(CATALOGUE[name].load(parameters).adjacency), twin)


@pytest.mark.parametrize("name", GENERATED)
def test_a_generator_works_at_its_smallest(name):
    entry = CATALOGUE[name]
    data = entry.load({key: option.low for key, option in entry.parameters.items()})
    graph = data.member(0) if isinstance(data, GraphSet) else data
    assert graph.node_count > 0
    assert graph.notes == ()


@pytest.mark.parametrize("name", ["communities", "sensor", "scale-free", "regions"])
def test_the_graph_seed_decides_a_random_graph(name):
    first, again, other = (CATALOGUE[name].load({"graph_seed": seed}) for seed in (1, 1, 2))
    assert first.content_key == again.content_key != other.content_key


def test_a_generator_refuses_a_size_past_the_limit_before_building_it():
    with pytest.raises(UserError, match="past the limit"):
        CATALOGUE["tree"].load({"branching": 10, "depth": 18})


def test_regions_lean_in_pairs_so_that_every_graph_sums_to_zero():
    graphs = CATALOGUE["regions"].load({"graphs": 10})
    flat, shifted = graphs.member(4), graphs.member(5)
    assert (flat.node_count, flat.edge_count, len(flat.components)) == (144, 4 * 60 + 3, 1)
    assert_allclose(flat.nodes.groupby("region")["value"].mean(), 0, atol=1e-12)
    means = shifted.nodes.groupby("region")["value"].mean()
    assert_allclose(sorted(means), [-0.2, -0.2, 0.2, 0.2])


def test_each_digit_is_joined_to_its_ten_nearest():
    graph = CATALOGUE["digits"].load({})
    assert (graph.node_count, graph.features.shape[1], graph.degrees.min()) == (1797, 64, 10)


def test_a_digit_graph_is_the_inked_pixels_and_their_neighbours():
    graph = CATALOGUE["digit-graphs"].load({}).member(7)
    pixels = np.argwhere(load_digits().images[7] > 0)
    touching = np.abs(pixels[:, None] - pixels).max(axis=2) == 1
    assert (graph.adjacency.toarray() == touching).all()
