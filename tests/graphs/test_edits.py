import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.layout import laid_out
from gcnviz.settings import Settings
from gcnviz.sources.catalogue.bundled import digits
from gcnviz.training.inputs import model_input
from tests.examples import KARATE, named_edges

CLUB = laid_out(KARATE)


def test_a_graph_can_be_drawn_from_blank():
    graph = edits.blank()
    for x, name in enumerate("abc"):
        graph = edits.add_node(graph, name, x, 0)
    graph = edits.connect(edits.connect(graph, "c", "a"), "a", "b")
    graph = edits.paint(edits.disconnect(graph, "b", "a"), "c", "red")
    assert named_edges(graph) == {("a", "c"): 1}
    assert classes_of(graph.nodes, graph.target).codes.tolist() == [-1, -1, 0]


def test_deleting_a_node_takes_its_edges_and_moves_no_other():
    graph = edits.delete_node(CLUB, "0")
    assert named_edges(graph) == {pair: 1 for pair in named_edges(CLUB) if "0" not in pair}
    assert_array_equal(graph.positions, CLUB.positions[1:])
    assert CLUB.node_count == 34


def test_moving_a_node_changes_nothing_that_training_depends_on():
    graph = edits.move_node(CLUB, "5", 3, 4)
    assert graph.content_key == CLUB.content_key
    assert np.flatnonzero((graph.positions != CLUB.positions).any(axis=1)).tolist() == [5]


def test_a_loop_or_a_second_edge_changes_nothing():
    assert edits.connect(CLUB, "0", "0") is CLUB
    assert edits.connect(CLUB, "1", "0") is CLUB


def test_a_new_class_goes_last_so_that_no_colour_changes():
    graph = edits.paint(CLUB, "3", "a new one")
    assert classes_of(graph.nodes, "community").names[::4] == ("community 1", "a new one")
    assert graph.painted == {("community", "3")}
    assert graph.structure_key == CLUB.structure_key
    assert graph.content_key != CLUB.content_key


def test_a_node_added_to_a_graph_with_features_has_zero_features_and_no_class():
    graph = edits.add_node(laid_out(digits(3)), "new", 0, 0)
    assert model_input(graph, Settings()).shape == (1798, 64)
    assert model_input(graph, Settings())[[-1]].nnz == 0
    classes = classes_of(graph.nodes, "digit")
    assert (classes.names, classes.codes[-1]) == (tuple("0123456789"), -1)


def test_a_name_is_not_used_twice():
    with pytest.raises(UserError, match="already a node"):
        edits.add_node(CLUB, "7", 0, 0)
