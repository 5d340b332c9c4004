"""Runs of models that are not ours, scored against whatever labels the data has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES, UNLABELLED, classes_of, numbered_classes, numbers_of
from gcnviz.graphs.graph import Dataset, Floats, GraphSet
from gcnviz.project.file import Project
from gcnviz.settings import Metric
from gcnviz.sources.recipes import natural_settings
from gcnviz.training.metrics import as_two_logits, r_squared
from gcnviz.training.run import Metrics, Problem, Run, Snapshot
from gcnviz.training.splits import Split
from gcnviz.training.tasks.classification import Scorer
from gcnviz.wording import counted


class Recording:
    """A growing `run` on `data`. It is scored by accuracy or R², as the model's own script is."""

    def __init__(self, data: Dataset, split: Split | None, target: str = "") -> None:
        self.data, self._split = data, split
        problem = _problem(data, split, target)
        self.run = Run(natural_settings(data), problem, is_recorded=True)
        self._as_logits: dict[int, Metrics] | None = {}

    @property
    def project(self) -> Project:
        return Project(self.data, self.run.settings, self.run)

    def note(self, text: str) -> None:
        problem = self.run.problem
        self.run.problem = replace(problem, notes=tuple(dict.fromkeys((*problem.notes, text))))

    def add(
        self,
        layers: Mapping[str, Floats],
        output: Floats | None = None,
        loss: float | None = None,
        weights: Mapping[str, Floats] | None = None,
        gradients: Sequence[float] = (),
    ) -> None:
        """Add one epoch. The model's own `loss` stands in for the one measured on its output."""
        self._check_widths(layers, output)
        if output is not None and not any(each.score for each in self.run.metrics):
            self._read_labels_as(output.shape[1])

        def measured(prediction: Floats) -> Metrics:
            metrics = _measure(self.run.problem, prediction)
            losses = metrics.loss if loss is None else {**metrics.loss, "train": loss}
            return Metrics(losses, metrics.score, gradients=gradients)

        epoch, rows = len(self.run.metrics), len(next(iter(layers.values())))
        prediction: Floats = np.zeros((rows, 0), np.float32)
        if output is not None and self._is_one_score(output):
            self._settle_one_score(output)
            prediction = as_two_logits(output)
            if self._as_logits is not None:
                self._as_logits[epoch] = measured(prediction)
                prediction = np.log(np.c_[1 - output, output].clip(1e-30))
        elif output is not None:
            prediction = self._as_prediction(output)
        raw_output = None if prediction is output else output
        self.run.record(
            measured(prediction), Snapshot(epoch, prediction, layers, weights or {}, raw_output)
        )

    def _check_widths(self, layers: Mapping[str, Floats], output: Floats | None) -> None:
        if not self.run.snapshots:
            return
        for name, first in self.run.snapshots[0].layers.items():
            if layers[name].shape != first.shape:
                raise UserError(f"Layer {name!r} has changed its width; use a new Recorder.")
        earlier = next((s.as_given for s in self.run.snapshots if s.as_given.size), None)
        if output is not None and earlier is not None and output.shape != earlier.shape:
            raise UserError("The output has changed its width; use a new Recorder.")

    def _read_labels_as(self, width: int) -> None:
        """Whole numbers below the width of the output are classes, whatever type they came in."""
        targets, data = self.run.problem.targets, self.data
        if targets is None or targets.shape[1] > 1 or not 1 < width <= MAX_CLASSES:
            return
        name, numbers = next(targets.items())
        if (numbers.dropna() % 1).any() or numbers.max() >= width:
            return
        column = {name: numbered_classes(numbers, width)}
        if isinstance(data, GraphSet):
            data = replace(data, table=data.table.assign(**column))
        else:
            data = replace(data, nodes=data.nodes.assign(**column))
        self.data = replace(data, target=name, numeric_target="")
        self.run.settings = natural_settings(self.data)
        self.run.problem = replace(_problem(self.data, self._split), notes=self.run.problem.notes)

    def _is_one_score(self, output: Floats) -> bool:
        return output.shape[1] == 1 and len(self.run.problem.classes.names) == 2

    def _settle_one_score(self, output: Floats) -> None:
        """One score for two classes is a probability, until an epoch leaves the range 0 to 1.

        An untrained model's logits often lie in that range, so earlier epochs are scored again.
        """
        if self._as_logits is None or ((output >= 0) & (output <= 1)).all():
            return
        snapshots = [
            replace(each, output=as_two_logits(each.as_given)) if each.output.size else each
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
            is_chances = (output >= 0).all() and np.allclose(output.sum(axis=1), 1, atol=1e-3)
            return np.log(output.clip(1e-30)) if is_chances else output
        self.note(
            f"The output is kept but not scored: the labels are not {counted(width, 'number')} "
            f"on each row, nor one class out of {width:,}."
        )
        return output[:, :0]


def _problem(data: Dataset, split: Split | None, target: str = "") -> Problem:
    table, target = data.table if isinstance(data, GraphSet) else data.nodes, target or data.target
    targets, classes = None, classes_of(table, target)
    known = np.flatnonzero(classes.codes != UNLABELLED)
    if data.numeric_target and not target:
        targets = numbers_of(table, data.numeric_target)
        known = np.flatnonzero(np.isfinite(targets).all(axis=1))
    if split is None:
        split = Split(known[:0], known[:0], known[:0], known)
    split = Split(*(np.intersect1d(rows, known) for rows in vars(split).values()))
    if targets is None:
        return Problem(Metric.ACCURACY, split, classes)
    return Problem(Metric.R2, split, targets=targets)


def _measure(problem: Problem, prediction: Floats) -> Metrics:
    if not prediction.size:
        return Metrics({}, {})
    if problem.targets is None:
        return Scorer(problem)(prediction)
    truth, parts = problem.targets.to_numpy(), problem.split.parts().items()
    return Metrics(
        {part: float(np.mean((prediction[rows] - truth[rows]) ** 2)) for part, rows in parts},
        {part: r_squared(truth[rows], prediction[rows]) for part, rows in parts},
    )
