"""What the training loop needs from a task."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from torch import Tensor, nn

from gcnviz.graphs.graph import Floats
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot


class Objective(Protocol):
    """A model, its data and its loss: all that differs from one task to another."""

    @property
    def problem(self) -> Problem: ...

    @property
    def model(self) -> nn.Module: ...

    @property
    def layers(self) -> Sequence[nn.Module]:
        """Those whose gradients are recorded. Weight decay usually applies to the first."""

    def losses(self) -> Iterator[Tensor]:
        """Yield one epoch's training losses, one for each step of the optimiser."""

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]: ...


@runtime_checkable
class Sampling(Protocol):
    """An objective that draws its pairs or the order of its batches afresh in each epoch."""

    rng: np.random.Generator


def to_array(tensor: Tensor) -> Floats:
    """Return a copy that later steps of training cannot change.

    NumPy makes it, as a history of torch's aligned blocks leaves gaps of nearly its own size.
    """
    return tensor.numpy(force=True).copy()
