"""What a run has to predict, from which labels, and by which metric."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import NO_CLASSES, UNLABELLED, Classes
from gcnviz.graphs.graph import Floats, Integers, Mask
from gcnviz.settings import Metric
from gcnviz.training.details import Detail
from gcnviz.training.snapshot import Snapshot, unseen_in
from gcnviz.training.splits import Split


@dataclass(frozen=True, eq=False)
class Problem:
    """What a run has to predict for each row of its output: a node, a pair of nodes or a graph.

    Attributes:
        classes, targets: the true classes, or for regression the true numbers.
        pairs: the two nodes of each row, for the tasks on edges.
        baselines: the test scores of rules that need no training.
        baseline_precisions: for links, the average precision of those rules.
        planned_tests: how many rows the test would have if none had been taught or lost its label.
    """

    metric: str
    split: Split
    classes: Classes = NO_CLASSES
    targets: pd.DataFrame | None = None
    pairs: Integers | None = None
    baselines: Mapping[str, float] = field(default_factory=dict)
    baseline_precisions: Mapping[str, float] = field(default_factory=dict)
    planned_tests: int = 0
    notes: tuple[str, ...] = ()

    @property
    def target_scales(self) -> tuple[Floats, Floats]:
        """The mean and the spread that a regression's targets are standardised by."""
        assert self.targets is not None
        taught = self.targets.to_numpy()[self.split.train]
        spread = taught.std(axis=0)
        return taught.mean(axis=0), np.where(spread > 0, spread, 1)

    @property
    def blind_output(self) -> Floats:
        """One answer for all rows: the training mean, or the commonest class before the test."""
        if self.targets is not None:
            return np.broadcast_to(self.target_scales[0], self.targets.shape)
        codes, count = self.classes.codes, len(self.classes.names)
        commonest = np.bincount(codes[np.r_[self.split.train, self.split.validation]]).argmax()
        return np.broadcast_to(np.eye(count)[commonest], (len(codes), count))

    @property
    def is_unlabelled(self) -> Mask:
        if self.targets is None:
            return np.asarray(self.classes.codes == UNLABELLED)
        return np.asarray(self.targets.isna().any(axis=1))

    @cached_property
    def positive(self) -> int:
        """Of two classes, the one that is looked for: the second, or the first if it is rare."""
        known = self.classes.without(self.split.test)
        return int(known.sizes.argmin()) if known.is_unbalanced else 1

    def merit(self, score: float) -> float:
        """A score as a number that is higher for a better model."""
        return -score if self.metric == Metric.MAE else score

    def at(self, snapshot: Snapshot) -> "Problem":
        """A recorded epoch may have scored other pairs, or have seen only some of the rows."""
        problem = self
        if (own := snapshot.details.get((Detail.PAIRS, ""))) is not None:
            split = self.split
            if len(split.labelled):
                split = replace(split, labelled=np.arange(len(own)))
            classes = Classes(own[:, 2], self.classes.names)
            problem = replace(self, split=split, classes=classes, pairs=own[:, :2])
        if (is_unseen := unseen_in(snapshot.output)).any():
            parts = (rows[~is_unseen[rows]] for rows in vars(problem.split).values())
            problem = replace(problem, split=Split(*parts))
        return problem
