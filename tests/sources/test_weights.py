"""Which numbers of a file are weights, and what each edge then weighs."""

import numpy as np
import pytest

from gcnviz.errors import UserError
from tests.examples import named_edges
from tests.sources.samples import lines, npz, question, read


def weights(text, name="edges.csv", **roles):
    return read(lines(text), name, **roles).weights.tolist()


def test_a_flag_is_no_weight_and_deletes_no_edge():
    graph = read(lines("source,target,is_fraud / a,b,0 / b,c,0 / c,d,1 / d,a,0"))
    assert (graph.weights.tolist(), graph.edges["is_fraud"].sum()) == ([1, 1, 1, 1], 1)


@pytest.mark.parametrize("title", ["distance_km", "p_value", "calls", "Year", "ID"])
def test_a_titled_column_is_no_weight_unless_it_is_chosen(title):
    text = f"from,to,{title} / a,b,4 / b,c,6"
    assert (weights(text), weights(text, weight=title)) == ([1, 1], [4, 6])


@pytest.mark.parametrize("title", ["Weight", "combined_score", "value", "count", "edge weight"])
def test_a_weight_s_name_makes_it_the_weight(title):
    assert weights(f"from,to,{title} / a,b,4 / b,c,6") == [4, 6]


@pytest.mark.parametrize("cell", ["0", "heavy", "inf", "1e308"])
def test_a_guess_deletes_no_edge_and_refuses_no_file(cell):
    assert weights(f"a,b,4 / b,c,{cell} / c,d,2 / d,a,3") == [1, 1, 1, 1]


def test_zeros_under_a_title_that_may_be_a_weight_are_asked_about():
    text = "from,to,score / a,b,0 / b,c,6"
    assert question(lines(text)) == ("weight", ["score", "none"])
    assert (weights(text, weight="score"), weights(text, weight="none")) == ([6], [1, 1])


def test_a_zero_among_untitled_correlations_is_asked_about():
    assert question(lines("a,b,0.8 / b,c,-0.8 / c,d,0 / d,a,-0.5"))[0] == "weight"


def test_a_score_that_is_not_all_numbers_is_no_weight():
    assert weights("from,to,score / a,b,high / b,c,3 / c,d,5") == [1, 1, 1]


def test_a_column_of_signs_makes_negative_edges():
    assert weights("# FromNodeId\tToNodeId\tSign / 0\t1\t-1 / 1\t2\t1") == [-1, 1]


@pytest.mark.parametrize("blank", ["", "\\N", "NA", "null"])
def test_a_blank_weight_is_the_median(blank):
    found = weights(f"from,to,weight / a,b,0.002 / b,c,{blank} / c,d,0.003")
    assert found == pytest.approx([0.002, 0.0025, 0.003])


def test_an_edge_without_a_weight_weighs_one_where_the_format_says_so():
    assert weights("graph { a -- b [weight=3]; b -- c }", "g.dot") == [3, 1]
    assert weights("*Vertices 3 / *Edges / 1 2 3 / 2 3", "g.net") == [3, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b,3 / b,a,4 / c,d,3 / c,d,4", [7, 7]),
        ("a,b,3 / b,a,3 / c,d,4 / d,c,4", [3, 4]),
        ("a,b,3 / b,a,3 / c,d,4", [6, 4]),
        ("a,b,1 / b,a,1 / a,b,1 / c,d,1", [1, 1]),
        ("a,b,5 / a,b,-2 / c,d,-1 / c,d,-2", [3, -3]),
        ("a,b,5 / a,b,-5 / c,d,2", [2]),
    ],
)
def test_repeats_add_up_with_their_signs_unless_all_are_listed_both_ways(text, expected):
    assert weights(f"from,to,weight / {text}") == expected


def test_a_repeat_replaces_in_a_strict_dot_graph_and_adds_in_another():
    body = "graph { a -- b [weight=3]; b -- a [weight=4] }"
    assert (weights(f"strict {body}", "g.dot"), weights(body, "g.dot")) == ([4], [7])


def test_a_negative_edge_is_kept_but_is_not_in_the_adjacency_matrix():
    graph = read(lines("from,to,weight / a,b,0.8 / b,c,-0.8"))
    assert named_edges(graph) == {("a", "b"): 0.8, ("b", "c"): -0.8}
    assert graph.adjacency.toarray().tolist() == [[0, 0.8, 0], [0.8, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0.125", "0.25", "0,5"], [0.125, 0.25, 0.5]),
        (["1,5", "1.200", "2"], [1.5, 1200, 2]),
        (["1.250,5", "2", "3"], [1250.5, 2, 3]),
        (["0,125", "1,250", "2"], [0.125, 1.25, 2]),
        (["1,250.5", "1,200", "2"], [1250.5, 1200, 2]),
        (["1 200", "1e-3", "2"], [1200, 0.001, 2]),
    ],
)
def test_a_number_is_read_by_its_own_marks_or_else_by_its_column_s(cells, expected):
    assert weights("a;b;{} / b;c;{} / c;d;{}".format(*cells)) == expected


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("a;b;1,250 / b;c;2,375", [1250, 2375], [1.25, 2.375]),
        ("a;b;1.200 / b;c;950", [1.2, 950], [1200, 950]),
    ],
)
def test_a_mark_that_may_be_for_thousands_is_asked_about(text, point, comma):
    assert question(lines(text)) == ("decimal", ["point", "comma"])
    assert (weights(text, decimal="point"), weights(text, decimal="comma")) == (point, comma)


def test_three_decimals_as_a_program_writes_them_are_no_doubt():
    assert weights("a,b,1.250 / b,c,2.375") == [1.25, 2.375]


def test_a_list_in_another_column_does_not_turn_decimals_into_thousands():
    assert weights('from,to,weight,months / a,b,1.125,"3,5" / b,c,2.375,"4,7"') == [1.125, 2.375]
    assert weights("from;to;weight;rate / a;b;1,125;3,5 / b;c;2,375;4,7") == [1.125, 2.375]
    assert weights("from,to,weight / a,b,1.250 / b,c,2") == [1.25, 2]


def test_an_unknown_decimal_mark_is_refused():
    with pytest.raises(UserError, match="choose from 'point', 'comma'"):
        weights("a,b,2", decimal="dot")


def test_an_npz_gives_its_edge_weights():
    content = npz(edge_index=[[0, 1, 1, 2], [1, 0, 2, 1]], edge_weight=np.array([2, 2, 5, 5.0]))
    assert read(content, "g.npz").weights.tolist() == [2, 5]
