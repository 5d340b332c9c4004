import pytest

from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features
from gcnviz.settings import Settings, Task
from gcnviz.sources.files.file import File
from gcnviz.sources.preview import NONE, joined, preview
from gcnviz.sources.source import Source
from tests.examples import named_edges
from tests.sources.samples import (
    CLEAN,
    EDGE_ROWS,
    GRAPHML,
    MATRIX,
    NODE_ROWS,
    NODES,
    TRIANGLE,
    classes,
    npz,
    read,
    source_of,
    workbook,
)


def choices_of(shown):
    edges, nodes = shown.edges, shown.nodes
    choices = {each.role: each.taken for each in shown.others} | {"weight": edges.weight}
    if edges.header is not None:
        choices |= {"from": edges.start, "to": edges.end, "header": edges.header}
    return choices | ({"label": nodes.label, "features": joined(nodes.features)} if nodes else {})


def test_another_label_turns_the_guessed_one_into_a_feature():
    graph = read(CLEAN, nodes=NODES.replace("Dee,,", "Dee,blue,"), label="TEAM")
    assert (classes(graph), graph.feature_columns) == (["x", "x", "y", "y"], ("age", "class"))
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
    assert preview(source).nodes.label == "age"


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


def test_a_preview_shows_the_rows_and_the_roles():
    shown = preview(source_of("Calls\nweight;to;from\n1,5;Bob;Ann\n2;Cy;Bob\n", nodes=NODES))
    edges, nodes = shown.edges, shown.nodes
    assert edges.rows.to_numpy().tolist() == [["1,5", "Bob", "Ann"], ["2", "Cy", "Bob"]]
    assert (edges.start, edges.end, edges.weight, edges.header) == ("from", "to", "weight", True)
    assert nodes.rows.loc["Dee"].tolist() == ["", "60", "y"]
    assert (nodes.label, nodes.features, shown.problem) == ("class", ("age", "team"), "")


@pytest.mark.parametrize(
    ("content", "nodes"),
    [
        (CLEAN, NODES.replace("age", '"age, in years"')),
        (CLEAN.partition("\n")[2], None),
        (GRAPHML, None),
        (workbook(Links=EDGE_ROWS, People=NODE_ROWS), None),
    ],
    ids=["tables", "no header", "GraphML", "workbook"],
)
def test_passing_a_preview_s_choices_back_changes_nothing(content, nodes):
    chosen = read(content, nodes=nodes, **choices_of(preview(source_of(content, nodes=nodes))))
    assert named_edges(chosen) == TRIANGLE
    assert chosen.content_key == read(content, nodes=nodes).content_key


def test_a_file_that_fails_still_shows_its_rows_so_that_the_roles_can_be_mended():
    content = CLEAN.replace("1.5", "close")
    shown = preview(source_of(content, nodes=NODES))
    assert "line 2, has the weight 'close'" in shown.problem
    assert (len(shown.edges.rows), shown.nodes.label) == (3, "class")
    assert read(content, nodes=NODES, **choices_of(shown) | {"weight": NONE}).edge_count == 3


def test_a_role_that_cannot_be_followed_is_shown_as_the_guess():
    shown = preview(source_of(CLEAN, nodes="key,class\nX,a\nY,a\n", to="nowhere"))
    assert "no column 'nowhere'" in shown.problem
    assert (shown.edges.end, shown.nodes.label) == ("target", "class")


def test_a_workbook_with_two_edge_sheets_offers_them():
    shown = preview(source_of(workbook(May=EDGE_ROWS, June=EDGE_ROWS)))
    sheet = next(each for each in shown.others if each.role == "sheet")
    assert (sheet.options, sheet.taken, shown.edges) == (("May", "June"), "", None)
