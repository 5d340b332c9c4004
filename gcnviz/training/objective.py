"""What the training loop needs from a task, and the scoring that classification tasks share."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.graph import Floats
from gcnviz.training.run import Metrics, Snapshot
from gcnviz.training.splits import Split


class Objective(Protocol):
    """A model, its data and its loss: all that differs from one task to another."""

    @property
    def model(self) -> nn.Module: ...

    @property
    def first_layer(self) -> nn.Module:
        """The layer that weight decay applies to."""

    @property
    def scorer(self) -> "ClassScorer": ...

    @property
    def notes(self) -> list[str]: ...

    def losses(self) -> Iterator[Tensor]:
        """Yield one epoch's training losses, one for each step of the optimiser."""

    def evaluate(self, epoch: int) -> Snapshot: ...


class ClassScorer:
    """Cross-entropy and accuracy on each part of a split."""

    metric = "accuracy"

    def __init__(self, classes: Classes, split: Split) -> None:
        self.classes, self.split = classes, split
        parts = split.parts()
        self._rows = np.concatenate(list(parts.values()))
        self._truth = classes.codes[self._rows]
        ends = np.cumsum([len(rows) for rows in parts.values()])
        self._spans = {
            name: slice(end - len(rows), end)
            for (name, rows), end in zip(parts.items(), ends, strict=True)
        }

    def measure(self, scores: Floats) -> Metrics:
        logits, truth = torch.from_numpy(scores[self._rows]), torch.from_numpy(self._truth)
        losses = nn.functional.cross_entropy(logits, truth, reduction="none").numpy()
        correct = logits.numpy().argmax(axis=1) == self._truth
        return Metrics(
            {name: float(losses[span].mean()) for name, span in self._spans.items()},
            {name: float(correct[span].mean()) for name, span in self._spans.items()},
        )

    def baselines(self) -> dict[str, float]:
        """The test accuracy of always answering the commonest class among the known labels."""
        known = self.classes.codes[np.r_[self.split.train, self.split.validation]]
        majority = np.bincount(known).argmax()
        return {"majority": float(np.mean(self.classes.codes[self.split.test] == majority))}


def classes_to_learn(table: pd.DataFrame, column: str, way_out: str) -> Classes:
    """Read the target column, refusing one with nothing to tell apart."""
    classes = classes_of(table, column)
    if (used := np.count_nonzero(classes.sizes)) < 2:
        problem = "All labels are of one class" if used else "There are no class labels"
        raise UserError(f"{problem}, so there is nothing to learn; {way_out}.")
    return classes


def to_array(tensor: Tensor) -> Floats:
    """Return a copy that later steps of training cannot change."""
    return tensor.detach().to("cpu", copy=True).numpy()
