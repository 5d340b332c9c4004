"""Numbers as they are written in a picture."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
METRIC_NAMES = {"accuracy": "accuracy", "r2": "R²", "auc": "AUC", "macro_f1": "macro-F1"}


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def rounded(value: float, digits: int = 3) -> str:
    """A few significant digits, with rounding noise shown as 0."""
    return f"{round(value, 12) + 0.0:.{digits}g}".replace("-", "−")


def duration(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds >= 1 else f"{float(f'{1000 * seconds:.2g}'):g} ms"
