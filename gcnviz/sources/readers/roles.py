"""What a user can say about a file, where the reader's guess is wrong."""

from dataclasses import dataclass

NO_WEIGHT = "none"


@dataclass(frozen=True)
class Roles:
    """Columns that the user has named, by title or by number from 1. Blank means guess."""

    start: str = ""
    end: str = ""
    weight: str = ""
    header: bool | None = None
