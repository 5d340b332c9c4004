"""Tables of nodes and edges, as an analyst has them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from assets.churn_tables import month
from gcnviz.analysis.outcomes.graph_help import does_the_graph_help
from gcnviz.project.loading import load_with_settings
from gcnviz.sources.files.file import File
from gcnviz.sources.recipes import natural_settings, resolve
from gcnviz.sources.source import Source
from gcnviz.training.scores import summarize
from gcnviz.training.splits import seeds_of
from gcnviz.training.tables.contenders import contenders

CUSTOMERS, CALLS = month(400, first_number=1000, seed=0)


def opened(edges, nodes, **choices):
    """The graph of two DataFrames, and its settings."""
    files = [
        File(name, table.to_csv(index=False).encode())
        for name, table in (("e.csv", edges), ("n.csv", nodes))
    ]
    source = Source(*files, choices)
    graph = source.load()
    return graph, source.settings(graph)


def chain(count):
    return pd.DataFrame({"source": range(count - 1), "target": range(1, count)})


def with_columns(count=120, **columns):
    """A path whose nodes have these columns, repeated as far as needed, and a class."""
    repeated = {
        title: np.resize(np.array(values, object), count) for title, values in columns.items()
    }
    return pd.DataFrame(
        {"id": range(count), "class": np.resize(["a", "b", "b"], count), **repeated}
    )


def public(folder, name, **choices):
    """A table of Rozemberczki, Allen and Sarkar (2021), and its settings."""
    edges, nodes = (folder / f"{name}_{part}.csv" for part in ("edges", "target"))
    return load_with_settings(edges, nodes, None, choices)


def with_shuffled_edges(graph):
    """The same shape, with the nodes dealt out over it at random."""
    shuffled = graph.subgraph(np.random.default_rng(0).permutation(graph.node_count))
    return replace(graph, edges=shuffled.edges)


def graph_help(graph, settings, seeds):
    """The sentence, and each contender's summary by its name."""
    found, summaries = contenders(graph, settings), {}
    for contender in found:
        own = resolve(graph, natural_settings(graph), settings.problem | contender.choices)
        scores = [contender(graph, each) for each in seeds_of(own, seeds)]
        summaries[contender.name] = summarize(own, scores)
    return does_the_graph_help(found, seeds, list(summaries.values())), summaries
