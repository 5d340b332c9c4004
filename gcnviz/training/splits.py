"""Seeded divisions of nodes or graphs into training, validation and test."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.settings import Settings
from gcnviz.wording import counted

_PAPER_LABELS_PER_CLASS = 20
_FEWEST_TO_VALIDATE = 100
_MOST_VALIDATION_NODES = 500

PARTS = ("train", "validation", "test")


@dataclass(frozen=True, eq=False)
class Split:
    """Disjoint lists of row numbers, any of which may be empty.

    `labelled` is for a run made elsewhere, for the other labels where no test part is known.
    """

    train: Integers
    validation: Integers
    test: Integers
    labelled: Integers = field(default_factory=lambda: np.zeros(0, dtype=np.int64))

    def parts(self) -> dict[str, Integers]:
        """Return the parts that are not empty, by name."""
        return {name: rows for name, rows in vars(self).items() if len(rows)}

    def roles(self, count: int) -> pd.Categorical:
        """The part that each of `count` rows is in."""
        codes, parts = np.full(count, -1), self.parts()
        for code, rows in enumerate(parts.values()):
            codes[rows] = code
        return pd.Categorical.from_codes(codes, list(parts))

    def not_scoring(self, rows: Integers) -> Self:
        """Take these rows out of validation and test."""
        return replace(
            self, validation=np.setdiff1d(self.validation, rows), test=np.setdiff1d(self.test, rows)
        )

    def training_on(self, rows: Integers) -> Self:
        return replace(self.not_scoring(rows), train=np.union1d(self.train, rows))

    def summary(self) -> str:
        train, validation, test = len(self.train), len(self.validation), len(self.test)
        choosing = f", {validation:,} choose the epoch" if validation else ""
        total = counted(train + validation + test, "label")
        return f"Of {total}, {train:,} train{choosing} and {test:,} test."

    @property
    def scored(self) -> Integers:
        """The rows to look for mistakes in: the test rows, or without any, all labelled ones."""
        return self.test if len(self.test) else np.r_[self.train, self.validation, self.labelled]


def split_nodes(graph: Graph, classes: Classes, settings: Settings) -> Split:
    """Return the graph's own split, or else draw one within each class.

    A user's data is split 60/20/20, and the rest gets a few training labels as in the papers.
    `labels_per_class` draws that many in any case, but never from a graph's own validation or test.
    """
    if settings.folds:
        return split_by_class(classes, settings)
    labels_per_class, seed = settings.labels_per_class, settings.seed
    # The order comes from each node's name, so that an edit leaves the other nodes' roles alone.
    order = np.argsort(
        pd.util.hash_array(np.array(graph.names, dtype=object), hash_key=f"{seed:016}")
    )
    labelled = order[classes.codes[order] != UNLABELLED]
    if graph.splits:
        split = own_split(graph, labelled, seed)
        if not labels_per_class:
            return split
        free = labelled[~np.isin(labelled, np.r_[split.validation, split.test])]
        counts = np.full(len(classes.names), labels_per_class)
        return replace(split, train=_draw(free, classes, counts))
    if labels_per_class or graph.follows_papers:
        return _few_labels(labelled, classes, labels_per_class)
    # Rounding to the nearest leaves any class of two or more a node to test.
    held = (2 * classes.sizes + 2) // 5
    return _most_labels(labelled, classes, held // 2, held)


def labels_to_spare(graph: Graph, classes: Classes, settings: Settings) -> int:
    """The most training labels that every class can give."""
    greedy = settings.updated({"labels_per_class": max(graph.node_count, 1), "folds": 0})
    given = np.bincount(
        classes.codes[split_nodes(graph, classes, greedy).train], minlength=len(classes.names)
    )
    return int(given[classes.sizes > 0].min())


def painted_nodes(graph: Graph, classes: Classes, settings: Settings) -> Integers:
    """The nodes that always train, but for cross-validation, which tests every label once."""
    names = [] if settings.folds else graph.painted_in(settings.target or graph.target)
    labelled = np.flatnonzero(classes.codes != UNLABELLED)
    return np.intersect1d(graph.nodes.index.get_indexer(names), labelled)


def split_numbers(targets: pd.DataFrame, settings: Settings, graph: Graph | None = None) -> Split:
    """Split the rows with a value as the graph says, or 60/20/20, or when few 60/0/40."""
    known = np.flatnonzero(np.isfinite(targets).all(axis=1))
    if settings.folds:
        return _fold(known, targets.to_numpy()[:, 0], settings)
    if graph and graph.splits:
        return own_split(graph, known, settings.seed)
    shuffled, fifth = np.random.default_rng(settings.seed).permutation(known), len(known) // 5
    validating = fifth if len(known) >= _FEWEST_TO_VALIDATE else 0
    return Split(shuffled[2 * fifth :], shuffled[:validating], shuffled[validating : 2 * fifth])


def split_by_class(classes: Classes, settings: Settings) -> Split:
    """Split each class 60/20/20, or when there are few rows 60/0/40."""
    labelled = np.flatnonzero(classes.codes != UNLABELLED)
    if settings.folds:
        return _fold(labelled, classes.codes, settings)
    shuffled = np.random.default_rng(settings.seed).permutation(labelled)
    return _most_labels(shuffled, classes, classes.sizes // 5, 2 * classes.sizes // 5)


def seeds_of(settings: Settings, repeats: int) -> list[Settings]:
    """The runs behind one result: a run for each repeat, or for each fold of each repeat."""
    each = settings.folds or 1
    first = settings.seed % (2**31 // each - repeats) * each if settings.folds else settings.seed
    return [settings.updated({"seed": (first + k) % 2**31}) for k in range(repeats * each)]


def _fold(rows: Integers, strata: Integers | Floats, settings: Settings) -> Split:
    """Deal the rows out in the order of their strata. A ninth of the training folds validates.

    Seeds 0 to `folds` − 1 test each fold of one deal, the next as many those of another, and so on.
    """
    if len(rows) < settings.folds:
        raise UserError(f"{len(rows):,} labels cannot fill {settings.folds} folds; use fewer.")
    deal, fold = divmod(settings.seed, settings.folds)
    shuffled = np.random.default_rng(deal).permutation(rows)
    ordered = shuffled[np.argsort(strata[shuffled], kind="stable")]
    test = ordered[fold :: settings.folds]
    rest = ordered[~np.isin(ordered, test)]
    validation = rest[fold % 9 :: 9] if len(rest) >= 18 else rest[:0]
    return Split(np.setdiff1d(rest, validation), np.sort(validation), np.sort(test))


def own_split(graph: Graph, rows: Integers, seed: int) -> Split:
    part = graph.parts(seed).to_numpy()[rows]
    return Split(*(rows[part == name] for name in PARTS))


def _few_labels(shuffled: Integers, classes: Classes, labels_per_class: int) -> Split:
    asked = labels_per_class or np.minimum(_PAPER_LABELS_PER_CLASS, classes.sizes // 5)
    train = _draw(shuffled, classes, np.maximum(np.minimum(asked, classes.sizes - 1), 1))
    rest = shuffled[~np.isin(shuffled, train)]
    validating = 0
    if len(rest) >= _FEWEST_TO_VALIDATE:
        validating = min(len(rest) // 3, _MOST_VALIDATION_NODES)
    return Split(train, rest[:validating], rest[validating:])


def _most_labels(
    shuffled: Integers, classes: Classes, validating: Integers, held: Integers
) -> Split:
    """Hold out so many of each class, of which so many validate if there are enough rows."""
    validation = shuffled[:0]
    if len(shuffled) >= _FEWEST_TO_VALIDATE:
        validation = _draw(shuffled, classes, validating)
    held_out = _draw(shuffled, classes, held)
    return Split(np.setdiff1d(shuffled, held_out), validation, np.setdiff1d(held_out, validation))


def _draw(shuffled: Integers, classes: Classes, counts: Integers) -> Integers:
    """Take the first few rows of each class."""
    drawn = [shuffled[classes.codes[shuffled] == code][:n] for code, n in enumerate(counts)]
    return np.sort(np.concatenate(drawn))
