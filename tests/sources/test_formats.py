import bz2
import gzip
import json
import lzma
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch

import gcnviz
from gcnviz.errors import UserError
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.npy import array_bytes
from gcnviz.sources.files.tables.embeddings import read_embeddings
from tests.examples import named_edges
from tests.sources import samples
from tests.sources.samples import (
    CLEAN,
    EDGE_ROWS,
    GEXF,
    MATRIX,
    MATRIX_MARKET,
    NODE_ROWS,
    NODES,
    PAJEK,
    TRIANGLE,
    classes,
    mat,
    npz,
    read,
    workbook,
    written,
    zipped,
)

CLUBS = ["red", "blue", "red"]
WITH_CLASSES = {
    "g.gexf": GEXF,
    "g.net": PAJEK,
    "g.dot": samples.DOT,
    "names.json": samples.D3_BY_NAME,
    "places.json": samples.D3_BY_PLACE,
    "g.cyjs": samples.CYTOSCAPE,
    "list.json": samples.CYTOSCAPE_LIST,
    "g.xlsx": workbook(Notes=[["From May"]], People=NODE_ROWS, Sheet3=EDGE_ROWS),
    "g.zip": zipped({"d/ties.csv": CLEAN, "d/people.csv": "id,class\nAnn,red\nBob,blue\nCy,red"}),
}


@pytest.mark.parametrize("name", WITH_CLASSES)
@pytest.mark.parametrize("is_packed", [False, True])
def test_a_format_is_known_by_its_content_and_gives_names_weights_and_classes(name, is_packed):
    content = samples.as_bytes(WITH_CLASSES[name])
    graph = read(gzip.compress(content), "download") if is_packed else read(content, name)
    assert named_edges(graph) == TRIANGLE
    assert classes(graph) == CLUBS


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a/e.txt": data})]
)
def test_an_edge_list_and_its_node_table_may_be_packed(pack):
    graph = read(pack(CLEAN.encode()), nodes=pack(NODES.encode()))
    assert (named_edges(graph), classes(graph)) == (TRIANGLE, [*CLUBS, None])


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (nx.write_graphml, "g.graphml"),
        (nx.write_gexf, "g.gexf"),
        (nx.write_gml, "g.gml"),
        (nx.write_pajek, "g.net"),
        (nx.nx_pydot.write_dot, "g.dot"),
        (lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))), "g.json"),
        (lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))), "g.cyjs"),
    ],
)
def test_what_networkx_writes_is_read_whole(tmp_path, write, name):
    club = nx.karate_club_graph()
    write(club, tmp_path / name)
    graph = gcnviz.load(tmp_path / name)
    assert np.array_equal(graph.adjacency.toarray(), nx.to_numpy_array(club))
    assert classes(graph) == [side for _, side in club.nodes(data="club")]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (",a,b,c\na,0,1.5,0.25\nb,1.5,0,2\nc,0.25,2,0\n", "m.csv"),
        ("Who;a;b;c\na;;1,5;0,25\nb;;;2\nc;;;\n", "m.csv"),
        (",c,a,b\na,0.25,0,1.5\nb,2,1.5,0\nc,0,0.25,2\n", "m.csv"),
        (",a,b,c,note\na,0,1.5,0.25,ok\nb,1.5,0,2,\nc,0.25,2,0,new\n", "m.csv"),
        (",0,1,2\n0,0,1.5,0.25\n1,1.5,0,2\n2,0.25,2,0\n", "m.csv"),
        ('"V1" "V2" "V3"\n"1" 0 1.5 0.25\n"2" 1.5 0 2\n"3" 0.25 2 0\n', "m.txt"),
        ("a,b,c\n0,1.5,0.25\n1.5,0,2\n0.25,2,0\n", "m.csv"),
        ("0 1.5 0.25\n1.5 0 2\n0.25 2 0\n", "m.mat"),
        (MATRIX_MARKET, "m.mtx"),
        (MATRIX_MARKET[1:].replace("real", "pattern").replace("\n", "\r\n"), "m.edges"),
        (MATRIX_MARKET.replace("3 3 3", "3 3 4") + "1 2 1.5\n", "both triangles.mtx"),
        ("%%MatrixMarket matrix array real symmetric\n3 3\n0\n1.5\n.25\n0\n2\n0\n", "m.mtx"),
        ("*Vertices 3\n*Matrix\n0 1.5 0.25\n1.5 0 2\n0.25 2 0\n", "m.net"),
        *(
            (samples.sparse_npz(kind), f"{kind}.npz")
            for kind in ("csr", "csc", "coo", "dia", "bsr")
        ),
        (npz(adj=MATRIX, similar=np.eye(3)), "m.npz"),
        (written(lambda stream: np.save(stream, MATRIX)), "m.npy"),
        (workbook(M=[[None, *"abc"], *([n, *r] for n, r in zip("abc", MATRIX, strict=True))]), "m"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_an_adjacency_matrix_reads_the_same_however_it_was_saved(content, name):
    assert np.array_equal(read(content, name).adjacency.toarray(), MATRIX)


def test_three_edges_of_three_numbers_are_not_a_matrix_unless_the_user_says_so():
    content = "1 2 5\n2 3 1\n3 4 2\n"
    assert (read(content).node_count, read(content, format="matrix").node_count) == (4, 3)


def test_a_matrix_whose_rows_and_columns_differ_has_two_kinds_of_node():
    graph = read(",chess,golf,polo\nAnn,1,0,1\nBob,0,1,0\n")
    assert set(named_edges(graph)) == {("Ann", "chess"), ("Ann", "polo"), ("Bob", "golf")}


def test_a_mat_file_of_one_sparse_matrix():
    graph = read(mat(A=scipy.sparse.csc_array(MATRIX)), "g.mat")
    assert np.array_equal(graph.adjacency.toarray(), MATRIX)


def test_a_mat_file_gives_the_matrix_in_a_struct_with_names_classes_features_and_places():
    places = np.array([[0.0, 0], [1, 0], [0, 2]])
    problem = {"A": scipy.sparse.csc_array(MATRIX), "xy": places}
    names = np.array(["Ann", "Bob", "Cy"], dtype=object)
    content = mat(Problem=problem, names=names, group=np.eye(2)[[0, 1, 0]], X=np.eye(3, 4))
    graph = read(content, "g.mat")
    assert (named_edges(graph), classes(graph)) == (TRIANGLE, ["1", "2", "1"])
    assert np.array_equal(graph.positions, places)
    assert np.array_equal(graph.features.toarray(), np.eye(3, 4))


def test_an_npz_may_list_its_edges_and_a_pickled_extra_is_left_unread():
    content = npz(edge_index=[[0, 1], [1, 2]], y=[0, 1, 0], extra=np.array({}, dtype=object))
    graph = read(content, "g.npz")
    assert (graph.pairs.tolist(), classes(graph)) == ([[0, 1], [1, 2]], ["0", "1", "0"])
    assert "Variables not used: 'extra'." in graph.notes


def test_sif_and_pajek_lists_name_several_neighbours_on_a_row():
    star = {("a", "b"): 1, ("a", "c d"): 1}
    sif = read("a\tpp\tb\tc d\nlone\n", "g.sif")
    pajek = read('*vertices 4\n1 a\n2 b\n3 "c d"\n*edgeslist\n1 2 3\n', "g.net")
    assert [(named_edges(each), each.node_count) for each in (sif, pajek)] == [(star, 4)] * 2


def test_a_dot_cluster_is_a_class():
    graph = read("digraph { subgraph cluster_a { x -> y } subgraph cluster_b { z } y -> z }", "g")
    assert classes(graph) == ["cluster_a", "cluster_a", "cluster_b"]


def test_a_dot_label_is_a_name_and_not_a_class():
    graph = read('graph { a [label="Ann"]; a -- b }', "g.gv")
    assert (graph.names, graph.target) == (["Ann", "b"], "")


def test_a_drawing_keeps_its_places_with_y_pointing_up():
    assert read(GEXF, "g.gexf").positions.tolist() == [[0, 0], [1, 0], [0, 2]]
    assert read(PAJEK, "g.net").positions.tolist() == [[0.1, -0.1], [0.9, -0.1], [0.5, -0.9]]


@pytest.mark.parametrize(
    "content",
    [
        "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 weight 2 ]\n"
        "edge [ source 1 target 0 weight 3 ] ]",
        '<graphml><graph edgedefault="undirected"><edge source="0" target="1"><data key="weight">2'
        '</data></edge><edge source="1" target="0"><data key="weight">3</data></edge>'
        "</graph></graphml>",
    ],
)
def test_the_two_directions_of_a_graph_file_add_up(content):
    assert read(content, "g").weights.tolist() == [5]


@pytest.mark.parametrize("keys", [("n0", "n1", "n2"), ("Ann", "Bob", "Cy")])
def test_a_node_table_may_use_a_graph_file_s_ids_or_its_labels(keys):
    graph = read(GEXF, "g.gexf", "id,class\n{2},c\n{0},a\n{1},a\n".format(*keys))
    assert (graph.names, classes(graph)) == (["Ann", "Bob", "Cy"], ["a", "a", "c"])


def test_a_linqs_folder_gives_features_and_classes_and_keeps_a_paper_without_them(tmp_path):
    (tmp_path / "toy.cites").write_text("31\t7\n7\tx9\n")
    (tmp_path / "toy.content").write_text("7\t0\t1\t1\tTheory\n31\t1\t0\t0\tAgents\n")
    (tmp_path / "README").write_text("Rows are cited, citing.")
    graph = gcnviz.load(tmp_path)
    assert (graph.names, classes(graph)) == (["31", "7", "x9"], ["Agents", "Theory", None])
    assert graph.features.toarray().tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]


def test_a_workbook_keeps_numbered_names_whole_under_a_title():
    rows = [["Calls"], [], [None, "From", "To"], [None, 1.0, "01"], [], [None, 1, 2.5]]
    assert read(workbook(Sheet=rows), "g.xlsx").names == ["1", "01", "2.5"]


def test_a_node_table_and_embeddings_may_be_workbooks():
    graph = read(CLEAN, nodes=workbook(Edges=EDGE_ROWS, Nodes=NODE_ROWS))
    book = workbook(Sheet=[["id", "u", "v"], ["Cy", 5, 6], ["Ann", 1, 2], ["Bob", 3, 4]])
    values, _ = read_embeddings(File("e.xlsx.gz", gzip.compress(book)), graph)
    assert (classes(graph), values.tolist()) == (CLUBS, [[1, 2], [3, 4], [5, 6]])


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (GEXF.replace('"2"/>', '"two"/>'), "g.gexf", "at edge 2 has the weight 'two'"),
        (GEXF.replace('source="n0"', ""), "g.gexf", "<edge> without its source"),
        (PAJEK.replace("2 3 2", "2 9 2"), "g.net", "line 10, does not name two of the 3"),
        (PAJEK.replace("1 2 1.5", "1 2 inf"), "g.net", "line 9, has the weight 'inf'"),
        (samples.GML.replace("id 3", "id 3 ="), "g.gml", "line 4, is not valid GML"),
        ("graph {\n a -- b [\n}", "g.dot", "line 3, is not valid DOT"),
        (samples.D3_BY_NAME[:50], "g.json", "line 5, is not valid JSON"),
        ('{"rows": []}', "g.json", 'no lists of "nodes" and "links"'),
        (MATRIX_MARKET.replace("1.5", "1,5"), "m.mtx", "line 3, has ','"),
        (MATRIX_MARKET.replace("3 3 3", "3 4 3"), "m.mtx", "is 3 × 4"),
        (MATRIX_MARKET.replace("3 3 3", "3 3 90"), "m.mtx", "cut short of the 90 entries"),
        (",a,b,c\na,0,1,1\nb,1,0,x\nc,1,1,0\n", "m.csv", "line 3, has the entry 'x'"),
        (",a,b,c\na,0,1,1\nb,1,0,1\n", "m.csv", "does not name 'c' once as a row"),
        ("0 1 0 0 1 1\n1 0 1 0 0 0\n", "m.txt", "a matrix must be square"),
        (array_bytes(np.array([[0, 1, 1], [1, 1, 0], [0, 0, 1], [0, 1, 0]])), "m.npy", "is 4 × 3"),
        (npz(one=MATRIX, two=MATRIX), "m.npz", "several matrices.*set variable to 'one' or 'two'"),
        (npz(data=[1.0], indices=[7], indptr=[0, 1, 1], shape=[2, 2]), "m.npz", "not valid NumPy"),
        (mat(A=MATRIX)[:150], "m.mat", "not a whole MATLAB file"),
        (b"MATLAB 7.3 MAT-file", "m.mat", "option -v7"),
        (workbook(May=EDGE_ROWS, June=EDGE_ROWS), "b.xlsx", "set sheet to 'May' or 'June'"),
        (workbook(A=[*EDGE_ROWS, ["Cy"]], B=NODE_ROWS), "b.xlsx", r"\(sheet A\), line 5, lacks"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "b.xls", "save it as xlsx"),
        (gzip.compress(CLEAN.encode())[:-9], "e.gz", "damaged or locked archive"),
        (pickle.dumps(nx.path_graph(3)), "graph.dat", "gcnviz.Recorder"),
        (pickle.dumps([], protocol=0), "graph.pkl", "gcnviz.Recorder"),
        (written(lambda stream: torch.save(torch.eye(2), stream)), "model", "gcnviz.Recorder"),
        (npz(graph=np.array({}, dtype=object)), "g.npz", "gcnviz.Recorder"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_line_and_the_cause(content, name, message):
    with pytest.raises(UserError, match=f"^{name}.*{message}"):
        read(content, name)


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("graph { a -- {b, c} }", "g.dot", {("a", "b"): 1, ("a", "c"): 1}),
        ("graph { a -- b [weight=3;len=2] }", "g.dot", {("a", "b"): 3}),
        ("digraph { -1 -> 2 }", "g.dot", {("-1", "2"): 1}),
        ("*Vertices 3\n*Arcs\n1: 1 2 1\n2: 2 3 4\n", "g.net", {("1", "2"): 1, ("2", "3"): 4}),
        (MATRIX_MARKET.replace("3 3 3", "3 3 1")[:54] + "2 1 +1.5", "m.mtx", {("1", "2"): 1.5}),
        (array_bytes(np.array([[0, 1], [1, 2]])), "edge_index.npy", {("0", "1"): 1, ("1", "2"): 1}),
        (array_bytes(np.array([[0, 1, 1], [1, 0, 2]])), "a.npy", {("0", "1"): 1, ("1", "2"): 1}),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_the_less_usual_syntax_of_a_format_is_read(content, name, expected):
    assert named_edges(read(content, name)) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_workbook_s_sheets_are_told_apart_by_what_they_hold(order):
    sheets = {
        "Tabelle1": [["wer", "Abteilung"], *NODE_ROWS[1:]],
        "Tabelle2": [["wer", "mit wem"], *(row[:2] for row in EDGE_ROWS[1:])],
    }
    graph = read(workbook(**dict(list(sheets.items())[::order])), "b.xlsx")
    assert (set(named_edges(graph)), classes(graph)) == (set(TRIANGLE), CLUBS)


def test_yed_s_gml_is_the_right_way_up():
    nodes = "node [ id 0 graphics [ x 0 y 10 ] ] node [ id 1 graphics [ x 5 y 90 ] ]"
    graph = read(f'Creator "yFiles"\ngraph [ {nodes} edge [ source 0 target 1 ] ]', "g.gml")
    assert graph.positions.tolist() == [[0, -10], [5, -90]]


def test_node2vec_s_embeddings_are_the_features_of_their_nodes():
    table = File("n.emb", b"3 2\n2 0.1 0.5\n1 0.2 0.6\n3 0.3 0.7\n")
    graph = read("1 2\n2 3\n", nodes=table)
    values = graph.nodes[list(graph.feature_columns)].to_numpy()
    assert (graph.target, values.tolist()) == ("", [[0.2, 0.6], [0.1, 0.5], [0.3, 0.7]])


def test_an_array_s_row_i_describes_node_i():
    graph = read("2 1\n1 0\n", nodes=File("x.npy", array_bytes(MATRIX)))
    assert np.array_equal(graph.features.toarray(), MATRIX)
    assert classes(read("2 1\n1 0\n", nodes=File("y.npy", array_bytes(np.r_[4, 4, 7])))) == [*"447"]
    with pytest.raises(UserError, match="3 rows without ids"):
        read(CLEAN, nodes=File("x.npy", array_bytes(MATRIX)))


def test_a_column_of_lists_in_parquet_is_the_feature_matrix():
    table = pd.DataFrame({"id": [0, 1], "x": [[0.5, 2], [0.25, 4]]}).to_parquet()
    assert read("1 0\n", nodes=table).features.toarray().tolist() == [[0.5, 2], [0.25, 4]]


def test_json_may_list_the_features_that_each_node_has():
    graph = read("1 0\n", nodes=File("f.json", b'{"0": [3, 5], "1": [5]}'))
    assert graph.features.toarray().tolist() == [[0, 0, 0, 1, 0, 1], [0, 0, 0, 0, 0, 1]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_ogb_folder_is_a_set_whose_graphs_each_count_from_zero(tmp_path, pack):
    (tmp_path / "raw").mkdir()
    for name, text in samples.OGB.items():
        suffix = "" if pack is bytes else ".gz"
        (tmp_path / "raw" / (name + suffix)).write_bytes(pack(text.encode()))
    graphs = gcnviz.load(tmp_path)
    assert [graphs.member(k).pairs.tolist() for k in (0, 1)] == [[[0, 1], [1, 2]], [[0, 1]]]
    assert (graphs.union.node_count, graphs.table[graphs.target].tolist()) == (5, [0, 1])


def test_a_tu_set_may_have_several_columns_of_node_labels():
    files = {"T_A.txt": "1, 2\n3, 4\n", "T_graph_indicator.txt": "1\n1\n2\n2\n"}
    graphs = read(zipped(files | {"T_node_labels.txt": "0, 7\n1, 7\n1, 8\n0, 9\n"}), "t.zip")
    assert graphs.union.nodes.to_numpy().tolist() == [[0, 7], [1, 7], [1, 8], [0, 9]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<?xml version="1.0"?>\n<graph label="n"><node id="1"/></graph>', "is XGMML.*as GraphML"),
        ('[{"numberVerification": []}, {"nodes": [{"@id": 1}]}]', "is CX.*as GraphML"),
        ("DL n=3 format=edgelist1\ndata:\n1 2\n2 3\n", "is UCINET DL.*as Pajek"),
    ],
)
def test_a_format_that_is_not_read_is_named_with_what_to_save_instead(content, message):
    with pytest.raises(UserError, match=message):
        read(content, "download")
