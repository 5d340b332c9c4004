"""The history of one run. Views read this and never a live model."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gcnviz.graphs.graph import Floats, Integers
from gcnviz.settings import Settings
from gcnviz.training.details import Details, Key
from gcnviz.training.problem import Problem
from gcnviz.training.snapshot import Snapshot

SNAPSHOT_BUDGET = 96 * 2**20
"""Bytes of snapshots that one run keeps."""
_MOST_SNAPSHOTS = 2000
_BYTES_OF_METRICS = 800
"""About what Python takes for the metrics of one epoch."""


@dataclass(frozen=True)
class Metrics:
    """The loss and the task's score after one epoch, for each part of the split that exists.

    For each level of a pooling with losses of its own, `levels` has those and the clusters in use.
    For each layer, `gradients` has the norm of the loss's gradient with respect to its weights.
    `own` has what a recorded script has measured for itself.
    """

    loss: Mapping[str, float]
    score: Mapping[str, float]
    levels: Sequence[Sequence[float]] = ()
    gradients: Sequence[float] = ()
    own: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """What training needs, besides the last weights, to go on exactly as it would have.

    Attributes:
        moments: Adam's state, as "exp_avg/NAME" and the like for the weights called NAME.
        generator, sampler: the states of torch's and of NumPy's random numbers.
        start: the epoch from which the setting `epochs` counts.
    """

    moments: Mapping[str, Floats]
    generator: NDArray[np.uint8]
    sampler: Mapping[str, Any] | None
    start: int


class Run:
    """The metrics of every epoch from 0, and as many snapshots as fit the budget.

    One thread may record while others read: the list of snapshots is replaced, never changed.
    A run that `is_recorded` comes from someone else's model, so its settings do not describe it.

    Attributes:
        chosen_epoch, tested: the epoch whose test score is reported, and on how many rows.
        has_new_labels: whether the labels have changed since the last epoch.
        trained_earlier: the rows that trained before they last changed.
        news_at: while a script's recording is followed, when it last grew, by `time.monotonic`.
    """

    def __init__(
        self,
        settings: Settings,
        problem: Problem,
        budget: int = SNAPSHOT_BUDGET,
        *,
        is_recorded: bool = False,
    ) -> None:
        self.settings, self.problem, self.is_recorded = settings, problem, is_recorded
        self.metrics: list[Metrics] = []
        self.snapshots: list[Snapshot] = []
        self.chosen_epoch, self.tested = 0, len(problem.split.test)
        self.seconds = 0.0
        self._budget, self.stride = budget, 1
        self.has_new_labels = False
        self.trained_earlier = problem.split.train[:0]
        self.news_at: float | None = None
        self._with_values = 0
        self._curves: dict[Callable[[Metrics], float], Floats] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle goes without the curves, whose keys are the views' functions."""
        return vars(self) | {"_curves": {}}

    @property
    def epoch(self) -> int:
        return self.snapshots[-1].epoch

    @property
    def chosen(self) -> Snapshot:
        """That of the epoch whose score is reported."""
        return self.snapshot_near(self.chosen_epoch)

    @property
    def details(self) -> list[Key]:
        """Those that any kept epoch has."""
        return list(dict.fromkeys(key for each in self.snapshots for key in each.details))

    @property
    def own_metrics(self) -> list[str]:
        """The names of those that a script has given in any epoch."""
        return list(dict.fromkeys(name for each in self.metrics for name in each.own))

    @property
    def has_output(self) -> bool:
        """A recording may have one in some epochs only, or in none."""
        return any(each.output.size for each in reversed(self.snapshots))

    @property
    def parameter_count(self) -> int:
        return sum(weights.size for weights in self.snapshots[0].weights.values())

    @property
    def size(self) -> int:
        """About how many bytes it holds, with the two moments that Adam keeps for each weight."""
        kept = self.snapshots
        moments = 2 * sum(weights.nbytes for weights in kept[-1].weights.values())
        return self._size_of(kept) + len(self.metrics) * _BYTES_OF_METRICS + moments

    @property
    def least_size(self) -> int:
        """Its size once it cannot be thinned any more."""
        needed = (0, self.chosen_epoch, self.epoch)
        return self.size - self._size_of([k for k in self.snapshots if k.epoch not in needed])

    @property
    def test_score(self) -> float | None:
        """The test score at the epoch that validation chose, or at the last without validation."""
        return self.metrics[self.chosen_epoch].score.get("test")

    @property
    def is_validated(self) -> bool:
        return len(self.problem.split.validation) > 0

    @property
    def merit(self) -> float:
        """What to choose among runs by: the best validation score, or else the last in training."""
        scores = self.metrics[self.chosen_epoch].score
        return self.problem.merit(scores["validation" if "validation" in scores else "train"])

    @property
    def trained_on(self) -> Integers:
        """Every row whose label any epoch has learned from."""
        if self.has_new_labels:
            return self.trained_earlier
        return np.union1d(self.trained_earlier, self.problem.split.train)

    def reach(self, layers: int, snapshot: Snapshot) -> int:
        """The hops that the first so many layers reach. Labels spread by one in each epoch."""
        if not self.settings.model_record.has_weights:
            return snapshot.epoch
        first = self.settings.of_each_layer(self.settings.layers)[:layers]
        return sum(each.model_record.reach(each) for each in first)

    def record(self, metrics: Metrics, snapshot: Snapshot) -> None:
        self.metrics.append(metrics)
        spared_before, stride_before = {self.chosen_epoch, self._with_values}, self.stride
        if self.has_new_labels or self._is_best(metrics):
            self.chosen_epoch, self.has_new_labels = snapshot.epoch, False
            self.tested = len(self.problem.split.test)

        if snapshot.has_values:
            self._with_values = snapshot.epoch

        # Evenly spaced epochs are kept, and the spacing doubles. So are the last, the chosen one,
        # and the latest to which a script has added values.
        spared = {self.chosen_epoch, self._with_values}
        room = min(max(self._budget // max(snapshot.size, 1), 3), _MOST_SNAPSHOTS)
        room -= bool(self._with_values)
        while snapshot.epoch // self.stride + 3 > room and self.stride <= snapshot.epoch:
            self.stride *= 2
        # Only the previous epoch, and those that are no longer spared, can be needless now.
        since = min([snapshot.epoch - 1, *(spared_before - spared)]) // self.stride * self.stride
        settled = _place_of(since, self.snapshots) if self.stride == stride_before else 0
        stay = self._spaced(self.snapshots[settled:], spared)
        self.snapshots = [*self.snapshots[:settled], *stay, snapshot]

    def add_values(self, values: Details) -> None:
        """Add them to the last epoch."""
        *earlier, last = self.snapshots
        stay = self._spaced(earlier, {self.chosen_epoch})
        self.snapshots = [*stay, replace(last, details={**last.details, **values})]
        self._with_values = last.epoch

    def is_finished(self, start: int) -> bool:
        """Whether it has had its epochs since `start`, or has run out of patience."""
        stalled = self.epoch - max(self.chosen_epoch, start)
        return self.epoch >= start + self.settings.epochs or 0 < self.settings.patience <= stalled

    def thin(self) -> bool:
        """Double the spacing of the kept epochs. Return whether that frees anything."""
        if self.size <= self.least_size:
            return False
        self.stride *= 2
        self.snapshots = self._spaced(self.snapshots, {self.chosen_epoch, self.epoch})
        return True

    def as_of(self, epoch: int) -> Self:
        """The run up to the kept epoch nearest to `epoch`, as if it had stopped there."""
        twin = self.copy()
        end = twin.snapshot_near(epoch).epoch
        if end < twin.epoch:
            kept = twin.snapshots[: _place_of(end, twin.snapshots) + 1]
            twin.rewrite(twin.metrics[: end + 1], kept)
        return twin

    def rewrite(self, metrics: list[Metrics], snapshots: list[Snapshot]) -> None:
        """Put another reading of the same epochs in place, and choose again among those kept."""
        self.metrics, self.snapshots, self.chosen_epoch, self._curves = metrics, snapshots, 0, {}
        for snapshot in snapshots:
            if self._is_best(metrics[snapshot.epoch]):
                self.chosen_epoch = snapshot.epoch

    def follow(self, start: int, metrics: list[Metrics], snapshots: list[Snapshot]) -> None:
        """Catch up with a script's run, given its metrics from `start` on, and its snapshots."""
        self.metrics = [*self.metrics[:start], *metrics]
        if not start:
            self._curves = {}
        self.snapshots = snapshots

    def curve(self, read: Callable[[Metrics], float]) -> Floats:
        """What `read` gives for every epoch. Given that function again, it reads only new ones."""
        known = self._curves.get(read, np.zeros(0))
        curve = np.append(known, [read(metrics) for metrics in self.metrics[len(known) :]])
        self._curves[read] = curve
        return curve

    def copy(self) -> Self:
        """Return a run that can go on without changing this one."""
        twin = copy(self)
        twin.metrics = self.metrics[: twin.epoch + 1]
        return twin

    def amend(self, settings: Settings, problem: Problem) -> None:
        """Go on under other settings or labels. Scores on the old labels can then not be best."""
        before, now = (
            np.r_[each.classes.codes, each.split.train] for each in (self.problem, problem)
        )
        if not np.array_equal(before, now):
            self.trained_earlier, self.has_new_labels = self.trained_on, True
        self.settings, self.problem = settings, problem

    def snapshot_near(self, epoch: int) -> Snapshot:
        """Return the kept snapshot nearest to `epoch`."""
        kept = self.snapshots
        after = _place_of(epoch, kept)
        return min(kept[max(after - 1, 0) : after + 1], key=lambda near: abs(near.epoch - epoch))

    def epoch_after(self, epoch: int) -> int:
        """Return the next epoch that is kept, or the last."""
        kept = self.snapshots
        return kept[min(_place_of(epoch + 1, kept), len(kept) - 1)].epoch

    def _spaced(self, snapshots: Sequence[Snapshot], spared: set[int]) -> list[Snapshot]:
        """The first of each stride, or the first with an output, which a script may give seldom."""
        firsts: dict[int, Snapshot] = {}
        for each in snapshots:
            first = firsts.setdefault(each.epoch // self.stride, each)
            if first.epoch and each.output.size and not first.output.size:
                firsts[each.epoch // self.stride] = each
        return [k for k in snapshots if k is firsts[k.epoch // self.stride] or k.epoch in spared]

    def _size_of(self, snapshots: Sequence[Snapshot]) -> int:
        mapped = [each.maps for each in snapshots if each.maps]
        maps = (each for of_layers in mapped for each in list(of_layers.values()))
        return len(snapshots) * self.snapshots[-1].size + sum(each.points.nbytes for each in maps)

    def _is_best(self, metrics: Metrics) -> bool:
        """The best validation score wins, and the lower validation loss breaks a tie."""
        chosen = self.metrics[self.chosen_epoch]
        if "validation" not in chosen.score:
            return bool(metrics.score or not chosen.score)
        if "validation" not in metrics.score:
            return False
        new, best = (
            (self.problem.merit(each.score["validation"]), -each.loss["validation"])
            for each in (metrics, chosen)
        )
        return new > best


def _place_of(epoch: int, snapshots: Sequence[Snapshot]) -> int:
    """The place of the first snapshot from `epoch` on."""
    return bisect_left(snapshots, epoch, key=lambda snapshot: snapshot.epoch)
