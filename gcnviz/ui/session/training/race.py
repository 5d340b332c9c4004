"""What is to race, and on which set of graphs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Settings
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.spectral.clusters import coordinates_in_each
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.training.setup import Setup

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
        """Those of the catalogue, and the visitor's own."""
        return list(dict.fromkeys([*SETS, *self.tracks]))

    def own_track(self, data_dir: Path | None) -> Track:
        if self.on not in self.tracks:
            document = Document.of(Source(self.on), data_dir)
            self.take_up(document, document.defaults)
        return self.tracks[self.on]

    def take_up(self, document: Document, settings: Settings) -> None:
        self.on, self.tracks[document.title] = document.title, _track_on(document, settings)

    def offer(self, documents: Iterable[Document]) -> None:
        """Let it be on any of these that is a set, too."""
        for each in documents:
            if isinstance(each.data, GraphSet) and each.title not in self.sets:
                self.tracks[each.title] = _track_on(each, each.defaults)


def _track_on(document: Document, settings: Settings) -> Track:
    assert isinstance(document.data, GraphSet)
    return Track(Library(document, min(FIRST_MEMBER, len(document.data) - 1)), Setup(settings))


def prepare_the_first_race() -> None:
    """Fill the caches that everyone's first visit to Pooling needs."""
    document = Document.of(Source(HIERARCHY_PAYS), None)
    assert isinstance(document.data, GraphSet)
    coordinates_in_each(document.data, document.defaults.eigenvectors)
