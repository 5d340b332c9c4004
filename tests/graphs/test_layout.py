import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

from gcnviz.graphs.layout import laid_out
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
