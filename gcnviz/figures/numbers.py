"""Numbers as they are written in a picture."""


def rounded(value: float, digits: int = 3) -> str:
    """A few significant digits, with rounding noise shown as 0."""
    return f"{round(value, 12) + 0.0:.{digits}g}".replace("-", "−")


def duration(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds >= 1 else f"{float(f'{1000 * seconds:.2g}'):g} ms"


def fixed(value: float) -> str:
    """Three decimals, so that a column of numbers lines up and can be added by eye."""
    return rounded(value) if abs(value) >= 1e4 else f"{round(value, 3) + 0.0:.3f}".replace("-", "−")


def shortened(name: str, most: int = 16) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
