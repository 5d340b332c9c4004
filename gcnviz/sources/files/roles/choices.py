"""What a user can say about a file, where the reader's guess is wrong."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gcnviz.errors import UserError
from gcnviz.sources.files.tables.cells import column_named, key, listed

NONE = "none"


@dataclass(frozen=True)
class Roles:
    """Columns and parts that the user has named, by title or by number from 1. Blank is a guess.

    `target` is the setting of that name. It is here so that no guess takes that column away.
    """

    start: str = ""
    end: str = ""
    weight: str = ""
    header: bool | None = None
    format: str = ""
    sheet: str = ""
    variable: str = ""
    node_sheet: str = ""
    id: str = ""
    label: str = ""
    features: str = ""
    split: str = ""
    target: str = ""


def is_none(choice: str) -> bool:
    return key(choice) == NONE


def chosen(owner: str, titles: Sequence[str], choice: str, noun: str = "column") -> str:
    """Return the title that `choice` means: itself, in whatever letter case, or by its number."""
    if choice in titles:
        return choice
    if key(choice) and (title := column_named(titles, [key(choice)])):
        return title
    if choice.isdecimal() and len(choice) < 9 and 1 <= int(choice) <= len(titles):
        return titles[int(choice) - 1]
    way_out = f"choose from {listed(titles, 20)}" if titles else "it has none to choose from"
    raise UserError(f"{owner} has no {noun} {choice!r}; {way_out}.")


def joined(titles: Iterable[str]) -> str:
    """Return several columns as one choice. A title with a comma in it is quoted."""
    line = io.StringIO()
    csv.writer(line).writerow(titles)
    return line.getvalue().removesuffix("\r\n") or NONE


def parted(choice: str) -> list[str]:
    """Undo `joined`."""
    rows = csv.reader(io.StringIO(choice, newline=""), skipinitialspace=True)
    return [] if is_none(choice) else [title for row in rows for title in row if title]
