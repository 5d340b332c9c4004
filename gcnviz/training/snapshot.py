"""What a model computed in one epoch."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from gcnviz.graphs.graph import Floats, Mask
from gcnviz.training.details import VALUES, Detail, Details


def unseen_in(rows: Floats) -> Mask:
    """Which rows of a layer or an output were in none of an epoch's mini-batches."""
    return np.asarray(np.isnan(rows[:, :1]).any(axis=1))


def filled_in(rows: Floats) -> Floats:
    """Put those at the mean of the others, where they change no principal component."""
    is_unseen = unseen_in(rows)
    if not is_unseen.any():
        return rows
    return np.where(is_unseen[:, None], rows[~is_unseen].mean(axis=0), rows)


@dataclass(frozen=True, eq=False)
class Map:
    """A layer's points, or evenly spaced ones of them, laid out beside their nearest neighbours.

    `kept` is the share of those that it keeps, and `rounds` says how long it has been let settle.
    One that `is_by_request` began where principal components would have done.
    """

    points: Floats
    kept: float
    rounds: int = 0
    is_by_request: bool = False


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What the model computed after `epoch` epochs, with dropout off.

    A recorded model may have given no `output`, which then has no columns. If it gave
    probabilities, or one column for two classes, that is `raw_output`, and `output` is the logits.
    The rows that it has not seen in this epoch are NaN.
    When a layer is first drawn, `maps` gains its map, or `turns` the turn of its principal
    components. Training never reads those.
    """

    epoch: int
    output: Floats
    layers: Mapping[str, Floats]
    weights: Mapping[str, Floats] = field(default_factory=dict)
    raw_output: Floats | None = None
    maps: dict[str, Map] = field(default_factory=dict)
    details: Details = field(default_factory=dict)
    turns: dict[str, Floats] = field(default_factory=dict)

    def of_kind(self, kind: Detail) -> dict[str, Floats]:
        return {name: array for (own, name), array in self.details.items() if own is kind}

    @property
    def unseen(self) -> Mask:
        return unseen_in(next(iter(self.layers.values())))

    @property
    def has_values(self) -> bool:
        return any(kind in VALUES for kind, _ in self.details)

    @property
    def as_given(self) -> Floats:
        return self.output if self.raw_output is None else self.raw_output

    @property
    def size(self) -> int:
        arrays = [self.output, self.raw_output, *self.layers.values(), *self.weights.values()]
        arrays += self.details.values()
        return sum(array.nbytes for array in arrays if array is not None)
