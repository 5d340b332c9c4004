"""Loading a CSV of weighted edges, against networkx, and at ten times the size.

Each figure comes from a fresh process, after its imports, and is the best of three.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import gcnviz

EDGES, REPEATS = 1_000_000, 3


def write_edges(path, count):
    """Ten edges for each node, with no header, which networkx would refuse."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, count // 10, (count, 2)))
    table.assign(weight=random.uniform(0.5, 2, count).round(4)).to_csv(
        path, index=False, header=False
    )
    return path


def ours(path):
    return gcnviz.load(path).edge_count


def theirs(path):
    graph = nx.read_weighted_edgelist(path, delimiter=",")
    return graph.number_of_edges() - nx.number_of_selfloops(graph)


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def cost(read, path, small):
    """Return the seconds, the growth of the peak memory and the number of edges."""
    read(small)
    before, start = peak_megabytes(), time.perf_counter()
    edges = read(path)
    return time.perf_counter() - start, peak_megabytes() - before, edges


def run():
    # A process inherits its parent's peak memory, so the files too are written in a child.
    pool = ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        small, tenth, whole = (
            pool.submit(write_edges, Path(folder) / f"{count}.csv", count).result()
            for count in (100, EDGES // 10, EDGES)
        )
        less, more, peer = (
            min(pool.submit(cost, read, path, small).result() for _ in range(REPEATS))
            for read, path in ((ours, tenth), (ours, whole), (theirs, whole))
        )
    print("\nLoading a CSV of weighted edges")
    for name, (seconds, megabytes, edges) in (
        ("gcnviz", less),
        ("gcnviz", more),
        ("networkx", peer),
    ):
        print(f"  {name:<8} {edges:>9,} edges  {seconds:5.2f} s  {megabytes:4.0f} MB")
    print(f"  networkx takes {peer[0] / more[0]:.1f} times as long")
    print(
        f"  ten times the edges take {more[0] / less[0]:.1f} times the time "
        f"and {more[1] / less[1]:.1f} times the memory"
    )
