import pytest

from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features
from gcnviz.settings import Settings, Task
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from tests.sources.samples import (
    CLEAN,
    EDGE_ROWS,
    GRAPHML,
    MATRIX,
    NODE_ROWS,
    NODES,
    classes,
    npz,
    read,
    source_of,
    workbook,
)


def test_another_label_turns_the_guessed_one_into_a_feature():
    graph = read(CLEAN, nodes=NODES.replace("Dee,,", "Dee,blue,"), label="TEAM")
    assert (classes(graph), graph.feature_columns) == (["x", "x", "y", "y"], ("class", "age"))
    assert [note for note in graph.notes if "as the class" in note] == ["Read 'team' as the class."]


def test_the_label_is_never_among_the_chosen_features():
    graph = read(CLEAN, nodes=NODES, features="class, team")
    assert graph.feature_columns == ("team",)
    assert given_features(graph, Settings()).toarray().tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]


def test_a_graph_file_can_be_left_without_label_and_features():
    graph = read(GRAPHML, "g.graphml", label="none", features="none")
    assert (graph.target, graph.feature_columns) == ("", ())


def test_a_label_of_measurements_is_for_regression():
    source = source_of(CLEAN, nodes=NODES.replace("30", "30.5"), label="age")
    graph = source.load()
    assert (source.settings(graph).task, graph.numeric_target) == (Task.NODE_REGRESSION, "age")
    assert "age" not in graph.feature_columns


def test_a_catalogue_graph_takes_the_roles_of_its_node_table():
    table = File("n.csv", b"id,class,side\n0,a,left\n1,a,right\n")
    assert classes(Source("karate", table, {"label": "side"}).load())[:3] == ["left", "right", None]


def test_a_sheet_and_a_variable_can_be_chosen():
    book = workbook(May=EDGE_ROWS, June=EDGE_ROWS[:2], Nodes=NODE_ROWS)
    assert [read(book, sheet="june", node_sheet=s).node_count for s in ("", "none")] == [3, 2]
    assert read(npz(one=MATRIX, two=2 * MATRIX), variable="two").weights.max() == 4


def test_a_role_for_a_column_that_is_not_there_lists_those_that_are():
    with pytest.raises(UserError, match="no node column 'size'; choose from 'class', 'age'"):
        read(CLEAN, nodes=NODES, features="size")
