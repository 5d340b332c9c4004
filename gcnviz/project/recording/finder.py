"""Recognising the graphs of a shuffled mini-batch, which does not say which ones it has."""

from collections import defaultdict
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, GraphSet, Integers
from gcnviz.project.recording.batches import places_within
from gcnviz.sources.geometric import as_array, edge_index_of
from gcnviz.training.inputs import shown_inputs
from gcnviz.training.run import Run
from gcnviz.training.splits import Split

_WAY_OUT = "give add() the graphs' row numbers instead"


class GraphFinder:
    """Knows a graph by its edges. Among those with the same, features and labels decide.

    Of exact copies, it takes one from the part of the split that the rest of the batch is in, or
    else from a part that batches have come from, and then the one that it has gone longest without.
    """

    def __init__(self, graphs: GraphSet, run: Run) -> None:
        sizes, self._offsets, self._run = np.diff(graphs.offsets), graphs.offsets, run
        self._alike: defaultdict[int, list[int]] = defaultdict(list)
        for number, shape in enumerate(_shapes(sizes, graphs.union.pairs.T)):
            self._alike[shape].append(number)
        features = shown_inputs(graphs.union, run.settings, is_recorded=True)
        self._mixture = np.random.default_rng(0).random(features.shape[1])
        self._signatures = _signatures(sizes, features @ self._mixture)
        self._is_part_used = np.zeros(len(fields(Split)) + 1, bool)
        self._found_at, self._finds = np.zeros(len(graphs), int), 0

    def __call__(self, batch: Any) -> Integers:
        sizes, arcs, features = _contents(batch)
        alike = [self._alike.get(shape, []) for shape in _shapes(sizes, arcs)]
        if not all(alike):
            raise UserError(
                "This batch has a graph that the Recorder was not given; give it the whole data "
                f"set, or if a transform changes the edges, {_WAY_OUT}."
            )
        rows = np.array([each[0] for each in alike])
        unsure = [place for place, each in enumerate(alike) if len(each) > 1]
        parts = self._parts()
        self._is_part_used[np.delete(parts[rows], unsure)] = True
        if unsure:
            if features.shape[1] != len(self._mixture):
                features = np.full((len(features), len(self._mixture) or 1), np.nan)
            signatures = _signatures(sizes, features[:, : len(self._mixture)] @ self._mixture)
            labels = self._labels_of(batch, len(sizes))
            usual = np.bincount(np.delete(parts[rows], unsure), minlength=parts.max() + 1)
            for place in unsure:
                twins = self._twins(np.array(alike[place]), signatures[place], labels[place])
                own = parts[twins]
                ranks = (self._found_at[twins], ~self._is_part_used[own], -usual[own])
                rows[place] = twins[np.lexsort(ranks)[0]]
                self._finds += 1
                self._found_at[rows[place]] = self._finds
        return rows

    def _twins(self, alike: Integers, signature: float, label: float) -> Integers:
        own = self._signatures[alike]
        is_same = np.abs(own - signature) <= 1e-9 * abs(signature)
        if not is_same.any() and np.ptp(own):
            raise UserError(
                "This batch has a graph whose features are not those that the Recorder was given, "
                f"and others have the same edges; {_WAY_OUT}."
            )
        twins = alike[is_same] if is_same.any() else alike
        if not self._run.settings.task.is_on_graphs:
            return twins
        problem = self._run.problem
        known = (
            problem.classes.codes if problem.targets is None else problem.targets.to_numpy()[:, 0]
        )
        has_label = known[twins] == label
        return twins[has_label] if has_label.any() else twins

    def _labels_of(self, batch: Any, count: int) -> Floats:
        labels = as_array(getattr(batch, "y", None))
        if labels.dtype.kind not in "biuf" or labels.size % count:
            return np.full(count, np.nan)
        return labels.reshape(count, -1)[:, 0]

    def _parts(self) -> Integers:
        """A number for each graph's part of the split, or its first node's. It is 0 for none."""
        task, parts = self._run.settings.task, np.zeros(self._offsets[-1], int)
        if task.is_on_graphs or task.is_on_nodes:
            for number, rows in enumerate(vars(self._run.problem.split).values(), 1):
                parts[self._offsets[rows] if task.is_on_graphs else rows] = number
        return parts[self._offsets[:-1]]


def _contents(batch: Any) -> tuple[Integers, Integers, Floats]:
    """The graphs' sizes, their arcs and their features. A dense batch has padded matrices."""
    features = None if getattr(batch, "x", None) is None else as_array(batch.x)
    if getattr(batch, "adj", None) is not None and batch.adj.ndim > 2:
        adjacency = as_array(batch.adj)
        is_node = np.ones(adjacency.shape[:2], bool)
        if getattr(batch, "mask", None) is not None:
            is_node = as_array(batch.mask)
        sizes, (graphs, senders, receivers, *_) = is_node.sum(axis=1), np.nonzero(adjacency)
        arcs = np.array([senders, receivers]) + (np.cumsum(sizes) - sizes)[graphs]
        features = None if features is None else features[is_node]
    else:
        offsets = getattr(batch, "ptr", None)
        sizes = np.array([batch.num_nodes]) if offsets is None else np.diff(as_array(offsets))
        arcs = edge_index_of(batch)
    if features is None:
        return sizes, arcs, np.zeros((sizes.sum(), 0))
    return sizes, arcs, np.nan_to_num(features.reshape(len(features), -1).astype(np.float32))


def _shapes(sizes: Integers, arcs: Integers) -> list[int]:
    """A hash of each graph's size and of which of its nodes are linked, in either direction."""
    count, within = int(sizes.sum()), places_within(sizes)
    low, high = np.minimum(*arcs).astype(np.int64), np.maximum(*arcs)
    low, high = np.divmod(pd.unique((low * count + high)[low != high]), count)
    totals = pd.util.hash_array(-sizes.astype(np.int64))
    graphs = np.repeat(np.arange(len(sizes)), sizes)
    np.add.at(totals, graphs[low], pd.util.hash_array((within[low] << 32) + within[high]))
    return list(totals.tolist())


def _signatures(sizes: Integers, by_node: Floats) -> Floats:
    """A sum of one number for each node, in which the nodes' order matters."""
    weighted = by_node * (2 + np.sin(1 + places_within(sizes)))
    return np.bincount(np.repeat(np.arange(len(sizes)), sizes), weighted, len(sizes)).astype(float)
