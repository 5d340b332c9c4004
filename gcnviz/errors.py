"""The one exception for what a user can mend."""


class UserError(Exception):
    """Its message is one sentence of plain text with the cause and the way out."""


def counted(number: int, noun: str) -> str:
    """Return "1 node" or "2,708 nodes"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
