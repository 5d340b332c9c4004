"""From a catalogue name or a file, and the user's choices, to data and settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet, as_users_own
from gcnviz.settings import SETTINGS, Option, Settings, Value
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.containers.folders import table_in
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.known import FORMAT_NAMES
from gcnviz.sources.files.reading import Reading, set_has_no_nodes, with_nodes
from gcnviz.sources.files.roles.choices import NONE, Roles
from gcnviz.sources.files.roles.node_columns import with_roles
from gcnviz.sources.recipes import natural_settings, resolve

NODE_ROLES = {
    "id": Option("Name column", "", help="The node table's column with the nodes' names."),
    "label": Option("Class column", "", help=f"The node column with the classes, or {NONE}."),
    "features": Option("Feature columns", "", help=f"Node columns with commas between, or {NONE}."),
    "split": Option("Split column", "", help=f"The node column that says which train, or {NONE}."),
    "node_sheet": Option("Node sheet", "", help=f"The sheet or file with the nodes, or {NONE}."),
}
ROLES = {
    "from": Option("From column", "", help="The title or number of the column with one end."),
    "to": Option("To column", "", help="The title or number of the column with the other end."),
    "weight": Option("Weight column", "", help=f"A title or number, or {NONE}."),
    "header": Option("The first row names the columns", False),
    "format": Option("Format", "", help=f"One of {', '.join(FORMAT_NAMES)}."),
    "sheet": Option("Edge sheet", "", help="The sheet, or the archive's file, with the edges."),
    "variable": Option("Variable", "", help="The adjacency matrix in a .mat or .npz file."),
    **NODE_ROLES,
}


@dataclass(frozen=True)
class Source:
    """Where data comes from: a catalogue name or a file, with what the user has set for it.

    `choices` may hold settings, a generator's parameters and a file's column roles.
    """

    origin: str | File | Folder
    nodes: File | None = None
    choices: Mapping[str, Value] = field(default_factory=dict)

    def __post_init__(self) -> None:
        known = list(dict.fromkeys([*SETTINGS, *self.options, *(NODE_ROLES if self.nodes else ())]))
        for name in self.choices:
            if name not in known:
                near = get_close_matches(name, known, n=1)
                hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}."
                raise UserError(f"There is no setting {name!r} for {self.name}; {hint}")

    @property
    def name(self) -> str:
        return self.origin if isinstance(self.origin, str) else self.origin.name

    @property
    def options(self) -> Mapping[str, Option]:
        """What can be set besides the settings."""
        return CATALOGUE[self.origin].parameters if isinstance(self.origin, str) else ROLES

    @property
    def parameters(self) -> dict[str, Value]:
        """The value of every parameter of a generator, or of each column role that was given."""
        options = self.options.items()
        usual = {key: each.default for key, each in options if isinstance(self.origin, str)}
        return usual | {
            key: each.parse(key, self.choices[key]) for key, each in options if key in self.choices
        }

    @property
    def roles(self) -> Roles:
        given: dict[str, Any] = {
            {"from": "start", "to": "end"}.get(name, name): each.parse(name, self.choices[name])
            for name, each in ROLES.items()
            if name in self.choices
        }
        return Roles(**given, target=str(self.choices.get("target", "")))

    def load(self, data_dir: Path | None = None) -> Dataset:
        if isinstance(self.origin, str):
            return self.with_nodes(CATALOGUE[self.origin].load(self.choices, data_dir))
        return Reading(self.origin, self.nodes, self.roles).data()

    def with_nodes(self, data: Dataset) -> Dataset:
        if self.nodes is None:
            return data
        if isinstance(data, GraphSet):
            raise set_has_no_nodes(self.name)
        roles = self.roles
        graph = with_nodes(data, table_in(self.nodes, roles.node_sheet), roles)
        return as_users_own(with_roles(graph, roles, self.nodes.name))

    def defaults(self, data: Dataset) -> Settings:
        """Return settings that suit the data, before the user's choices."""
        if isinstance(self.origin, str):
            return CATALOGUE[self.origin].settings
        return natural_settings(data)

    def settings(self, data: Dataset, defaults: Settings | None = None) -> Settings:
        return resolve(data, defaults or self.defaults(data), self.choices)


def locate(given: str | PathLike[str]) -> str | File | Folder:
    """Return the catalogue name, or else the file at that path. Only for the machine's owner."""
    name = fspath(given)
    if isinstance(given, str) and name.lower() in CATALOGUE:
        return name.lower()
    path = Path(name).expanduser()
    if path.is_dir():
        return Folder.at(path)
    if not path.exists():
        near = get_close_matches(name.lower(), CATALOGUE, n=1)
        hint = f"did you mean {near[0]}?" if near else f"the catalogue has {', '.join(CATALOGUE)}."
        raise UserError(f"There is no file or catalogue entry {name!r}; {hint}")
    return File.at(path)
