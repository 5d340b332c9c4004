import json

import pytest

import gcnviz
from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features
from gcnviz.settings import Settings
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from tests.examples import named_edges
from tests.sources.samples import CLEAN, GML, GRAPHML, NODES, TRIANGLE, classes, read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("source,target,weight", " SOURCE , Target ,WEIGHT"),
        CLEAN.replace("source,target", "who,whom"),
        CLEAN.replace(",", ",,"),
        CLEAN.replace("Bob,Cy", "Bob\N{NO-BREAK SPACE},Cy"),
        "# source,target,time,weight\nAnn,Bob,7,1.5\nBob,Cy,8,2\nCy,Ann,9,0.25\n",
        "Ann Bob {'weight': 1.5}\nBob Cy {'a': 'b', 'weight': 2}\nCy Ann {'weight': 0.25}\n",
        '"from" "to" "weight"\n"1" "Ann" "Bob" 1.5\n"2" "Bob" "Cy" 2\n"3" "Cy" "Ann" 0.25\n',
        "Ann Bob 1.5 # the first of them\nBob Cy 2\nCy Ann 0.25\n",
        CLEAN.partition("\n")[2],
        CLEAN + "source,target,weight\n",
        CLEAN.encode("utf-16"),
        "Ann\tBob 1.5\nBob Cy\t2\nCy \t Ann\t0.25\n",
        "Ann\tBob\t1.5\nBob Cy 2\nCy\tAnn\t0.25\n",
        f"```csv\n{CLEAN}```\n",
        "[('Ann', 'Bob', 1.5), ('Bob', 'Cy', 2),\n ('Cy', 'Ann', 0.25)]",
        CLEAN + "Total,,3.75\n",
        CLEAN.replace("source,target,weight", "출발,도착,가중치").encode("cp949"),
        CLEAN.encode("utf-8-sig"),
        "Friends, as of May\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# Nodes: 3\n% a comment\n" + CLEAN + "# the end\n",
        "Who knows whom in the club\nAnn Bob 1.5\nBob Cy 2\nCy Ann 0.25\n",
        "weight,type,to,from\n1.5,a,Bob,Ann\n2,a,Cy,Bob\n0.25,a,Ann,Cy\n",
        '"","a","b","weight"\n"1","Ann","Bob",1.5\n"2","Bob","Cy",2\n"3","Cy","Ann",0.25\n',
    ],
)
def test_an_edge_list_reads_the_same_however_it_was_saved(content):
    graph = read(content)
    assert named_edges(graph) == TRIANGLE
    assert graph.names == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["01", "1", "1.0"], "utf-8"),
        (["NA", "null", "None"], "utf-8"),
        (["#python", "#graphs", "%20"], "utf-8"),
        (["<b>x</b>", "=1+1", "O'Neil"], "utf-8"),
        (["김철수", "이영희", "박민수"], "cp949"),
        (["José", "François", "Müller"], "cp1252"),
    ],
)
def test_names_are_text(names, encoding):
    a, b, c = names
    assert read(f"from,to\n{a},{b}\n{b},{c}\n".encode(encoding)).names == names


def test_letter_case_tells_nodes_apart_but_not_classes_and_both_are_noted():
    graph = read("a,A\nA,b\nb,c\n", nodes="id,class\na,RED\nA,red\nb,red\nc,blue\n")
    assert classes(graph) == ["red", "red", "red", "blue"]
    assert sum("letter case" in note for note in graph.notes) == 2


def test_a_word_among_numbers_is_pointed_out():
    graph = read(CLEAN, nodes=NODES.replace("40", "about 40"))
    assert "Read 'age' as text, because 'Bob' has 'about 40'." in graph.notes


def test_columns_can_be_named():
    content = "year,a,b,calls\n2020,Ann,Bob,4\n2021,Bob,Cy,6\n"
    graph = read(content, **{"from": "A", "to": "3", "weight": "calls"})
    assert named_edges(graph) == {("Ann", "Bob"): 4, ("Bob", "Cy"): 6}
    assert not read(CLEAN, weight="none").is_weighted


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "e.csv", "e.csv is empty"),
        (" \n\n", "e.csv", "is empty"),
        ("# only a comment\n", "e.csv", "only comments"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "e.csv", "not a text file"),
        (CLEAN * 9 + "a\0,b\n", "e.csv", "not a text file"),
        ("source,target,weight\n,b,1\n,c,2\n", "e.csv", "line 2, lacks a node name"),
        ("from,to,weight\na,b,1e308\n", "e.csv", "too large to compute with"),
        pytest.param("a," + "b" * 200_000, "e.csv", "is not a table", id="huge cell"),
        ("source,target\n", "e.csv", "a header and no edges"),
        ("one\ntwo\n", "e.csv", "has one column"),
        ("a,b\nb,c\n\nc\nd,e\n", "e.csv", "line 4, lacks a node name"),
        (CLEAN + "Cy,Dee,inf\n", "e.csv", "line 5, has the weight 'inf'"),
        (CLEAN + "Cy,Dee,heavy\n", "e.csv", "line 5, has the weight 'heavy'"),
        ("a,b\n" * 50 + "a,b,c,d\n", "e.csv", "line 51, has 4 cells"),
        ('a,b\nb,"c\nc,d\n', "e.csv", "line 2, has a quotation mark"),
        ("target,weight\na,1\n", "e.csv", "'weight' where a node should be"),
        (GRAPHML[:400], "g.graphml", "line 7, is not valid XML"),
        ("<html><p>Not found</p></html>", "g.graphml", "not valid GraphML"),
        (GML[:-20], "g.gml", "not valid GML"),
        ("a b\n", "g.sif", "line 1, has two names"),
    ],
)
def test_a_bad_file_gets_one_sentence_with_the_cause(content, name, message):
    with pytest.raises(UserError, match=message) as raised:
        read(content, name)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(("content", "name"), [(GRAPHML, "g.xml"), (GML, "G.GML"), (GML, "g.txt")])
def test_graphml_and_gml_give_names_weights_and_classes(content, name):
    graph = read(content, name)
    assert named_edges(graph) == TRIANGLE
    assert classes(graph) == ["red", "blue", "red"]


def test_a_directed_file_says_that_it_was_made_undirected():
    assert "made undirected" in " ".join(read(GRAPHML, "g.graphml").notes)


@pytest.mark.parametrize(
    "table",
    [
        NODES,
        NODES.replace(",", ";").replace("id;class", "Name;CLASS"),
        f"Members\n\n{NODES}\n,,,\n",
        NODES + "Total,,180,\n",
    ],
)
def test_a_node_table_gives_classes_features_and_lone_nodes(table):
    graph = read(CLEAN, nodes=table)
    assert graph.names == ["Ann", "Bob", "Cy", "Dee"]
    assert classes(graph) == ["red", "blue", "red", None]
    assert graph.feature_columns == ("age", "team")


def test_the_column_being_predicted_is_never_a_feature():
    graph = read(CLEAN, nodes=NODES)
    assert given_features(graph, Settings()).shape[1] == 3
    assert given_features(graph, Settings(target="TEAM")).shape[1] == 1


def test_a_node_table_may_hold_the_split_and_the_positions():
    table = "name,label,set,x,y\nAnn,a,Train,0,0\nBob,b,val,1,0\nCy,a,test,0,2\n"
    graph = read(CLEAN, nodes=table)
    assert graph.nodes[graph.splits[0]].tolist() == ["train", "validation", "test"]
    assert graph.positions.tolist() == [[0, 0], [1, 0], [0, 2]]
    assert graph.feature_columns == ()


def test_a_node_table_needs_no_header():
    assert classes(read(CLEAN, nodes="Ann red\nBob blue\nCy red\n")) == ["red", "blue", "red"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,class\nX,a\nY,b\n", "names few or none of the graph's nodes"),
        (NODES + "Ann,blue,1,x\n", "line 6, describes 'Ann' a second time"),
    ],
)
def test_a_node_table_that_does_not_fit_is_refused(table, message):
    with pytest.raises(UserError, match=message):
        read(CLEAN, nodes=table)


def test_all_the_public_files_give_their_known_counts(shared):
    folder = shared / "graph-files"
    known = json.loads((folder / "expected.json").read_text())
    found = {}
    for name, file in known.items():
        graph = gcnviz.load(
            folder / name, folder / file["nodes_file"] if "nodes_file" in file else None
        )
        is_directed = any("was directed" in note for note in graph.notes)
        counts = graph.node_count, graph.edge_count, graph.self_loops, graph.is_weighted
        found[name] = [*counts, is_directed]
    facts = ("nodes", "edges", "self_loops", "weighted", "directed")
    assert len(found) >= 25
    assert found == {name: [file[fact] for fact in facts] for name, file in known.items()}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("from_user,to_user\na,b\nb,c\n", ["a", "b", "c"]),
        ("Year,Origin Airport,Destination Airport\nMay,a,b\nMay,b,c\n", ["a", "b", "c"]),
        ("BRCA1,BRCA2\nBRCA2,TP53\n", ["BRCA1", "BRCA2", "TP53"]),
        ("protein1,protein2\na,b\nb,c\n", ["a", "b", "c"]),
        (",0,1\n0,a,b\n1,b,c\n", ["a", "b", "c"]),
        ("node1,node2\nnode2,node3\n", ["node1", "node2", "node3"]),
    ],
)
def test_a_pair_of_titles_is_a_header_unless_they_are_nodes(content, names):
    assert read(content).names == names


def test_a_gml_weight_may_have_an_exponent_and_no_point():
    assert read(GML.replace("1.5", "2e+06"), "g.gml").weights.max() == 2e6


def test_a_node_table_is_joined_on_its_names_and_not_its_row_numbers():
    graph = read("0 1\n1 2\n2 3\n", nodes=",id,class\n0,1,a\n1,2,b\n2,3,a\n3,4,b\n")
    assert classes(graph) == [None, "a", "b", "a", "b"]


def test_a_copy_of_the_classes_is_not_a_feature():
    graph = read(CLEAN, nodes="id,label,label_id,age\nAnn,x,7,1\nBob,y,3,2\nCy,x,7,3\n")
    assert given_features(graph, Settings()).shape[1] == 1


@pytest.mark.parametrize(
    "table",
    [
        "id,class,split\nAnn,0,train\nBob,1,test\nCy,-1,none\n",
        "id,class,train_mask,test_mask\nAnn,0,True,False\nBob,1,False,True\nCy,-1,False,False\n",
    ],
)
def test_a_node_can_be_in_no_split_and_no_class(table):
    graph = read(CLEAN, nodes=table, missing="-1")
    assert graph.nodes[graph.splits[0]].fillna("").tolist() == ["train", "test", ""]
    assert (classes(graph), graph.feature_columns) == (["0", "1", None], ())


def test_edge_columns_are_kept_and_a_pair_that_disagrees_has_no_value():
    graph = read("from,to,type\na,b,friend\nb,a,foe\nb,c,foe\nc,b,foe\nc,d,friend\n")
    assert graph.edges[graph.edge_target].fillna("none").tolist() == ["none", "foe", "friend"]


def test_spaces_within_names_between_tabs_are_kept():
    graph = read("New York\tLos Angeles\t3\nBoston\tNew York\t1\nBoston\tMiami\t2\n")
    assert graph.names == ["New York", "Los Angeles", "Boston", "Miami"]


def test_spaces_may_take_over_from_tabs_far_down_the_file():
    rows = [f"{k}\t{k + 1}" for k in range(100)] + ["100 101"]
    assert read("\n".join(rows)).edge_count == 101


def test_the_two_sides_of_a_konect_file_are_numbered_apart():
    graph = read("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2\n", "out.club")
    assert (graph.node_count, graph.edge_count, graph.self_loops) == (4, 3, 0)


def test_a_konect_file_that_says_unweighted_counts_a_repeated_pair_once():
    assert read("% asym unweighted\n1 2 1 70\n1 2 1 71\n2 3 1 72\n").weights.tolist() == [1, 1]


def test_a_gml_file_on_one_line_may_repeat_edges_and_have_odd_keys():
    content = GML.replace("\n", " ").replace("id 1", "id 1 _my.note NaN")
    assert named_edges(read(content, "g.gml")) == TRIANGLE


def test_a_relation_between_the_two_names_is_not_a_node():
    assert read("Ann knows Bob\nBob likes Cy\n", "pasted edges").names == ["Ann", "Bob", "Cy"]


def test_a_code_with_leading_zeros_stays_text():
    assert classes(read(CLEAN, nodes="id,class\nAnn,01\nBob,1\nCy,01\n")) == ["01", "1", "01"]


def test_labels_that_few_nodes_share_are_names_and_not_classes():
    edges = "".join(f"n{k},n{k + 1}\n" for k in range(29))
    table = "Id,Label\n" + "".join(f"n{k},Person {max(k, 1)}\n" for k in range(30))
    assert read(edges, nodes=table).target == ""


def loaded(text):
    return Source(File("e.csv", text.encode())).load()


@pytest.mark.parametrize(
    "text",
    [
        'source,target,note\nA,B,"one\n# two"\nB,C,"y"\n',
        "Source Name,Source ID,Target ID,Target Name\nA,1,2,B\nB,2,3,C\n",
        "id,person,friend\n1,A,B\n2,B,C\n",
        "id,parent,weight\nA,B,1\nB,C,1\n",
        "year,who,whom\n1999,A,B\n1999,B,C\n",
        "A -> B\nC -> B\n",
        "| from | to |\n|---|:---|\n| A | B |\n| B | C |\n",
    ],
)
def test_the_ends_are_found_among_ids_arrows_rules_and_quoted_lines(text):
    graph = loaded(text)
    assert (named_edges(graph), graph.node_count) == ({("A", "B"): 1, ("B", "C"): 1}, 3)


def test_a_comment_among_the_rows_is_pointed_out():
    assert "Skipped 1 comment among the rows" in loaded("from,to\nA,B\n# of things,B\n").notes[0]


@pytest.mark.parametrize("text", ["Ann Lee E1 {}\n", "(0, 0) (1, 0)\n(0, 0) (0, 1)\n"])
def test_networkx_names_with_spaces_between_spaces_are_refused(text):
    with pytest.raises(UserError, match="line 1, has spaces both in its names and between them"):
        loaded(text)


def test_gephis_node_table_names_the_nodes_and_an_old_encoding_is_noted():
    nodes = File("n.csv", "Id,Label,team\n0,Zoë,x\n1,José,x\n2,Müller,y\n".encode("cp1252"))
    graph = Source(File("e.csv", b"Source,Target\n1,0\n1,2\n"), nodes).load()
    assert set(named_edges(graph)) == {("José", "Zoë"), ("José", "Müller")}
    assert graph.nodes.loc["Müller", "team"] == "y"
    assert "Read n.csv as Windows-125" in " ".join(graph.notes)
