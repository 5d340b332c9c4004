import csv
import io
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.features import given_features
from gcnviz.settings import Settings
from gcnviz.sources.source import Source
from gcnviz.sources.writers import WRITERS
from tests.examples import KARATE, graphs, named_edges
from tests.sources.samples import CLEAN, NODES, TRIANGLE, classes, read, unzipped

AWKWARD = ["<b>x</b>", "=1+1", "'=A1", "-2+3", "@a", "01", "1", "NA", "# a", " a ", 'a,"b";c']
AWKWARD += ["a\r\nb", "&amp;", "source", "id", "x", "y", "label", "features", "name", "김", "a\tb"]
words = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1
)


@st.composite
def described_graphs(draw):
    graph = draw(graphs(most_nodes=6))
    count = graph.node_count

    def column(values, length=count):
        return draw(st.lists(values, min_size=length, max_size=length))

    numbers = st.floats(-1e6, 1e6)
    label, number, text, split = draw(st.lists(words, min_size=4, max_size=4, unique=True))
    columns = {
        label: pd.array(column(st.none() | words), dtype="str"),
        number: np.array(column(st.none() | numbers), dtype=float),
        text: pd.Categorical(column(st.sampled_from("ba")), ["b", "a"]),
        split: column(st.sampled_from(["train", "validation", "test"])),
    }
    names = draw(st.lists(words, min_size=count, max_size=count, unique=True))
    features = np.reshape(column(st.just(0) | st.floats(-9, 9, width=32), 2 * count), (count, 2))
    return replace(
        graph,
        nodes=node_table(names).assign(**columns),
        edges=graph.edges.assign(kind=pd.array(column(words, graph.edge_count), dtype="str")),
        target=label,
        edge_target="kind",
        feature_columns=draw(st.sampled_from([(), (number,), (text, number)])),
        splits=(split,),
        features=draw(st.sampled_from([None, csr_array(features.astype(np.float32))])),
        positions=draw(st.sampled_from([None, np.reshape(column(numbers, 2 * count), (count, 2))])),
    )


def assert_reads_back_equal(graph, kind):
    back = read(WRITERS[kind].write(graph), "graph" + WRITERS[kind].suffix)
    assert back.names == graph.names
    assert named_edges(back) == named_edges(graph)
    assert (back.target, classes(back)) == (graph.target, classes(graph))
    assert (given_features(back, Settings()) != given_features(graph, Settings())).nnz == 0
    assert np.array_equal(back.positions, graph.positions)
    assert back.splits == graph.splits
    for split in graph.splits:
        assert back.nodes[split].fillna("").tolist() == graph.nodes[split].fillna("").tolist()
    if graph.edge_count:
        ours, theirs = (classes_of(each.edges, each.edge_target) for each in (back, graph))
        assert (ours.names, ours.codes.tolist()) == (theirs.names, theirs.codes.tolist())


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=20)
@given(described_graphs())
def test_any_graph_reads_back_equal(kind, graph):
    assert_reads_back_equal(graph, kind)


@pytest.mark.parametrize("kind", WRITERS)
def test_catalogue_and_signed_graphs_read_back_equal(kind):
    assert_reads_back_equal(Source("karate").load(), kind)
    assert_reads_back_equal(read("from,to,score\na,b,-2\nb,c,0.1\n"), kind)


@pytest.mark.parametrize(("kind", "peer"), [("GraphML", nx.read_graphml), ("GEXF", nx.read_gexf)])
def test_networkx_reads_an_export(kind, peer):
    theirs = peer(io.BytesIO(WRITERS[kind].write(read(CLEAN, nodes=NODES))))
    assert {tuple(sorted(edge)): w for *edge, w in theirs.edges(data="weight")} == TRIANGLE
    assert (theirs.nodes["Bob"]["class"], theirs.nodes["Bob"]["age"]) == ("blue", 40)


def test_the_two_tables_of_an_export_can_be_used_alone():
    graph = replace(KARATE, features=csr_array(np.eye(34, 3, dtype=np.float32)))
    files = unzipped(WRITERS["CSV"].write(graph))
    back = read(files["edges.csv"], nodes=files["nodes.csv"], label=graph.target)
    assert named_edges(back) == named_edges(graph)
    assert (back.nodes[back.target].nunique(), back.features.shape) == (4, (34, 3))


def test_a_formula_or_html_in_a_name_is_only_text():
    graph = build_graph(node_table(["=1+1", "<b>x</b>"]), [(0, 1)])
    table = unzipped(WRITERS["CSV"].write(graph))["edges.csv"].decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table)))[1] == ["'=1+1", "<b>x</b>"]
    assert all(b"<b>" not in WRITERS[kind].write(graph) for kind in ("GraphML", "GEXF"))


def test_a_name_that_xml_cannot_hold_is_refused_with_a_way_out():
    with pytest.raises(UserError, match="export CSV"):
        WRITERS["GraphML"].write(build_graph(node_table(["a\x01"]), []))


@pytest.mark.parametrize("kind", WRITERS)
def test_a_set_is_exported_whole(kind):
    graphs = Source("regions", choices={"graphs": 30}).load()
    back = read(WRITERS[kind].write(graphs), f"g{WRITERS[kind].suffix}")
    assert np.array_equal(back.offsets, graphs.offsets)
    assert np.array_equal(back.union.pairs, graphs.union.pairs)
    assert back.table[back.target].tolist() == graphs.table[graphs.target].tolist()
