"""On which nodes, or which graphs of a set, a model goes wrong."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers
from gcnviz.spectral.signals import hops_from
from gcnviz.training.problem import Problem


@dataclass(frozen=True, eq=False)
class Grouping:
    """Nodes or graphs in bins of some property. One without it has the code −1."""

    topic: str
    title: str
    names: tuple[str, ...]
    codes: Integers

    @classmethod
    def of(
        cls, topic: str, title: str, values: Floats | Integers, starts: dict[float, str]
    ) -> "Grouping":
        codes = np.where(np.isnan(values), 0, np.digitize(values, list(starts))) - 1
        return cls(topic, title, tuple(starts.values()), codes)

    def means(self, nodes: Integers, values: Floats) -> tuple[Floats, Integers]:
        """The mean in each bin of `values`, which belong to `nodes`, and the bins' sizes."""
        codes, size = self.codes[nodes] + 1, len(self.names) + 1
        counts, totals = np.bincount(codes, minlength=size), np.bincount(codes, values, size)
        return np.where(counts > 0, totals / counts.clip(1), np.nan)[1:], counts[1:]


def groupings(graph: Graph, problem: Problem) -> list[Grouping]:
    degrees = {0.0: "0–1", 2: "2", 3: "3–4", 5: "5–8", 9: "9+"}
    found = [Grouping.of("degree", "neighbours", np.diff(graph.adjacency.indptr), degrees)]
    if problem.targets is None:
        fifths = {0: "0", 0.2: "20", 0.4: "40", 0.6: "60", 0.8: "80"}
        homophily = local_homophily(graph, problem.classes.codes)
        found.append(Grouping.of("homophily", "% of its class, at least", homophily, fifths))
    if len(problem.split.train):
        hops = {0: "0", 1: "1", 2: "2", 3: "3", 4: "4+", 1e18: "∞"}
        distances = hops_from(graph, problem.split.train)
        found.append(Grouping.of("distance", "hops to a label", distances, hops))
    return found


def by_size(graphs: GraphSet) -> Grouping:
    """Up to five bins with about as many graphs each, named by the sizes in them."""
    sizes = np.diff(graphs.offsets)
    starts = np.unique(np.quantile(sizes, np.arange(5) / 5, method="lower"))
    ends = [sizes[sizes < after].max() for after in (*starts[1:], np.inf)]
    names = {
        float(start): f"{start}" if start == end else f"{start}–{end}"
        for start, end in zip(starts, ends, strict=True)
    }
    return Grouping.of("size", "nodes in the graph", sizes, names)


def local_homophily(graph: Graph, codes: Integers) -> Floats:
    """The share of a node's labelled neighbours that are of its class, or NaN with none."""
    pairs = graph.ties.pairs
    one, other = codes[pairs].T
    is_known = (one != UNLABELLED) & (other != UNLABELLED)
    known, alike = (
        np.bincount(pairs[edges].ravel(), minlength=graph.node_count)
        for edges in (is_known, is_known & (one == other))
    )
    return np.where(known > 0, alike / known.clip(1), np.nan)


def errors(problem: Problem, output: Floats) -> Floats:
    """1 − p(true class), or the absolute error of the first target. NaN without a label."""
    if problem.targets is not None:
        return np.asarray(np.abs(output[:, 0] - problem.targets.to_numpy()[:, 0]))
    codes = problem.classes.codes
    chances = softmax(output, axis=1)[np.arange(len(codes)), codes]
    return np.where(codes == UNLABELLED, np.nan, 1 - chances)


def worst_mistakes(problem: Problem, output: Floats) -> Integers:
    """The scored nodes or graphs that are wrong, from the largest error down."""
    nodes = problem.split.scored
    if problem.targets is None:
        nodes = nodes[output[nodes].argmax(axis=1) != problem.classes.codes[nodes]]
    return nodes[np.argsort(-errors(problem, output)[nodes], kind="stable")]
