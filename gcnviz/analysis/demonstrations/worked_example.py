"""Pooling by hand: pairs of small sets that a global pooling cannot tell apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import fmean

from gcnviz.errors import UserError

Groups = tuple[tuple[float, ...], ...]

PRESETS = {
    "The worked example": ("-5 0 | 2 3", "-50 0 | 20 30"),
    "Mean loses the count": ("-2 | 4", "-3 1 | 1 5"),
    "Max loses all but one": ("0 1 | 2 9", "7 8 | 9 9"),
    "Sum cancels out": ("-1 | 7", "-2 -1 | 4 5"),
}
_MOST_NUMBERS, _LARGEST = 6, 1e6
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


def parse(text: str) -> Groups:
    """Read numbers between spaces, in groups between bars: "-5 0 | 2 3"."""
    words = [part.replace("−", "-").replace(", ", " ").split() for part in text.split("|")]
    try:
        groups = tuple(tuple(float(word) for word in part) for part in words if part)
    except ValueError:
        groups = ()
    numbers = list(chain(*groups))
    if not 0 < len(numbers) <= _MOST_NUMBERS or not all(abs(n) <= _LARGEST for n in numbers):
        raise UserError(
            f"A set is 1 to {_MOST_NUMBERS} numbers up to a million, with spaces between them and "
            "a bar between groups, such as -5 0 | 2.5 3."
        )
    return groups


def regrouped(text: str) -> str:
    """Keep the first number and turn the others round, which gives four numbers every pairing."""
    groups = parse(text)
    first, *others = chain(*groups)
    turned = iter([first, *others[1:], *others[:1]])
    return " | ".join(" ".join(f"{n:.15g}" for n in islice(turned, len(g))) for g in groups)


def pool_globally(groups: Groups, rule: str) -> Pool:
    numbers = list(chain(*groups))
    return Pool(GLOBAL_RULES[rule](numbers), tuple(map(Pool, numbers)))


def pool_in_groups(groups: Groups) -> Pool:
    """Apply ReLU(Sum) within each group, and again to the groups' results."""

    def relu_sum(parts: tuple[Pool, ...]) -> Pool:
        return Pool(max(0.0, sum(part.value for part in parts)), parts)

    return relu_sum(tuple(relu_sum(tuple(map(Pool, group))) for group in groups))
