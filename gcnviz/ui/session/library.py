"""A visitor's graphs: the one that is open, those that they have made, and undo and redo."""

from collections import deque
from dataclasses import replace
from itertools import chain, count

from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.graphs.layout import member_of
from gcnviz.settings import Task
from gcnviz.sources.recipes import recipe
from gcnviz.ui.session.documents import Document

_UNDO_STEPS = 200


class Library:
    """The documents of one visitor.

    Attributes:
        own: by title, the latest state of each graph that the visitor drew, edited or uploaded.
        member: which graph of a set is shown.
        revision: is part of the keys of the widgets that show this, so that they can be reset.
    """

    def __init__(self, document: Document, member: int = 0) -> None:
        self.document, self.member, self.revision = document, member, 0
        self.own = {} if document.catalogue_name else {document.title: document}
        self._past: deque[Document] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Document] = []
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
    def unmoved(self) -> Graph:
        """For an entry of the catalogue, `graph` before any of its nodes was moved."""
        if isinstance(self.data, Graph):
            return self.document.unmoved or self.data
        return member_of(self.data, self.member)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def open(self, document: Document) -> None:
        self._past.append(self.document)
        self._future.clear()
        self._show(document)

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
            title = self.unused_title(f"{document.title} graph {self.member}")
            settings = recipe(Task.NODE_CLASSIFICATION, graph)
            document = Document(title, title, graph, settings, is_private=document.is_private)
        elif (document.source or document.recording) and not is_move:
            title = self.unused_title(document.title.removeprefix("my "))
            document = replace(document, title=title, source=None, recording=None)
        elif document.catalogue_name:
            document = replace(document, unmoved=self.unmoved)
        self.open(replace(document, data=graph))

    def latest(self, document: Document) -> Document:
        """The document with any edits that it has had since."""
        return document if document.catalogue_name else self.own.get(document.title, document)

    def as_it_was(self, document: Document) -> Document:
        """If it has been edited since, it gets a title of its own, so that the edits are kept."""
        latest = self.latest(document)
        if latest is document or document.recording:
            return latest
        for each in (latest, *self.own.values()):
            is_same_data = each.data.content_key == document.data.content_key
            if is_same_data and each.family == document.family and not each.recording:
                return each
        title = self.unused_title(f"earlier {document.title.removeprefix('my ')}")
        return replace(document, title=title, source=None)

    def undo(self) -> None:
        if self._past:
            self._future.append(self.document)
            self._revisit(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.document)
            self._revisit(self._future.pop())

    def reset_widgets(self) -> None:
        self.revision += 1

    def unused_title(self, name: str) -> str:
        titles = chain([f"my {name}"], (f"my {name} {number}" for number in count(2)))
        return next(title for title in titles if title not in self.own)

    def beside_its_namesakes(self, upload: Document) -> Document:
        """Another folder may have a file of the same name, which must not replace the first."""
        titles = chain([upload.title], (f"{upload.title} ({number})" for number in count(2)))
        title = next(t for t in titles if t not in self.own or self.own[t].source == upload.source)
        return replace(upload, title=title, family=title)

    def _revisit(self, document: Document) -> None:
        if document.source is not self.document.source:
            self.reset_widgets()
        self._show(document)

    def _show(self, document: Document) -> None:
        if document.lineage != self.document.lineage:
            self.member = 0
            self.reset_widgets()
        self.document = document
        if isinstance(document.data, GraphSet):
            self.member = min(self.member, len(document.data) - 1)
        if document.catalogue_name is None and self.graph.node_count:
            self.own[document.title] = document
