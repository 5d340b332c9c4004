import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist

from gcnviz.graphs.generators import scale_free
from gcnviz.graphs.layout import _hops_from, laid_out
from tests.examples import KARATE, from_networkx, graphs


@given(graphs())
def test_any_graph_gets_distinct_places_in_the_unit_square(graph):
    positions = laid_out(graph).positions
    assert np.abs(positions).max() <= 1 + 1e-9
    assert pdist(positions).min(initial=1) > 0.02


@pytest.mark.parametrize("graph", [KARATE, from_networkx(nx.grid_2d_graph(25, 25))])
def test_neighbours_are_drawn_closer_than_other_pairs(graph):
    positions = laid_out(graph).positions
    lengths = np.linalg.norm(np.diff(positions[graph.pairs], axis=1), axis=2)
    assert lengths.mean() < 0.6 * pdist(positions).mean()


@pytest.mark.parametrize(("nodes", "links", "seed"), [(3, 5, 0), (100, 1, 0), (500, 3, 7)])
def test_a_scale_free_seed_gives_networkxs_graph_and_its_voronoi_cells(nodes, links, seed):
    graph = scale_free(nodes, links, seed)
    grown = nx.barabasi_albert_graph(nodes, min(links, nodes - 1), seed=seed)
    assert graph.pairs.tolist() == sorted(map(sorted, grown.edges))
    hubs = sorted(grown, key=grown.degree, reverse=True)[:3]
    cells = nx.voronoi_cells(grown, hubs)
    for rank, hub in enumerate(hubs, start=1):
        assert set(np.flatnonzero(graph.nodes["hub"] == f"hub {rank}")) == cells[hub]


def test_the_hops_from_a_pivot_are_those_of_the_shortest_paths():
    adjacency = scale_free(400, 1, 0).adjacency
    assert (_hops_from(399, adjacency) == shortest_path(adjacency, indices=399)).all()
