import numpy as np
import pytest

from gcnviz.errors import UserError
from gcnviz.graphs.conventions import check_size
from tests.examples import graph_of, named_edges


def test_without_weights_a_pair_counts_once_however_often_it_is_listed():
    graph = graph_of([(0, 1), (1, 0), (0, 1)])
    assert named_edges(graph) == {("0", "1"): 1}
    assert graph.notes == ("Merged 2 repeated or reversed edges.",)


def test_repeats_add_up_in_either_direction():
    graph = graph_of([(0, 1), (0, 1), (1, 0), (2, 1), (1, 2)], weights=[2, 3, 4, 7, 1])
    assert named_edges(graph) == {("0", "1"): 9, ("1", "2"): 8}


def test_self_loops_are_dropped_and_counted_by_node():
    graph = graph_of([(0, 0), (0, 0), (0, 1), (2, 2)])
    assert (graph.node_count, graph.edge_count, graph.self_loops) == (3, 1, 2)
    assert not graph.adjacency.diagonal().any()


def test_a_negative_weight_keeps_its_sign_and_gives_the_edge_a_class():
    edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 3)]
    graph = graph_of(edges, weights=[-2, 3, np.nan, 1, -1])
    assert graph.weights.tolist() == [-2, 3, 1.5]
    assert graph.edges["sign"].tolist() == ["negative", "positive", "positive"]


def test_equal_weights_are_not_called_weighted():
    assert not graph_of([(0, 1), (1, 2)], weights=[4, 4]).is_weighted
    assert graph_of([(0, 1), (1, 2)], weights=[4, 5]).is_weighted


def test_components_come_largest_first_and_include_lone_nodes():
    graph = graph_of([(0, 1), (3, 4), (4, 5)], nodes=6)
    assert [nodes.tolist() for nodes in graph.components] == [[3, 4, 5], [0, 1], [2]]


@pytest.mark.parametrize("size", [(1_000_001, 0), (10, 10_000_001)])
def test_a_graph_past_the_limits_is_refused(size):
    with pytest.raises(UserError, match="past the limit"):
        check_size(*size)
