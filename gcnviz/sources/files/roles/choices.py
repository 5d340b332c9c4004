"""The roles: what a user can say about a file, to answer a question or to correct a guess."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph
from gcnviz.settings.option import Option, Value
from gcnviz.sources.files.tables.cells import column_named, key, listed

NONE = "none"

TEXT_ROLES = {
    "encoding": Option("Encoding", "", help="Of a text file that is not Unicode, such as cp1252."),
    "decimal": Option("Decimal mark", "", help="point or comma, for a number such as 1,250."),
}
EDGE_ROLES = {
    "from": Option("From column", "", help="The title or number of the column with one end."),
    "to": Option("To column", "", help="The title or number of the column with the other end."),
    "weight": Option("Weight column", "", help="Greater numbers are stronger ties."),
    "header": Option("The first row names the columns", False),
    "bipartite": Option(
        "The ends are two kinds of node",
        False,
        help="As users and items are, so that user 1 is not item 1.",
    ),
    "format": Option("Format", ""),
    "sheet": Option("Edge sheet", "", help="The sheet, or the archive's file, with the edges."),
    "variable": Option("Variable", "", help="The adjacency matrix in a .mat or .npz file."),
}
NODE_ROLES = {
    "label": Option("Target column", ""),
    "features": Option("Feature columns", ""),
    "kinds": Option("Kinds of column", "", help="Such as zip:category,note:text,fax:none."),
    "split": Option("Split column", "", help="The column that says which nodes train."),
    "id": Option(
        "Id column",
        "",
        help="What the edges call each node. With none, the rows are nodes 0, 1, 2 and so on.",
    ),
    "name": Option("Name column", "", help="What the pictures call each node."),
    "missing": Option("No class", "", help="The values that mean that a node has no class."),
    "node_sheet": Option("Node sheet", "", help="The sheet, or the file, with the nodes."),
}
ROLES = EDGE_ROLES | NODE_ROLES | TEXT_ROLES
_OF_COLUMNS = ("from", "to", "weight", "bipartite", "id", "name")
_FIELDS = {"from": "start", "to": "end"}


@dataclass(frozen=True)
class Roles:
    """The values of `ROLES`, with `start` and `end` for from and to. Blank or None is not said.

    `target` is the setting of that name. It is here so that no guess takes that column away.
    `like` is the graph that a model was trained on, if these files are read for it to predict.
    """

    start: str = ""
    end: str = ""
    weight: str = ""
    header: bool | None = None
    bipartite: bool | None = None
    format: str = ""
    sheet: str = ""
    variable: str = ""
    label: str = ""
    features: str = ""
    kinds: str = ""
    split: str = ""
    id: str = ""
    name: str = ""
    missing: str = ""
    node_sheet: str = ""
    encoding: str = ""
    decimal: str = ""
    target: str = ""
    like: Graph | None = None

    @classmethod
    def among(cls, choices: Mapping[str, Value], like: Graph | None = None) -> Self:
        said = {**like.roles, **choices} if like else choices
        return cls(target=str(choices.get("target", "")), like=like).updated(said)

    def updated(self, choices: Mapping[str, Value]) -> Self:
        given: dict[str, Any] = {
            _FIELDS.get(name, name): option.parse(name, choices[name])
            for name, option in ROLES.items()
            if name in choices
        }
        return replace(self, **given)

    @property
    def of_columns(self) -> dict[str, str]:
        """What has been said of the ends, the weight and the names."""
        said = {role: self.get(role) for role in _OF_COLUMNS}
        return {role: str(value) for role, value in said.items() if value not in (None, "")}

    @property
    def kinds_by_title(self) -> dict[str, str]:
        """The role `kinds` as it is written, before it is held against the columns."""
        entries = (entry.rpartition(":") for entry in parted(self.kinds))
        return {title: kind for title, _, kind in entries}

    @property
    def changes_inputs(self) -> bool:
        """Whether a run's labels, features or split are given anew."""
        return bool(self.label or self.features or self.kinds or self.split)

    def get(self, role: str) -> Value | None:
        value: Value | None = getattr(self, _FIELDS.get(role, role))
        return value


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


def chosen_or_none(owner: str, titles: Sequence[str], choice: str, noun: str = "column") -> str:
    """As `chosen`, but return "" for the choice `NONE`."""
    return "" if is_none(choice) else chosen(owner, titles, choice, noun)


def joined(titles: Iterable[str]) -> str:
    """Return several columns as one choice. A title with a comma in it is quoted."""
    line = io.StringIO()
    csv.writer(line).writerow(titles)
    return line.getvalue().removesuffix("\r\n") or NONE


def parted(choice: str) -> list[str]:
    """Undo `joined`."""
    rows = csv.reader(io.StringIO(choice, newline=""), skipinitialspace=True)
    return [] if is_none(choice) else [title for row in rows for title in row if title]
