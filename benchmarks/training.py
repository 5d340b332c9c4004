"""An epoch with evaluation, against the same model in PyTorch Geometric, on one thread."""

import os
from functools import cache, partial

import numpy as np
import torch
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

import gcnviz
from benchmarks.measuring import one_round_of, spread
from benchmarks.released import COMMIT, HUGE_PAGES, process_of, round_on_cora
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Settings
from gcnviz.settings.models import MODELS
from gcnviz.sources.source import Source
from gcnviz.training.problem import Problem
from gcnviz.training.splits import split_by_class, split_nodes
from gcnviz.training.tasks.known import trainer_for

LARGE, ROUNDS, SECONDS_A_ROUND = "169,000 nodes", 7, 1.0
OURS, PLAIN, TUNED = "gcnviz", "PyG as in its examples", "PyG at its best"
IN_HUGE_PAGES = "the same in huge pages"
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
    if contender in (PLAIN, TUNED):
        os.environ[HUGE_PAGES] = "0"
    torch.set_num_threads(1)
    threadpool_limits(1)
    data, settings = case(name, choice)
    if contender == OURS:
        step = trainer_for(data, settings).step
    else:
        from benchmarks import geometric

        build = geometric.on_nodes if choice in MODELS else geometric.pooler
        step = build(data, settings, problem_of(data, settings), is_tuned=contender != PLAIN)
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
    return one_round_of(epoch_of(*key), SECONDS_A_ROUND)


def contenders_for(name, choice):
    """Each one's job, and a process of its own for it, so that the peaks of memory are theirs."""
    names = [OURS, TUNED, IN_HUGE_PAGES] if name == LARGE else [OURS, PLAIN, TUNED]
    found = {each: (process_of("gcnviz"), partial(one_round, each, name, choice)) for each in names}
    if (name, choice) == ("cora", "gcn"):
        found[COMMIT] = (process_of(COMMIT), partial(round_on_cora, SECONDS_A_ROUND))
    return found


def run():
    print(f"\nAn epoch with evaluation, one thread: median and range of {ROUNDS} rounds in turn")
    for name, choice in CASES:
        contenders = contenders_for(name, choice)
        rounds = np.array(
            [
                [pool.submit(job).result() for pool, job in contenders.values()]
                for _ in range(ROUNDS)
            ]
        )
        for pool, _ in contenders.values():
            pool.shutdown()
        print(f"  {name} {choice}")
        for k, contender in enumerate(contenders):
            ratio = f"{spread(rounds[:, k, 0] / rounds[:, 0, 0])} times ours" * (k > 0)
            time, memory = spread(rounds[:, k, 0], " ms"), rounds[-1, k, 1]
            print(f"    {contender:24}{time:30}{memory:7,.0f} MB  {ratio}")
