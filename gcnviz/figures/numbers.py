"""Numbers as they are written in a picture."""

import string


def rounded(value: float, digits: int = 3) -> str:
    """A few significant digits, with rounding noise shown as 0."""
    return f"{round(value, 12) + 0.0:.{digits}g}".replace("-", "−")


def duration(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds >= 1 else f"{float(f'{1000 * seconds:.2g}'):g} ms"


def fixed(value: float) -> str:
    """Three decimals, so that a column of numbers lines up and can be added by eye."""
    return rounded(value) if abs(value) >= 1e4 else f"{round(value, 3) + 0.0:.3f}".replace("-", "−")


def shortened(name: str, most: int = 16) -> str:
    """A number at the end is kept, as it is often all that tells two names apart."""
    if len(name) <= most:
        return name
    number = name[len(name.rstrip(string.digits)) :][-(most // 2) :]
    return f"{name[: most - 1 - len(number)]}…{number}"


def told_apart(one: float, other: float) -> int:
    """The fewest significant digits, from four on, at which two numbers read differently."""
    enough = (k for k in range(4, 18) if rounded(one, k) != rounded(other, k))
    return next(enough, 4)
