"""One visitor's graph, settings, selection and runs. It does not depend on Streamlit."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.graphs.layout import positions_of
from gcnviz.live.player import Player
from gcnviz.project.file import Project
from gcnviz.project.recording.recording import Recording
from gcnviz.settings import Model, Settings, Task, Value
from gcnviz.sources.files.file import File
from gcnviz.sources.files.tables.embeddings import read_embeddings
from gcnviz.sources.recipes import natural_settings, recipe
from gcnviz.sources.source import Source
from gcnviz.training.splits import own_split
from gcnviz.ui.session.documents import Document, member_of
from gcnviz.ui.session.runs import LiveRuns

_UNDO_STEPS = 200


class Workspace:
    """What is the same on every page.

    Attributes:
        start, start_settings: what the server opens for every visitor, and so after a reload.
        own: by title, the latest state of each graph that the visitor drew, edited or uploaded.
        member: which graph of a set is shown.
        selection: the names of the selected nodes.
        has_contrast: whether an MLP trains beside the model.
        revision: changes when widgets must show this object's values rather than their own.
        layout_revision: changes when pictures must be fitted afresh.
        problem: a message about the last action, which failed and changed nothing.
    """

    def __init__(
        self,
        document: Document,
        data_dir: Path | None = None,
        is_watching: Callable[[], bool] = lambda: True,
        settings: Settings | None = None,
    ) -> None:
        self.data_dir, self.runs = data_dir, LiveRuns(is_watching)
        self.document = self.start = document
        self.settings = self.start_settings = settings or document.defaults
        self.own = {} if document.catalogue_name else {document.title: document}
        self.member, self.revision, self.layout_revision = 0, 0, 0
        self.selection: list[str] = []
        self.has_contrast = False
        self.problem = ""
        self._past: deque[Document] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Document] = []
        self._settings_of: dict[tuple[str, Settings], Settings] = {}
        self._rearranged: dict[Graph, Graph] = {}

    @property
    def data(self) -> Dataset:
        return self.document.data

    @property
    def graph(self) -> Graph:
        """The open graph, or the shown member of the open set."""
        if isinstance(self.data, Graph):
            return self.data
        member = member_of(self.data, self.member)
        return self._rearranged.get(member, member)

    @property
    def target(self) -> str:
        """The column of `graph` that holds the classes to colour and paint its nodes by."""
        named = self.settings.target if self.settings.task is Task.NODE_CLASSIFICATION else ""
        columns = {str(column).casefold(): str(column) for column in self.graph.nodes}
        return (
            named if named in self.graph.nodes else columns.get(named.casefold(), self.graph.target)
        )

    @property
    def selected(self) -> str | None:
        """The first of the selection, for the views that are about one node."""
        return next(iter(self.selection), None)

    @property
    def selected_node(self) -> int | None:
        names = self.graph.nodes.index
        return int(names.get_loc(self.selected)) if self.selected in names else None

    @property
    def is_on_start(self) -> bool:
        """Whether the open data is the one that the server was started on, and unedited."""
        return self.document.source is self.start.source

    @property
    def has_run(self) -> bool:
        return bool(self.document.saved) or self.runs.is_training_on(self.data)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def open(self, source: Source) -> None:
        """Open a source. If it cannot be read, nothing changes."""
        document = Document.of(source, self.data_dir)
        if document.is_private:  # Another folder may have a file of the same name.
            titles = chain([document.title], (f"{document.title} ({k})" for k in count(2)))
            title = next(t for t in titles if t not in self.own or self.own[t].source == source)
            document = replace(document, title=title, family=title)
        self.switch_to(document)
        if self.document.saved:
            self.use(self.document.defaults)
            self.has_contrast = False

    def open_drawing(self, graph: Graph) -> None:
        title = self._unused_title("drawing")
        placed = replace(graph, positions=positions_of(graph))
        self.switch_to(Document(title, title, placed, natural_settings(graph)))

    def open_embeddings(self, files: Sequence[File]) -> None:
        """Show embeddings made elsewhere as a recorded run on this graph, a layer for each file."""
        graph, document = self.graph, self.document
        read = {file.name: read_embeddings(file, graph) for file in files}
        split = own_split(graph, np.arange(graph.node_count), 0) if graph.splits else None
        recording = Recording(graph, split, self.target)
        recording.add({name: values for name, (values, _) in read.items()})
        for note in (note for _, notes in read.values() for note in notes):
            recording.note(note)
        title = self._unused_title(f"embeddings of {document.family}")
        self._remember(
            replace(
                document,
                title=title,
                data=graph,
                source=None,
                saved=recording.project,
                is_private=True,
            )
        )

    def leave_recording(self) -> None:
        """Keep the graph, to train a model of our own on it."""
        title = self._unused_title(f"graph of {self.document.family}")
        self._remember(replace(self.document, title=title, source=None, saved=None))

    def training(self) -> Player:
        """The run that Train and Layers share."""
        if recording := self.document.recording:
            return self.runs.playback(recording)
        has_contrast = self.has_contrast and self.settings.model is not Model.MLP
        contrast = [self.settings.updated({"model": Model.MLP})] * has_contrast
        return self.runs.training(
            "train", self.data, self.settings, *contrast, saved=self.document.saved
        )

    def project(self) -> Project:
        """All that there is to save. Data on which nothing can be trained is saved with no run."""
        try:
            run, checkpoint = self.training().saved()
        except UserError:
            return Project(self.data, self.settings)
        if run.is_recorded or run.epoch:
            return Project(self.data, run.settings, run, checkpoint)
        return Project(self.data, self.settings)

    def start_blank(self) -> None:
        self.open_drawing(edits.blank())

    def switch_to(self, document: Document) -> None:
        self._remember(document)
        self.layout_revision += 1

    def edit(self, graph: Graph) -> None:
        """Replace the graph by an edited one. More than a move makes it the visitor's own copy."""
        document = self.document
        if graph is self.graph:
            return
        is_move = graph.content_key == self.graph.content_key
        if isinstance(document.data, GraphSet):
            if is_move:
                self._rearranged[member_of(document.data, self.member)] = graph
                return
            title = self._unused_title(f"{document.title} graph {self.member}")
            settings = recipe(Task.NODE_CLASSIFICATION, graph)
            document = Document(title, title, graph, settings, is_private=document.is_private)
        elif (document.source or document.saved) and not is_move:
            title = self._unused_title(document.title.removeprefix("my "))
            document = replace(document, title=title, source=None, saved=None)
        self._remember(replace(document, data=graph, is_rearranged=True))

    def undo(self) -> None:
        if self._past:
            self._future.append(self.document)
            self._revisit(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.document)
            self._revisit(self._future.pop())

    def configure(self, changes: Mapping[str, Value]) -> None:
        """Change settings from outside their widgets. Another task starts from its own recipe."""
        is_new_task = changes.get("task", self.settings.task) != self.settings.task
        self.use(
            self.document.settings_for(changes) if is_new_task else self.settings.updated(changes)
        )

    def use(self, settings: Settings) -> None:
        self.settings = settings
        self.revision += 1

    def _unused_title(self, name: str) -> str:
        titles = (f"my {name}" + f" {number}" * (number > 1) for number in count(1))
        return next(title for title in titles if title not in self.own)

    def _remember(self, document: Document) -> None:
        self._past.append(self.document)
        self._future.clear()
        self._show(document)

    def _revisit(self, document: Document) -> None:
        self.revision += document.source is not self.document.source
        self._show(document)

    def _show(self, document: Document) -> None:
        before, after = ((each.family, each.defaults) for each in (self.document, document))
        self.document = document
        if after != before:
            self._settings_of[before] = self.settings
            self.settings = self._settings_of.get(after, document.defaults)
            self.member, self.selection = 0, []
            self.revision += 1
            self.layout_revision += 1
        if isinstance(document.data, GraphSet):
            self.member = min(self.member, len(document.data) - 1)
        if document.catalogue_name is None and self.graph.node_count:
            self.own[document.title] = document
