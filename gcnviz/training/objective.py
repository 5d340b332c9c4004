"""What the training loop needs from a task."""

from collections.abc import Iterator
from typing import Protocol

from torch import Tensor, nn

from gcnviz.graphs.graph import Floats
from gcnviz.training.run import Metrics, Problem, Snapshot


class Objective(Protocol):
    """A model, its data and its loss: all that differs from one task to another."""

    @property
    def problem(self) -> Problem: ...

    @property
    def model(self) -> nn.Module: ...

    @property
    def first_layer(self) -> nn.Module:
        """The layer that weight decay applies to."""

    def losses(self) -> Iterator[Tensor]:
        """Yield one epoch's training losses, one for each step of the optimiser."""

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]: ...


def to_array(tensor: Tensor) -> Floats:
    """Return a copy that later steps of training cannot change."""
    return tensor.detach().to("cpu", copy=True).numpy()
