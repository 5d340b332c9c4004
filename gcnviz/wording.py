"""Values within sentences and symbols."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def counted(number: int, noun: str) -> str:
    """Return "1 node" or "2,708 nodes"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)
