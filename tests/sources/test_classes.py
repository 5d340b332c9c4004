"""Which values of a column are classes, which are one class, and which are none."""

import numpy as np
import pytest

from tests.sources.samples import classes, lines, npz, question, read


def chain_with(values, **roles):
    edges = "".join(f"n{k},n{k + 1}\n" for k in range(len(values) - 1))
    table = "id,class\n" + "".join(f"n{k},{value}\n" for k, value in enumerate(values))
    return {"content": edges, "nodes": table, **roles}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["NA", "EU", "AS", "NA"], ["NA", "EU", "AS", "NA"]),
        (["ok", "no", "NA"], ["ok", "no", None]),
        (["A", "AB", "O", "NA"], ["A", "AB", "O", None]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["AA", "Aa", "aa", "AA"], ["AA", "Aa", "aa", "AA"]),
        (["good", "bad", "unknown", "?", "NA"], ["good", "bad", None, None, None]),
        (["ｄｅｓｉｇｎ", "design", "Design", "sales"], ["design", "design", "design", "sales"]),
        (["-1", "1", "1"], ["-1", "1", "1"]),
        (["-1", "0", "1", "2"], [None, "0", "1", "2"]),
        (["0", "1", "NA"], ["0", "1", None]),
    ],
)
def test_a_marker_is_a_class_among_its_kin_and_no_class_among_others(values, expected):
    assert classes(read(**chain_with(values))) == expected


def test_minus_one_beside_zero_and_one_is_asked_about():
    values = ["-1", "0", "1", "1"]
    assert question(**chain_with(values)) == ("missing", ["-1", "none"])
    assert classes(read(**chain_with(values, missing="-1"))) == [None, "0", "1", "1"]
    assert classes(read(**chain_with(values, missing="none"))) == values


def test_the_role_says_exactly_which_values_are_no_class():
    graph = read(**chain_with(["good", "unknown", "tbd", "?"], missing="tbd,?"))
    assert classes(graph) == ["good", "unknown", None, None]


def test_a_boolean_graphml_class_has_two_values_however_they_are_spelt():
    nodes = "".join(
        f'<node id="n{k}"><data key="c">{value}</data></node>'
        for k, value in enumerate(["false", "0", "1", "true"])
    )
    content = (
        '<graphml><key id="c" for="node" attr.name="class" attr.type="boolean"/>'
        f'<graph>{nodes}<edge source="n0" target="n1"/></graph></graphml>'
    )
    assert classes(read(content, "g.graphml")) == ["false", "false", "true", "true"]


def test_a_pajek_partition_may_come_before_its_network():
    text = "*Partition p / *Vertices 3 / 1 / 2 / 1 / *Network n / *Vertices 3 / *Edges / 1 2 / 2 3"
    assert classes(read(lines(text), "g.paj")) == ["1", "2", "1"]


def test_one_infinite_value_does_not_drop_its_feature():
    graph = read(lines("a,b / b,c"), nodes=lines("id,ratio / a,1.5 / b,inf / c,2.5"))
    assert graph.feature_columns == ("ratio",)
    assert np.array_equal(graph.nodes["ratio"], [1.5, np.nan, 2.5], equal_nan=True)


def test_an_npz_s_arrays_find_their_roles_under_their_published_names():
    content = npz(
        edges=[[0, 1], [1, 2], [2, 3]],
        node_label=[0, 1, 0, 1],
        node_feat=np.eye(4, 3),
        train_masks=np.array([[1, 1, 0, 0], [0, 0, 1, 1]], dtype=bool),
        test_masks=np.array([[0, 0, 1, 1], [1, 0, 0, 0]], dtype=bool),
    )
    graph = read(content, "g.npz")
    assert (classes(graph), graph.feature_columns) == (["0", "1", "0", "1"], ())
    assert np.array_equal(graph.features.toarray(), np.eye(4, 3))
    assert graph.nodes[list(graph.splits)].T.to_numpy().tolist() == [
        ["train", "train", "test", "test"],
        ["test", "", "train", "train"],
    ]


def test_every_spelling_of_yes_is_one_class():
    graph = read(**chain_with(["Y", "no", "yes", "N", "yes", "no", ""]))
    assert classes(graph) == ["yes", "no", "yes", "no", "yes", "no", None]


@pytest.mark.parametrize(("in_edges", "in_table"), [("{}", "{:03}"), ("{:03}", "{}")])
def test_ids_match_although_one_file_has_lost_their_leading_zeros(in_edges, in_table):
    edges = "".join(f"{in_edges.format(k)},{in_edges.format(k + 1)}\n" for k in range(3))
    rows = "".join(f"{in_table.format(k)},{'abcd'[k]}\n" for k in (2, 0, 3, 1))
    graph = read(f"from,to\n{edges}", nodes=f"Customer No,class\n{rows}")
    assert classes(graph) == ["a", "b", "c", "d"]
