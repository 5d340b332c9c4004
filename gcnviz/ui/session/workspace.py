"""What is the same on every page for one visitor. It does not depend on Streamlit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.graphs.layout import positions_of
from gcnviz.live.player import Player
from gcnviz.project.file import Project
from gcnviz.project.recording.recording import Recording
from gcnviz.settings import Settings, Task
from gcnviz.settings.models import MLP
from gcnviz.settings.option import Value
from gcnviz.sources.files.file import File
from gcnviz.sources.files.tables.embeddings import read_embeddings
from gcnviz.sources.recipes import natural_settings
from gcnviz.sources.source import Source
from gcnviz.training.splits import own_split
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.notices import Notices
from gcnviz.ui.session.runs import LiveRuns
from gcnviz.ui.session.setup import Setup
from gcnviz.ui.session.viewpoint import Viewpoint


class Workspace:
    """A visitor's pieces, and the actions that change more than one of them.

    `start` and `start_settings` are what the server opens for every visitor, and after a reload.
    """

    def __init__(
        self,
        document: Document,
        data_dir: Path | None = None,
        is_watching: Callable[[], bool] = lambda: True,
        settings: Settings | None = None,
    ) -> None:
        self.data_dir = data_dir
        self.start, self.start_settings = document, settings or document.defaults
        self.library = Library(document)
        self.setup = Setup(self.start_settings)
        self.viewpoint = Viewpoint()
        self.runs = LiveRuns(is_watching)
        self.notices = Notices()
        self._settings_of: dict[tuple[str, Settings], Settings] = {}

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
    def selected_node(self) -> int | None:
        return self.viewpoint.selected_in(self.graph)

    @property
    def is_on_start(self) -> bool:
        """Whether the open data is the one that the server was started on, and unedited."""
        return self.document.source is self.start.source

    @property
    def has_run(self) -> bool:
        return bool(self.document.saved) or self.runs.is_training_on(self.data)

    def open(self, source: Source) -> None:
        """Open a source. If it cannot be read, nothing changes."""
        document = Document.of(source, self.data_dir)
        if document.is_private:
            document = self.library.beside_its_namesakes(document)
        self.switch_to(document)
        if document.saved:
            self.setup.use(document.defaults)
            self.setup.has_contrast = False

    def open_drawing(self, graph: Graph) -> None:
        title = self.library.unused_title("drawing")
        placed = replace(graph, positions=positions_of(graph))
        self.switch_to(Document(title, title, placed, natural_settings(graph)))

    def start_blank(self) -> None:
        self.open_drawing(edits.blank())

    def open_embeddings(self, files: Sequence[File]) -> None:
        """Show embeddings made elsewhere as a recorded run on this graph, a layer for each file."""
        graph, document = self.graph, self.document
        read = {file.name: read_embeddings(file, graph) for file in files}
        split = own_split(graph, np.arange(graph.node_count), 0) if graph.splits else None
        recording = Recording(graph, split, self.target)
        recording.add({name: values for name, (values, _) in read.items()})
        for note in (note for _, notes in read.values() for note in notes):
            recording.note(note)
        title = self.library.unused_title(f"embeddings of {document.family}")
        recorded = replace(document, title=title, data=graph, source=None, is_private=True)
        self.library.open(replace(recorded, saved=recording.project))

    def leave_recording(self) -> None:
        """Keep the graph, to train a model of our own on it."""
        title = self.library.unused_title(f"graph of {self.document.family}")
        self.library.open(replace(self.document, title=title, source=None, saved=None))

    def switch_to(self, document: Document) -> None:
        with self._following_the_document():
            self.library.open(document)
        self.viewpoint.refit()

    def edit(self, graph: Graph) -> None:
        with self._following_the_document():
            self.library.edit(graph)

    def undo(self) -> None:
        with self._following_the_document():
            self.library.undo()

    def redo(self) -> None:
        with self._following_the_document():
            self.library.redo()

    def configure(self, changes: Mapping[str, Value]) -> None:
        """Change settings from outside their widgets. Another task starts from its own recipe."""
        if changes.get("task", self.settings.task) != self.settings.task:
            self.setup.use(self.document.settings_for(changes))
        else:
            self.setup.use(self.settings.updated(changes))

    def training(self) -> Player:
        """The run that Train and Layers share."""
        if recording := self.document.recording:
            return self.runs.playback(recording)
        models = [self.settings]
        if self.setup.has_contrast and self.settings.model_record.reads_edges:
            models.append(self.settings.updated({"model": MLP.name}))
        return self.runs.training("train", self.data, *models, saved=self.document.saved)

    def project(self) -> Project:
        """All that there is to save. Data on which nothing can be trained is saved with no run."""
        try:
            run, checkpoint = self.training().saved()
        except UserError:
            return Project(self.data, self.settings)
        if run.is_recorded or run.epoch:
            return Project(self.data, run.settings, run, checkpoint)
        return Project(self.data, self.settings)

    @contextmanager
    def _following_the_document(self) -> Iterator[None]:
        """If the action opens unrelated data, put its settings in place and select nothing."""
        before = self.document.lineage
        yield
        if (after := self.document.lineage) != before:
            self._settings_of[before] = self.settings
            self.setup.use(self._settings_of.get(after, self.document.defaults))
            self.viewpoint.selection = []
            self.viewpoint.refit()
