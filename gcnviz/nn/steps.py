"""What a layer does for one node: it gathers messages, aggregates them, and updates the node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from torch import Tensor

from gcnviz.graphs.graph import Floats, Integers

Rows: TypeAlias = Floats | csr_array
"""A layer's input, with a row for each node."""
Update = tuple[str, Callable[[Floats], Floats]]
"""A step after the aggregation, with the words for it."""

# In single precision, this much is left of terms that cancel.
_ROUNDING = 1e-7


class Symbols(NamedTuple):
    """How a paper writes one term, such as Â H Θ.

    The `matrix` of a node's own term ends in I. A maximum has no matrix, and labels have no Θ.
    """

    matrix: str = "c"
    inputs: str = "H"
    theta: str = "Θ"

    @property
    def is_own(self) -> bool:
        return self.matrix.endswith("I")


@dataclass(frozen=True, eq=False)
class Messages:
    """What a node receives through one weight matrix Θ: from each sender u, cᵤ · hᵤΘ.

    Attributes:
        inputs, values: hᵤ and hᵤΘ, with a row for each of `senders`.
        source: H, with a row for every node.
        first_unit: where they go among the layer's units, if it has several heads side by side.
    """

    senders: Integers
    coefficients: Floats
    inputs: csr_array
    theta: Floats
    source: Rows
    symbols: Symbols
    first_unit: int = 0

    @classmethod
    def of(cls, coefficients: Tensor, features: Rows, theta: Tensor, *symbols: str) -> Self:
        """`coefficients` has an entry for every node, which is 0 for one that sends nothing."""
        of_all = coefficients.numpy(force=True).ravel()
        senders = np.flatnonzero(np.abs(of_all) > _ROUNDING)
        inputs, weights = csr_array(features[senders]), theta.numpy(force=True)
        return cls(senders, of_all[senders], inputs, weights, features, Symbols(*symbols))

    @cached_property
    def values(self) -> Floats:
        return np.asarray(self.inputs @ self.theta)

    @property
    def units(self) -> range:
        return range(self.first_unit, self.first_unit + self.theta.shape[1])


@dataclass(frozen=True, eq=False)
class Steps:
    """The messages, how they are aggregated, and the updates that follow, in their order."""

    messages: Sequence[Messages]
    aggregation: Literal["sum", "mean", "max"] = "sum"
    updates: Sequence[Update] = ()

    @property
    def contributions(self) -> Floats:
        """Every message times its coefficient, one kind after another."""
        width = max(each.units.stop for each in self.messages)
        return np.concatenate(
            [
                np.pad(
                    each.coefficients[:, None] * each.values,
                    ((0, 0), (each.units.start, width - each.units.stop)),
                )
                for each in self.messages
            ]
        )

    def aggregate(self, contributions: Floats) -> Floats:
        """A node that receives nothing gets zeros."""
        if not len(contributions):
            return np.zeros(contributions.shape[1], contributions.dtype)
        return np.asarray(getattr(np, self.aggregation)(contributions, axis=0))

    def stages(self) -> list[tuple[str, Floats]]:
        """The node's vector after the aggregation, and after each update."""
        stages: list[tuple[str, Floats]] = [(self.aggregation, self.aggregate(self.contributions))]
        for words, update in self.updates:
            stages.append((words, update(stages[-1][1])))
        return stages

    @cached_property
    def output(self) -> Floats:
        return self.stages()[-1][1]

    def then(self, words: str, update: Callable[[Floats], Floats]) -> Self:
        return replace(self, updates=[*self.updates, (words, update)])
