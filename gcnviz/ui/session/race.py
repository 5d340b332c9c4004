"""What is to race, and on which set of graphs."""

from dataclasses import dataclass, field
from pathlib import Path

from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Settings
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.setup import Setup

HIERARCHY_PAYS, HIERARCHY_DOES_NOT_PAY = "regions", "motifs"
SETS = [name for name, entry in CATALOGUE.items() if entry.is_set]
FIRST_POOLINGS = ("mean", "max", "sum", "diffpool", "random")
FIRST_MEMBER = 1


@dataclass(frozen=True)
class Track:
    """A set of graphs, and the settings that its racers share."""

    library: Library
    setup: Setup

    @property
    def graphs(self) -> GraphSet:
        assert isinstance(self.library.data, GraphSet)
        return self.library.data


@dataclass
class Race:
    """While a single graph is open, the race is `on` a set of its own, with one of the `tracks`.

    `latest` has the set and the shared settings of the race that was last on the screen.
    """

    poolings: tuple[str, ...] = FIRST_POOLINGS
    on: str = HIERARCHY_PAYS
    tracks: dict[str, Track] = field(default_factory=dict)
    latest: tuple[Document, Settings] | None = None

    @property
    def sets(self) -> list[str]:
        """Those of the catalogue, and any that came in a project."""
        return list(dict.fromkeys([*SETS, *self.tracks]))

    def own_track(self, data_dir: Path | None) -> Track:
        if self.on not in self.tracks:
            document = Document.of(Source(self.on), data_dir)
            self.take_up(document, document.defaults)
        return self.tracks[self.on]

    def take_up(self, document: Document, settings: Settings) -> None:
        self.on, graphs = document.title, document.data
        assert isinstance(graphs, GraphSet)
        self.tracks[self.on] = Track(
            Library(document, min(FIRST_MEMBER, len(graphs) - 1)), Setup(settings)
        )
