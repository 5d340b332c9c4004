"""What other programs write must come back as the graph that they were given."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import gcnviz
from tests.examples import named_edges

WEIGHTS = st.sampled_from([1, 2, 7, 0.5, 0.125, 1.25, 2.375, 1e-5, 1234.5, -0.75, 1 / 3])
WORDS = ["Ann", "Bob", "Zoë", "김철수", "NA", "x_1", "Öz", "TP53", "null", "dee", "E", "Ng"]


@st.composite
def networks(draw, *, is_numbered):
    """Connected, as an edge list cannot hold a lone node, and with the nodes in any order."""
    count = draw(st.integers(5, len(WORDS)))
    names = draw(st.permutations(range(count) if is_numbered else WORDS[:count]))
    pairs = [(names[draw(st.integers(0, k - 1))], names[k]) for k in range(1, count)]
    pairs += draw(st.lists(st.permutations(names).map(lambda order: order[:2]), max_size=count))
    graph = nx.Graph()
    for one, other in [(names[0], names[-1]), *pairs]:
        graph.add_edge(one, other, weight=draw(WEIGHTS))
    return graph


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def edge_table(method, **options):
    return lambda graph, path: getattr(nx.to_pandas_edgelist(graph), method)(path, **options)


def matrix_table(method):
    return lambda graph, path: getattr(nx.to_pandas_adjacency(graph), method)(path)


def dense(graph):
    return nx.to_numpy_array(graph, sorted(graph))


def triples(graph):
    return np.array(list(graph.edges(data="weight")))


BY_NAME = {
    "edgelist.txt": nx.write_edgelist,
    "weighted.txt": nx.write_weighted_edgelist,
    "tabs.tsv.gz": lambda graph, path: nx.write_weighted_edgelist(graph, path, delimiter="\t"),
    "g.graphml": nx.write_graphml,
    "g.gexf": nx.write_gexf,
    "g.gml": nx.write_gml,
    "g.net": nx.write_pajek,
    "g.dot": nx.nx_pydot.write_dot,
    "node_link.json": as_json(nx.node_link_data),
    "adjacency.json": as_json(nx.adjacency_data),
    "cytoscape.cyjs": as_json(nx.cytoscape_data),
    "index.csv": edge_table("to_csv"),
    "plain.csv": edge_table("to_csv", index=False),
    "bare.csv": edge_table("to_csv", index=False, header=False),
    "tabs.tsv": edge_table("to_csv", sep="\t"),
    "edges.xlsx": edge_table("to_excel"),
    "edges.parquet": edge_table("to_parquet"),
    "records.json": edge_table("to_json", orient="records", double_precision=15),
    "matrix.csv": matrix_table("to_csv"),
    "matrix.xlsx": matrix_table("to_excel"),
}
BY_NUMBER = {
    "matrix.npy": lambda graph, path: np.save(path, dense(graph)),
    "matrix.txt": lambda graph, path: np.savetxt(path, dense(graph)),
    "commas.csv": lambda graph, path: np.savetxt(path, dense(graph), delimiter=","),
    "triples.txt": lambda graph, path: np.savetxt(path, triples(graph)),
    "triples.npy": lambda graph, path: np.save(path, triples(graph)),
    "adj.npz": lambda graph, path: np.savez_compressed(path, adj=dense(graph)),
    "index.npz": lambda graph, path: np.savez(
        path, edge_index=triples(graph)[:, :2].T.astype(int), edge_weight=triples(graph)[:, 2]
    ),
    "sparse.npz": lambda graph, path: scipy.sparse.save_npz(
        path, scipy.sparse.csr_array(dense(graph))
    ),
}
WITHOUT_WEIGHTS = {
    "pairs.txt": lambda graph, path: nx.write_edgelist(graph, path, data=False),
    "g.adjlist": nx.write_adjlist,
}
WRITERS = BY_NAME | BY_NUMBER | WITHOUT_WEIGHTS


def through(name, write, graph, nodes=None):
    with TemporaryDirectory() as folder:
        write(graph, Path(folder, name))
        return gcnviz.load(Path(folder, name), nodes)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=12)
@given(st.data())
def test_a_random_graph_comes_back_unasked(name, data):
    is_numbered = name in BY_NUMBER or data.draw(st.booleans())
    graph = data.draw(networks(is_numbered=is_numbered))
    found = through(name, WRITERS[name], graph)
    expected = {
        tuple(sorted(map(str, pair))): 1 if name in WITHOUT_WEIGHTS else weight
        for *pair, weight in graph.edges(data="weight")
    }
    assert named_edges(found) == pytest.approx(expected, rel=1e-9)
    assert sorted(found.names) == sorted(map(str, graph))
    if is_numbered:
        assert found.names == [str(k) for k in range(len(graph))]


@settings(max_examples=12)
@given(networks(is_numbered=True))
def test_matrix_market_comes_back_with_its_nodes_numbered_from_one(graph):
    def write(graph, path):
        scipy.io.mmwrite(path, scipy.sparse.coo_array(dense(graph)))

    expected = {
        tuple(sorted((str(u + 1), str(v + 1)))): weight
        for u, v, weight in graph.edges(data="weight")
    }
    assert named_edges(through("g.mtx", write, graph)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "method"),
    [("n.csv", "to_csv"), ("n.xlsx", "to_excel"), ("n.parquet", "to_parquet")],
)
@settings(max_examples=8)
@given(st.data())
def test_a_node_table_from_pandas_gives_each_node_its_own_row(name, method, data):
    graph = data.draw(networks(is_numbered=data.draw(st.booleans())))
    names = data.draw(st.permutations(list(graph)))
    table = pd.DataFrame({"size": np.arange(len(names)) / 7, "team": "blue"}, names)
    table.iloc[:2, 1] = "red"
    with TemporaryDirectory() as folder:
        getattr(table, method)(Path(folder, name))
        found = through("e.csv", BY_NAME["plain.csv"], graph, Path(folder, name))
    rows = found.nodes.loc[list(map(str, names))]
    assert rows["size"].tolist() == pytest.approx(table["size"].tolist())
    assert (found.target, rows["team"].tolist()) == ("team", table["team"].tolist())
