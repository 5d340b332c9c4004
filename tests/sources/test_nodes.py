"""Which nodes a file has, what they are called, and in which order they come."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch

import gcnviz
from gcnviz.errors import UserError
from gcnviz.project.file import read_project
from gcnviz.sources.files.file import File
from tests.examples import named_edges
from tests.sources.samples import (
    GEXF,
    classes,
    lines,
    question,
    read,
    source_of,
    written,
    zipped,
)

SHUFFLED = lines("source,target / 2,0 / 0,3 / 3,1")


def test_a_recorder_s_row_i_is_node_i(tmp_path):
    (tmp_path / "e.csv").write_text(SHUFFLED)
    (tmp_path / "n.csv").write_text(lines("id,class / 0,0 / 1,0 / 2,1 / 3,1"))
    model = torch.nn.Sequential(torch.nn.Identity())
    recorder = gcnviz.Recorder(model, gcnviz.load(tmp_path / "e.csv", tmp_path / "n.csv"), ["0"])
    recorder.step(model(torch.eye(2)[[0, 0, 1, 1]]))
    recorder.save(tmp_path / "r.gcnviz")
    run = read_project(File.at(tmp_path / "r.gcnviz")).run
    assert run.snapshots[-1].output.argmax(axis=1).tolist() == run.problem.classes.codes.tolist()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (lines("10 2 / 2 -1 / 9 10"), "e.txt"),
        ("graph { 10 -- 2 -- -1; 9 -- 10 }", "g.dot"),
        ('{"links": [[10, 2], [2, -1], [9, 10]]}', "g.json"),
        (lines("10 2 9 / 2 -1"), "g.adjlist"),
    ],
)
def test_numbered_nodes_are_in_the_order_of_their_numbers(content, name):
    graph = read(content, name)
    assert graph.names == ["-1", "2", "9", "10"]
    assert set(named_edges(graph)) == {("10", "2"), ("-1", "2"), ("10", "9")}


def test_a_lone_node_of_the_table_takes_its_place_among_the_numbers():
    graph = read(lines("0,3 / 3,1"), nodes=lines("id,class / 3,d / 2,c / 1,b / 0,a"))
    assert (graph.names, classes(graph)) == (["0", "1", "2", "3"], ["a", "b", "c", "d"])


def test_users_and_items_with_the_same_numbers_are_different_nodes():
    content = lines("user_id,item_id / 1,2 / 1,3 / 2,4 / 3,4")
    assert read(content).names == [f"user {k}" for k in "123"] + [f"item {k}" for k in "234"]
    assert read(content, bipartite="no").names == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    "header", ["pilot,plane", "drug_id,target_id", "user_id,user_group_id", "u,i"]
)
def test_titles_that_may_be_two_kinds_of_node_are_asked_about(header):
    content = lines(f"{header} / 1,2 / 1,3 / 2,4 / 3,4")
    assert question(content) == ("bipartite", ["no", "yes"])
    assert [read(content, bipartite=each).node_count for each in ("no", "yes")] == [4, 6]


@pytest.mark.parametrize(
    "header",
    ["source,target", "user_id,friend_id", "user_a,user_b", "u,v", "n1,n2", "row,col", "simpul,to"],
)
def test_titles_of_one_kind_of_node_share_their_names(header):
    assert read(lines(f"{header} / 1,2 / 1,3 / 2,4 / 3,4")).node_count == 4


def test_a_table_of_users_is_joined_to_the_users_alone():
    graph = read(lines("userId,movieId / 1,1 / 2,1"), nodes=lines("userId,class / 1,a / 2,b"))
    assert dict(zip(graph.names, classes(graph), strict=True)) == {
        "user 1": "a",
        "user 2": "b",
        "movie 1": None,
    }


def test_a_whole_number_is_one_node_however_it_is_written():
    graph = read(lines("source,target / 1,2.0 / 2,3.0 / 3,1.0"))
    assert (graph.names, graph.edge_count) == (["1", "2", "3"], 3)
    assert read(lines("source,target / 01,1 / 1,2")).node_count == 3


@pytest.mark.parametrize(
    "table",
    [
        "id,class / 0,a / 1,b / 2,a",
        "class,age / a,30 / b,31 / a,35",
        "a / b / a",
        "class / a / b / a",
    ],
)
def test_numpy_s_edges_meet_a_table_by_its_ids_or_by_its_rows(table):
    edges = written(lambda stream: np.savetxt(stream, [[2, 1], [1, 0]]))
    graph = read(edges, "e.txt", lines(table))
    assert (graph.names, classes(graph)) == (["0", "1", "2"], ["a", "b", "a"])


@pytest.mark.parametrize(
    ("content", "nodes"),
    [
        ("simpul,to / Ann,Bob / Bob,Cy", None),
        ("0,1 / Ann,Bob / Bob,Cy", None),
        ("보낸사람,받는사람 / Ann,Bob / Bob,Cy", None),
        (":START_ID(Person),role,:END_ID(Film),:TYPE / Ann,Neo,Bob,ACTS / Cy,Tank,Bob,ACTS", None),
        ("kto,komu / Ann,Bob / Bob,Cy", "imie,class / Ann,a / Bob,b / Cy,a"),
    ],
)
def test_a_header_is_known_by_one_title_or_by_the_node_table(content, nodes):
    graph = read(lines(content), nodes=nodes and lines(nodes))
    assert set(named_edges(graph)) == {("Ann", "Bob"), ("Bob", "Cy")}


def test_a_first_row_that_the_node_table_has_is_an_edge():
    nodes = lines("id,class / kto,a / komu,a / Ann,a / Bob,b")
    assert read(lines("kto,komu / Ann,Bob"), nodes=nodes).edge_count == 2


@pytest.mark.parametrize(
    "content",
    [
        "kto,komu / Ann,Bob / Bob,Cy",
        "3 2 / 1 2 / 1 3",
        "u,v / a,b / b,c",
        "start,a / b,c / c,end",
        "MYC,MAX / BRCA1,TP53 / TP53,MDM2",
    ],
)
def test_a_first_row_that_may_be_an_edge_is_asked_about(content):
    assert question(lines(content)) == ("header", ["yes", "no"])
    assert [read(lines(content), header=each).edge_count for each in ("yes", "no")] == [2, 3]


def test_networkx_s_adjacency_json_is_the_whole_club():
    club = nx.karate_club_graph()
    graph = read(json.dumps(nx.adjacency_data(club)), "g.json")
    assert np.array_equal(graph.adjacency.toarray(), nx.to_numpy_array(club))


def test_a_git_lfs_pointer_is_refused_as_one():
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 12345\n"
    for content, nodes in ((pointer, None), (SHUFFLED, pointer)):
        with pytest.raises(UserError, match=r"is a Git LFS pointer.*git lfs pull"):
            read(content, nodes=nodes)


@pytest.mark.parametrize(
    "letter",
    [
        "Dear Ann,\n\nthank you for the data. I will look at it on Monday.\n\nBest wishes,\nBob\n",
        "Dear Ann,\nThanks, that helps.\nRegards, Bob\n",
        "Hello there\nplease find the graph attached\nkind regards\n",
    ],
)
def test_a_letter_is_no_graph(letter):
    with pytest.raises(UserError):
        read(letter, "letter.txt")


def test_names_that_end_in_a_full_stop_are_no_letter():
    content = lines("Apple Inc.,Foxconn / Sony Corp.,TSMC")
    assert question(content)[0] == "header"


def test_a_bare_table_of_numbers_or_words_loses_no_column_and_no_row():
    graph = read(SHUFFLED, nodes=lines("5.1,3.5,1.4 / 4.9,3.0,1.3 / 4.7,3.2,1.2 / 4.6,3.1,1.5"))
    assert graph.nodes[list(graph.feature_columns)].iloc[0].tolist() == [5.1, 3.5, 1.4]
    assert classes(read(SHUFFLED, nodes=lines("r / b / b / b"))) == ["r", "b", "b", "b"]


def test_any_column_can_give_the_shown_names():
    nodes = lines("id,who,class / 0,Ann,a / 1,Bob,b / 2,Ann,a / 3,,b")
    graph = replace(source_of(SHUFFLED, nodes=nodes), choices={"name": "who"}).load()
    assert graph.names == ["Ann (0)", "Bob", "Ann (2)", "3"]
    assert ("3", "Bob") in named_edges(graph)
    by_id = replace(source_of(GEXF, "g.gexf"), choices={"name": "none"}).load()
    assert by_id.names == ["n0", "n1", "n2"]


def test_short_text_in_an_old_encoding_is_right_or_else_asked_about():
    clear = lines("from,to / Muñoz,Søren / Søren,Ann").encode("cp1252")
    assert read(clear).names == ["Muñoz", "Søren", "Ann"]
    doubtful = lines("from,to / Muñoz,Søren / Søren,José / José,Zoë / Ann,Müller").encode("cp1252")
    role, answers = question(doubtful)
    firsts = {read(doubtful, encoding=each).names[0] for each in answers}
    assert (role, firsts) == ("encoding", {"Muñoz", "Muńoz"})


def test_a_table_in_a_doubtful_encoding_is_not_passed_over_for_another():
    doubtful = lines("from,to / Muñoz,Bob / Bob,Cy").encode("cp1252")
    assert question(zipped({"a.csv": doubtful, "b.csv": SHUFFLED}))[0] == "sheet"


def test_an_encoding_applies_only_to_the_file_that_is_not_unicode():
    nodes = lines("id,class / Muñoz,a / Søren,b").encode("cp1252")
    assert classes(read(lines("from,to / Muñoz,Søren"), nodes=nodes, encoding="cp1252")) == [*"ab"]
