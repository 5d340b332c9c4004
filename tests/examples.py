"""Small graphs for tests."""

import networkx as nx
from hypothesis import strategies as st

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.sources.catalogue.bundled import karate

KARATE = karate()


def graph_of(edges, nodes=None, weights=None, **columns):
    edges = list(edges)
    count = 1 + max(map(max, edges)) if nodes is None else nodes
    return build_graph(node_table(count, **columns), edges, weights, target=next(iter(columns), ""))


def from_networkx(graph):
    return graph_of(nx.convert_node_labels_to_integers(graph).edges, len(graph))


def path(nodes):
    return from_networkx(nx.path_graph(nodes))


def named_edges(graph):
    """Each edge by its ends' names, with its weight."""
    return {
        tuple(sorted((graph.names[u], graph.names[v]))): weight
        for (u, v), weight in zip(graph.pairs, graph.weights, strict=True)
    }


@st.composite
def graphs(draw, most_nodes=12):
    """Weighted graphs that often have lone nodes, several components or no edges."""
    count = draw(st.integers(1, most_nodes))
    node = st.integers(0, count - 1)
    edges = draw(st.lists(st.tuples(node, node), max_size=3 * count))
    weights = draw(st.lists(st.floats(0.1, 5), min_size=len(edges), max_size=len(edges)))
    return graph_of(edges, count, weights)
