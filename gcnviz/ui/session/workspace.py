"""What is the same on every page for one visitor. It does not depend on Streamlit."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS
from gcnviz.graphs import edits
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.graphs.layout import positions_of
from gcnviz.live.player import Player
from gcnviz.project.recording.recording import Recording
from gcnviz.settings import SETTINGS, Settings, Task
from gcnviz.settings.models import GCN
from gcnviz.settings.option import Value
from gcnviz.sources.files.file import File
from gcnviz.sources.files.tables.embeddings import read_embeddings
from gcnviz.sources.recipes import natural_settings
from gcnviz.sources.source import Source
from gcnviz.training.splits import own_split
from gcnviz.training.sweeps.contestants import contestant
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.handwork import Handwork
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.notices import Notices
from gcnviz.ui.session.projects import take_in
from gcnviz.ui.session.training.choices import Choices
from gcnviz.ui.session.training.kept_runs import KeptRun
from gcnviz.ui.session.training.race import Race, Track
from gcnviz.ui.session.training.runs import LiveRuns, Wanted
from gcnviz.ui.session.training.setup import Setup
from gcnviz.ui.session.viewpoint import Viewpoint
from gcnviz.wording import counted


class Workspace:
    """A visitor's pieces, and the actions that change more than one of them.

    `start` and `start_settings` are what the server opens for every visitor.
    """

    def __init__(
        self,
        document: Document,
        data_dir: Path | None = None,
        is_watching: Callable[[], bool] = lambda: True,
        settings: Settings | None = None,
    ) -> None:
        self.data_dir = data_dir
        self.start = replace(document, saved=None)
        self.start_settings = settings or document.defaults
        self.library = Library(self.start)
        self.setup = Setup(self.start_settings)
        self.viewpoint = Viewpoint()
        self.runs = LiveRuns(is_watching)
        self.notices = Notices()
        self.race = Race()
        self.handwork = Handwork()
        self.choices = Choices()
        # For each lineage, the settings of every task that was tried on it, the latest last.
        self._earlier: defaultdict[tuple[str, Settings], dict[Task, Settings]] = defaultdict(dict)
        self._thresholds: dict[tuple[str, Settings], float] = {}
        if document.saved:
            take_in(self, document.saved)

    @property
    def document(self) -> Document:
        return self.library.document

    @property
    def data(self) -> Dataset:
        return self.library.data

    @property
    def graph(self) -> Graph:
        return self.library.graph

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def target(self) -> str:
        """The column of `graph` that holds the classes to colour and paint its nodes by."""
        named = self.settings.target if self.settings.task is Task.NODE_CLASSIFICATION else ""
        if named in self.graph.nodes:
            return named
        columns = {str(column).casefold(): str(column) for column in self.graph.nodes}
        return columns.get(named.casefold(), self.graph.target)

    @property
    def subject(self) -> str:
        """The nodes of `graph` in a sentence, such as "34 club members"."""
        return counted(
            self.graph.node_count, "node" if self.has_set_open else self.document.nouns.thing
        )

    @property
    def selected_node(self) -> int | None:
        return self.viewpoint.selected_in(self.graph)

    @property
    def is_on_start(self) -> bool:
        """Whether the open data is the one that the server was started on, and unedited."""
        return self.document.source is self.start.source

    @property
    def has_set_open(self) -> bool:
        return isinstance(self.data, GraphSet)

    @property
    def painted_signal(self) -> dict[str, int]:
        return self.handwork.signals[self.document.family, self.library.member]

    def open(self, source: Source) -> None:
        """Open a source. If it cannot be read, nothing changes."""
        self.open_document(Document.of(source, self.data_dir))

    def open_document(self, document: Document) -> None:
        if document.is_private:
            document = self.library.beside_its_namesakes(document)
        self.switch_to(replace(document, saved=None))
        if document.saved:
            self.setup.use(document.defaults)
            self.setup.has_contrast = False
            take_in(self, document.saved)

    def open_drawing(self, graph: Graph) -> None:
        title = self.library.unused_title("drawing")
        placed = replace(graph, positions=positions_of(graph))
        self.switch_to(Document(title, title, placed, natural_settings(graph)))

    def open_member(self, member: int) -> None:
        """Show another graph of the open set. What was selected in the last one is let go."""
        self.library.member = member
        if len(self.viewpoint.selection) == 1:
            self.viewpoint.selection = []

    def follow_selection(self) -> None:
        """Selecting one graph's point opens that graph."""
        selection, data = self.viewpoint.selection, self.data
        if isinstance(data, GraphSet) and len(selection) == 1 and selection[0] in data.names:
            self.library.member = data.names.index(selection[0])

    def start_blank(self) -> None:
        self.open_drawing(edits.blank())

    def open_embeddings(self, files: Sequence[File]) -> None:
        """Show embeddings made elsewhere as a recorded run on this graph, a layer for each file."""
        graph, document = self.graph, self.document
        read = {file.name: read_embeddings(file, graph) for file in files}
        split = own_split(graph, np.arange(graph.node_count), 0) if graph.splits else None
        recording = Recording(graph, split, self.target)
        notes = [note for _, notes in read.values() for note in notes]
        recording.add({name: values for name, (values, _) in read.items()}, notes=notes)
        title = self.library.unused_title(f"embeddings of {document.family}")
        recorded = replace(document, title=title, data=graph, source=None, is_private=True)
        self.library.open(replace(recorded, recording=recording.run, was_public=False))

    def leave_recording(self) -> None:
        """Keep the graph, to train a model of our own on it."""
        title = self.library.unused_title(f"graph of {self.document.family}")
        self.library.open(replace(self.document, title=title, source=None, recording=None))

    def switch_to(self, document: Document) -> None:
        with self._following_the_document():
            self.library.open(document)
        self.viewpoint.refit()

    def return_to(self, document: Document, settings: Settings) -> None:
        """Open a document again, with any edits since. Nothing is undone by the browser's Back."""
        if (latest := self.library.latest(document)) is not self.document:
            self.switch_to(latest)
        self.use(settings)

    def choose_run(self, entry: KeptRun) -> None:
        """Bring back a run's graph and its settings. It remembers its epoch itself."""
        document = self.library.as_it_was(entry.document)
        is_same_data = document.data.content_key == self.data.content_key
        if not (is_same_data and document.title == self.document.title):
            self.switch_to(document)
        if not entry.run.is_recorded:
            self.use(self.choices.behind(document, entry.settings))
        if self.setup.has_contrast:
            self.show_beside(None)
        self.runs.choose(entry)

    def show_beside(self, entry: KeptRun | None) -> None:
        self.runs.beside, self.setup.has_contrast = entry, False

    def show_contrast(self, is_on: bool) -> None:
        self.runs.beside, self.setup.has_contrast = None, is_on

    def remove_run(self, entry: KeptRun) -> None:
        """The latest of the others takes the place of an open run."""
        others = [each for each in self.runs.kept.listed if each is not entry]
        was_current = entry is self.runs.current
        if entry is self.runs.beside:
            self.show_beside(None)
        self.runs.remove(entry)
        if was_current and others:
            nearby = [each for each in others if each.document.lineage == entry.document.lineage]
            self.choose_run((nearby or others)[-1])

    def edit(self, graph: Graph) -> None:
        self._change(lambda: self.library.edit(graph))

    def undo(self) -> None:
        self._change(self.library.undo)

    def redo(self) -> None:
        self._change(self.library.redo)

    def use(self, settings: Settings) -> None:
        """Change all the settings from outside their widgets."""
        self._note_settings(self.document.lineage)
        self.setup.use(settings)

    def configure(self, changes: Mapping[str, Value]) -> None:
        """Change some settings. Another task has those that it had before, or else its recipe."""
        task = Task(str(changes.get("task", self.settings.task)))
        start = self.settings
        if task is not start.task:
            earlier = self._earlier[self.document.lineage]
            start = earlier.get(task) or self.document.settings_for({"task": task})
        self.use(self.document.changed(start, changes))

    def choose_model(self, model: str) -> None:
        """A choice stays, also through a model that fixes it or has it as its own default."""
        now, chosen = self.settings, self.document.choices_for(self.settings)
        carried = {
            name: value
            for name, value in self.setup.carried.items()
            if name in now.idle or getattr(now, name) == value
        }
        carried |= {name: getattr(now, name) for name in chosen.keys() & SETTINGS.keys()}
        self.use(self.document.settings_for(carried | {"model": model}))
        self.setup.carried = carried

    def leave_the_model_to_validation(self) -> None:
        self.choose_model(GCN.name)
        self.use(replace(self.settings, is_left_to_validation=True))
        self.choices.ask_for(self.document, self.settings)

    def training(self) -> Player:
        """The run that Train and Layers share, and any that is shown beside it."""
        has_contrast = self.setup.has_contrast
        return self.runs.training(self.document, self.settings, has_contrast=has_contrast)

    def track(self) -> Track:
        """The race is on the open set of graphs, or else on a set of its own."""
        if self.has_set_open:
            return Track(self.library, self.setup)
        return self.race.own_track(self.data_dir)

    def racers(self, names: Sequence[str]) -> list[Settings]:
        track = self.track()
        settings = track.library.document.changed(track.setup.settings, {"model": GCN.name})
        return [contestant(track.graphs, settings, name) for name in names]

    def racing(self, names: Sequence[str]) -> Player:
        track = self.track()
        document = track.library.document
        self.race.latest = (document, track.setup.settings)
        return self.runs.player([Wanted.on(document, each, "race") for each in self.racers(names)])

    def _change(self, action: Callable[[], None]) -> None:
        before = self.document
        with self._following_the_document():
            action()
        self.runs.relabel(before, self.document, self.settings)

    def _note_settings(self, lineage: tuple[str, Settings]) -> None:
        earlier = self._earlier[lineage]
        earlier.pop(self.settings.task, None)
        earlier[self.settings.task] = self.settings

    @contextmanager
    def _following_the_document(self) -> Iterator[None]:
        """If the action opens unrelated data, put its settings in place and select nothing."""
        before = self.document.lineage
        yield
        if (after := self.document.lineage) != before:
            self._note_settings(before)
            earlier = list(self._earlier[after].values())
            self.setup.use(earlier[-1] if earlier else self.document.defaults)
            self.runs.asked_beside = None
            self._thresholds[before] = self.viewpoint.threshold
            self.viewpoint.threshold = self._thresholds.get(after, EVEN_ODDS)
            self.viewpoint.selection = []
            self.viewpoint.refit()
