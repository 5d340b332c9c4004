"""An epoch with evaluation, against the same model in PyTorch Geometric, on one thread."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from multiprocessing import get_context

import numpy as np
import torch
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

import gcnviz
from benchmarks.measuring import spread, timed
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Settings
from gcnviz.settings.models import MODELS
from gcnviz.sources.source import Source
from gcnviz.training.problem import Problem
from gcnviz.training.splits import split_by_class, split_nodes
from gcnviz.training.tasks.known import trainer_for

LARGE, ROUNDS, SECONDS_A_ROUND = "169,000 nodes", 5, 1.0
OURS, PLAIN, TUNED = "gcnviz", "PyG as in its examples", "PyG at its best"
CASES = [
    ("cora", "gcn"),
    ("cora", "gat"),
    ("cora", "sage"),
    ("citeseer", "gcn"),
    (LARGE, "gcn"),
    ("proteins", "sum"),
    ("proteins", "diffpool"),
]


def large_graph():
    """The size of ogbn-arxiv: 1.17 million random edges, 128 features and 40 classes."""
    rng, count = np.random.default_rng(0), 169_000
    nodes = node_table(
        count,
        y=rng.integers(40, size=count),
        split=rng.choice(["train", "validation", "test"], count, p=[0.54, 0.18, 0.28]),
    )
    features = csr_array(rng.standard_normal((count, 128), np.float32))
    arcs = rng.integers(count, size=(1_170_000, 2))
    return build_graph(nodes, arcs, features=features, target="y", splits=("split",))


def case(name, choice):
    if name == LARGE:
        return large_graph(), Settings(hidden=64, normalize_features=False)
    source = Source(name, choices={"model" if choice in MODELS else "pooling": choice})
    data = gcnviz.load(name)
    return data, source.settings(data)


@cache
def epoch_of(contender, name, choice):
    torch.set_num_threads(1)
    threadpool_limits(1)
    data, settings = case(name, choice)
    if contender == OURS:
        step = trainer_for(data, settings).step
    else:
        from benchmarks import geometric

        build = geometric.on_nodes if choice in MODELS else geometric.pooler
        step = build(data, settings, problem_of(data, settings), is_tuned=contender == TUNED)
    step()
    return step


def problem_of(data, settings):
    """The labels and the split, without our network, whose memory would count as the peer's."""
    if isinstance(data, GraphSet):
        classes = classes_of(data.table, data.target)
        return Problem("accuracy", split_by_class(classes, settings), classes)
    classes = classes_of(data.nodes, data.target)
    return Problem("accuracy", split_nodes(data, classes, settings), classes)


def one_round(*key):
    """Milliseconds an epoch, and the process's peak megabytes."""
    step, times = epoch_of(*key), []
    while sum(times) < SECONDS_A_ROUND:
        times.append(timed(step)[1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return 1000 * np.mean(times), peak / 1e6


def run():
    print(f"\nAn epoch with evaluation, one thread: median and range of {ROUNDS} rounds in turn")
    for name, choice in CASES:
        contenders = [OURS, TUNED] if name == LARGE else [OURS, PLAIN, TUNED]
        with ExitStack() as stack:
            # A process each, so that the peaks of memory are their own.
            pools = {
                each: stack.enter_context(ProcessPoolExecutor(1, get_context("forkserver")))
                for each in contenders
            }
            rounds = np.array(
                [
                    [
                        pool.submit(one_round, each, name, choice).result()
                        for each, pool in pools.items()
                    ]
                    for _ in range(ROUNDS)
                ]
            )
        print(f"  {name} {choice}")
        for k, contender in enumerate(contenders):
            ratio = f"{spread(rounds[:, k, 0] / rounds[:, 0, 0])} times ours" * (k > 0)
            time, memory = spread(rounds[:, k, 0], " ms"), rounds[-1, k, 1]
            print(f"    {contender:24}{time:30}{memory:7,.0f} MB  {ratio}")
