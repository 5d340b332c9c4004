"""Runs of models that are not ours, scored against whatever labels the data has."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES, UNLABELLED, classes_of, numbered_classes, numbers_of
from gcnviz.graphs.graph import Dataset, Floats, GraphSet, Integers, row_table
from gcnviz.project.file import Project
from gcnviz.project.recording.pairs import problem_of_pairs
from gcnviz.settings import Metric, Task
from gcnviz.sources.recipes import natural_settings, recipe
from gcnviz.training.details import Detail, Details
from gcnviz.training.metrics import as_two_logits, r_squared
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics, Run
from gcnviz.training.snapshot import Snapshot, unseen_in
from gcnviz.training.splits import Split
from gcnviz.training.tasks.classification import Scorer
from gcnviz.wording import counted

_NOTHING = Metrics({}, {})


class Recording:
    """A growing `run` on `data`, scored by accuracy, R² or a link's AUC, as scripts usually are.

    `parts` is the split as a script gave it in row numbers, which for a `task` on edges are those
    of pairs. Its `listeners` are told whenever it has grown.
    """

    def __init__(
        self,
        data: Dataset,
        split: Split | None,
        target: str = "",
        *,
        task: Task | None = None,
        parts: Mapping[str, Any] | None = None,
    ) -> None:
        if task and task.is_regression:
            data = _with_numbers(data)
        self.data, self._split, self._task, self._parts = data, split, task, parts
        self.run = Run(natural_settings(data), _problem(data, split, target), is_recorded=True)
        self.listeners: list[Callable[[], None]] = []
        self._as_logits: dict[int, Metrics] | None = {}
        self._width: int | None = None
        self._lock = Lock()

    @property
    def project(self) -> Project:
        """As it is between two epochs, so another thread may ask."""
        with self._lock:
            return Project(self.data, self.run.settings, self.run.copy())

    def add(
        self,
        layers: Mapping[str, Floats],
        output: Floats | None = None,
        given: Metrics = _NOTHING,
        *,
        weights: Mapping[str, Floats] | None = None,
        details: Details | None = None,
        pairs: Integers | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        """Add one epoch. A loss that is `given` stands in for the one measured on the output.

        `pairs` has two nodes and a label for each row of the output.
        """
        with self._lock:
            self._check_widths(layers, output)
            own = dict(details or {})
            if output is not None:
                own |= self._read_problem(output, pairs)
            rows = self.run.problem.pairs
            nothing = np.zeros((len(next(iter(layers.values())) if rows is None else rows), 0))
            epoch = len(self.run.metrics)
            snapshot = Snapshot(epoch, nothing, layers, weights or {}, details=own)
            self._record(snapshot, output, given)
            self._note(*notes)
        self._tell()

    def add_values(self, values: Details) -> None:
        with self._lock:
            self.run.add_values(values)
        self._tell()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()

    def _note(self, *texts: str) -> None:
        problem = self.run.problem
        if (notes := tuple(dict.fromkeys((*problem.notes, *texts)))) != problem.notes:
            self.run.problem = replace(problem, notes=notes)

    def _record(self, snapshot: Snapshot, output: Floats | None, given: Metrics) -> None:
        def measured(snapshot: Snapshot) -> Metrics:
            found = _measure(self.run.problem.at(snapshot), snapshot.output)
            return replace(given, loss={**found.loss, **given.loss}, score=found.score)

        if output is not None and self._is_one_score(output):
            self._settle_one_score(output)
            prediction = self._from_logit(output)
            if self._as_logits is not None:
                self._as_logits[snapshot.epoch] = measured(replace(snapshot, output=prediction))
                prediction = self._from_logits(np.log(np.c_[1 - output, output].clip(1e-30)))
        elif output is not None:
            prediction = self._as_prediction(output)
        if output is not None:
            raw_output = None if prediction is output else output
            snapshot = replace(snapshot, output=prediction, raw_output=raw_output)
        self.run.record(measured(snapshot), snapshot)

    def _check_widths(self, layers: Mapping[str, Floats], output: Floats | None) -> None:
        for name, first in self.run.snapshots[0].layers.items() if self.run.snapshots else ():
            if name not in layers or layers[name].shape != first.shape:
                raise UserError(f"Layer {name!r} has changed its width; use a new Recorder.")
        if output is not None and self._width not in (None, output.shape[1]):
            raise UserError("The output has changed its width; use a new Recorder.")

    def _read_problem(self, output: Floats, pairs: Integers | None) -> Details:
        """The first output settles what is predicted. Return any pairs that are not its own."""
        task, is_first = self._task, self._width is None
        if is_first:
            is_on_pairs = not (task.is_on_nodes or task.is_on_graphs) if task else pairs is not None
        else:
            is_on_pairs = self.run.problem.pairs is not None
        if is_on_pairs != (pairs is not None):
            raise UserError(
                "This recording scores pairs of nodes; give pairs and labels with each output."
                if is_on_pairs
                else "This recording is not of a task on edges; use a new Recorder for pairs."
            )
        if is_first and pairs is not None:
            self._read_pairs(pairs, output.shape[1])
        elif is_first and not (task and task.is_regression):
            self._read_labels_as(output.shape[1])
        self._width, problem = output.shape[1], self.run.problem
        if pairs is None or problem.pairs is None:
            return {}
        if len(pairs) != len(problem.pairs) and self._parts:
            raise UserError("split counts rows of the pairs, so give as many pairs in each epoch.")
        is_same = np.array_equal(pairs, np.c_[problem.pairs, problem.classes.codes])
        return {} if is_same else {(Detail.PAIRS, ""): pairs}

    def _read_pairs(self, pairs: Integers, width: int) -> None:
        if isinstance(self.data, GraphSet) or (self._parts and not self._task):
            raise UserError('Give the Recorder task="link-prediction", so that rows are pairs.')
        task = self._task or (Task.LINK_PREDICTION if width == 1 else Task.EDGE_CLASSIFICATION)
        problem = problem_of_pairs(pairs, width, task, self._parts)
        self.run.problem = replace(problem, notes=self.run.problem.notes)
        self.run.settings = recipe(task, self.data)

    def _read_labels_as(self, width: int) -> None:
        """Whole numbers below the width of the output are classes, whatever type they came in.

        If one column has to answer for more than two of them, they are amounts.
        """
        targets, names = self.run.problem.targets, self.run.problem.classes.names
        if width == 1 and len(names) > 2 and names[0] == "class 0" and not self._task:
            self.data = _with_numbers(self.data)
        elif targets is None or targets.shape[1] > 1 or not 1 < width <= MAX_CLASSES:
            return
        else:
            name, numbers = next(targets.items())
            if (numbers.dropna() % 1).any() or numbers.max() >= width:
                return
            data = _with_column(self.data, name, numbered_classes(numbers, width))
            self.data = replace(data, target=name, numeric_target="")
        self.run.settings = natural_settings(self.data)
        self.run.problem = replace(_problem(self.data, self._split), notes=self.run.problem.notes)

    def _is_one_score(self, output: Floats) -> bool:
        return output.shape[1] == 1 and len(self.run.problem.classes.names) == 2

    def _from_logit(self, logit: Floats) -> Floats:
        """A link keeps its one logit, and anything else has one for each class."""
        return logit if self.run.settings.task is Task.LINK_PREDICTION else _two_logits(logit)

    def _from_logits(self, logits: Floats) -> Floats:
        return np.diff(logits) if self.run.settings.task is Task.LINK_PREDICTION else logits

    def _settle_one_score(self, output: Floats) -> None:
        """One score for two classes is a probability, until an epoch leaves the range 0 to 1.

        An untrained model's logits often lie in that range, so earlier epochs are scored again.
        """
        if self._as_logits is None or not ((output < 0) | (output > 1)).any():
            return
        snapshots = [
            replace(each, output=self._from_logit(each.as_given)) if each.output.size else each
            for each in self.run.snapshots
        ]
        metrics = [self._as_logits.get(k, each) for k, each in enumerate(self.run.metrics)]
        self.run.rewrite(metrics, snapshots)
        self._as_logits = None

    def _as_prediction(self, output: Floats) -> Floats:
        """Return logits for the classes, or values for the targets, or else no columns."""
        problem, width = self.run.problem, output.shape[1]
        if problem.targets is not None and width == problem.targets.shape[1]:
            return output
        if problem.targets is None and width == len(problem.classes.names):
            are_logits = (output < 0).any() or (np.abs(output.sum(axis=1) - 1) > 1e-3).any()
            return self._from_logits(output if are_logits else np.log(output.clip(1e-30)))
        self._note(
            f"The output is kept but not scored: the labels are not {counted(width, 'number')} "
            f"on each row, nor one class out of {width:,}."
        )
        return output[:, :0]


def _two_logits(logit: Floats) -> Floats:
    return np.where(unseen_in(logit)[:, None], np.float32(np.nan), as_two_logits(logit))


def _with_column(data: Dataset, name: str, column: Any) -> Dataset:
    table = row_table(data).assign(**{name: column})
    return replace(data, table=table) if isinstance(data, GraphSet) else replace(data, nodes=table)


def _with_numbers(data: Dataset) -> Dataset:
    """A few whole numbers are read as classes, unless the task is a regression."""
    if data.numeric_target or not data.target:
        return replace(data, target="")
    labels = row_table(data)[data.target].astype("str").str.removeprefix("class ")
    numbers = pd.to_numeric(labels, errors="coerce")
    if numbers.isna().all():
        raise UserError(f"Regression needs numbers, and {data.target!r} holds classes.")
    return replace(_with_column(data, data.target, numbers), target="", numeric_target=data.target)


def _problem(data: Dataset, split: Split | None, target: str = "") -> Problem:
    table, target = row_table(data), target or data.target
    targets, classes = None, classes_of(table, target)
    known = np.flatnonzero(classes.codes != UNLABELLED)
    if data.numeric_target and not target:
        targets = numbers_of(table, data.numeric_target)
        known = np.flatnonzero(np.isfinite(targets).all(axis=1))
    split = split or Split(known[:0], known[:0], known[:0])
    if not len(split.test):
        split = replace(split, labelled=np.setdiff1d(known, np.r_[split.train, split.validation]))
    split = Split(*(np.intersect1d(rows, known) for rows in vars(split).values()))
    if targets is None:
        return Problem(Metric.ACCURACY, split, classes)
    return Problem(Metric.R2, split, targets=targets)


def _measure(problem: Problem, prediction: Floats) -> Metrics:
    if not prediction.size:
        return _NOTHING
    if problem.targets is None:
        return Scorer(problem)(
            as_two_logits(prediction) if prediction.shape[1] == 1 else prediction
        )
    truth, parts = problem.targets.to_numpy(), problem.split.parts().items()
    return Metrics(
        {part: float(np.mean((prediction[rows] - truth[rows]) ** 2)) for part, rows in parts},
        {part: r_squared(truth[rows], prediction[rows]) for part, rows in parts},
    )
