"""Laying out Cora, against networkx's spring layout."""

from dataclasses import replace

import networkx as nx
import numpy as np
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

import gcnviz
from benchmarks.measuring import spread, timed
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.layout import positions_of


def purity(points, codes):
    """The share of each node's ten nearest on the page that are of its class."""
    nearest = KDTree(points).query(points, range(2, 12))[1]
    return np.mean(codes[nearest] == codes[:, None])


def run():
    graph = gcnviz.load("cora")
    codes, theirs = classes_of(graph.nodes, graph.target).codes, nx.Graph(graph.adjacency)
    contenders = {
        "gcnviz": lambda: positions_of(replace(graph)),
        "spring_layout": lambda: np.array([*nx.spring_layout(theirs, seed=0).values()]),
    }
    with threadpool_limits(1):
        rounds = [{name: timed(work) for name, work in contenders.items()} for _ in range(3)]
    print("\nLayout of Cora, one thread: median of 3, and the range")
    for name, (points, _) in rounds[0].items():
        seconds = spread([each[name][1] for each in rounds], " s")
        print(f"  {name:16}{seconds:30}nearest ten of its class {purity(points, codes):.0%}")
    ratios = [each["spring_layout"][1] / each["gcnviz"][1] for each in rounds]
    print(f"  ratio           {spread(ratios)}")
