"""Pooling by hand: two sets of four numbers that a global sum cannot tell apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

SETS = ((-5.0, 0.0, 2.0, 3.0), (-50.0, 0.0, 20.0, 30.0))
GROUPINGS = {
    "a b | c d": ((0, 1), (2, 3)),
    "a c | b d": ((0, 2), (1, 3)),
    "a d | b c": ((0, 3), (1, 2)),
}
GLOBAL_RULES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": fmean,
    "max": max,
    "sum": sum,
}


@dataclass(frozen=True)
class Pool:
    """A number, and the numbers that were pooled into it."""

    value: float
    parts: tuple["Pool", ...] = ()
    name: str = ""


def _leaves(values: Sequence[float]) -> tuple[Pool, ...]:
    return tuple(Pool(value, name=name) for name, value in zip("abcd", values, strict=True))


def pool_globally(values: Sequence[float], rule: str) -> Pool:
    return Pool(GLOBAL_RULES[rule](values), _leaves(values))


def pool_in_pairs(values: Sequence[float], grouping: str) -> Pool:
    """Apply ReLU(Sum) within each group, and again to the groups' results."""

    def relu_sum(parts: tuple[Pool, ...]) -> Pool:
        return Pool(max(0.0, sum(part.value for part in parts)), parts)

    leaves = _leaves(values)
    return relu_sum(
        tuple(relu_sum(tuple(leaves[k] for k in group)) for group in GROUPINGS[grouping])
    )
