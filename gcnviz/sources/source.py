"""From a catalogue name or a file, and the user's choices, to data and settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from os import PathLike, fspath
from pathlib import Path

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.settings import SETTINGS, Settings
from gcnviz.settings.option import Option, Value
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.reading import Reading
from gcnviz.sources.files.roles.choices import NODE_ROLES, ROLES, TEXT_ROLES, Roles
from gcnviz.sources.recipes import natural_settings, resolve


@dataclass(frozen=True)
class Source:
    """Where data comes from: a catalogue name or a file, with what the user has set for it.

    `choices` may hold settings, a generator's parameters and a file's column roles. Files that
    a model is to predict are read `like` the graph that it was trained on.
    """

    origin: str | File | Folder
    nodes: File | None = None
    choices: Mapping[str, Value] = field(default_factory=dict)
    like: Graph | None = None

    def __post_init__(self) -> None:
        of_table = NODE_ROLES | TEXT_ROLES if self.nodes else {}
        known = list(dict.fromkeys([*SETTINGS, *self.options, *of_table]))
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
        return Roles.among(self.choices, self.like)

    def load(self, data_dir: Path | None = None) -> Dataset:
        if isinstance(self.origin, str):
            return self.with_nodes(CATALOGUE[self.origin].load(self.choices, data_dir))
        return Reading(self.origin, self.nodes, self.roles).data

    def with_nodes(self, data: Dataset) -> Dataset:
        """Add the node table to data that is read already."""
        return self.reading_onto(data).data if self.nodes else data

    def reading_onto(self, data: Dataset, *, has_run: bool = False) -> Reading:
        start = data if isinstance(data, GraphSet) else Draft.of(data, self.name, keeps_order=True)
        return Reading(start, self.nodes, self.roles, has_run)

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
