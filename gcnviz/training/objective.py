"""What the training loop needs from a task."""

from collections.abc import Iterator, Mapping
from typing import Protocol, runtime_checkable

import numpy as np
import torch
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


@runtime_checkable
class Sampling(Protocol):
    """An objective that draws its pairs or the order of its batches afresh in each epoch."""

    rng: np.random.Generator


def to_array(tensor: Tensor) -> Floats:
    """Return a copy that later steps of training cannot change.

    NumPy makes it, as a history of torch's aligned blocks leaves gaps of nearly its own size.
    """
    return tensor.numpy(force=True).copy()


def load_weights(model: nn.Module, weights: Mapping[str, Floats]) -> None:
    model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
