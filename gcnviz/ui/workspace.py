"""One visitor's graph, settings, selection and runs. It does not depend on Streamlit."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from gcnviz.graphs import edits
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.graphs.layout import laid_out
from gcnviz.settings import SETTINGS, Settings, Value
from gcnviz.sources.catalogue import FEATURELESS
from gcnviz.sources.source import Source
from gcnviz.ui.runs import LiveRuns

_UNDO_STEPS = 200


@dataclass(frozen=True, eq=False)
class Document:
    """Data that is open, laid out and ready to draw. `source` is None once it has been edited."""

    title: str
    data: Dataset
    defaults: Settings
    source: Source | None = None

    @classmethod
    def of(cls, source: Source, data_dir: Path | None) -> Self:
        if isinstance(source.origin, str) and source.nodes is None:
            parameters = {
                name: each.parse(name, source.choices.get(name, each.default))
                for name, each in source.options.items()
            }
            data = _catalogue_data(source.origin, tuple(parameters.items()), data_dir)
        else:
            data = _ready(source.load(data_dir))
        return cls(source.name, data, source.defaults(data), source)

    @property
    def catalogue_name(self) -> str | None:
        source = self.source
        return (
            source.origin
            if source and isinstance(source.origin, str) and not source.nodes
            else None
        )


@lru_cache(maxsize=8)
def _catalogue_data(
    name: str, parameters: tuple[tuple[str, Value], ...], data_dir: Path | None
) -> Dataset:
    """Data is immutable, so all visitors share one copy."""
    return _ready(Source(name, choices=dict(parameters)).load(data_dir))


def _ready(data: Dataset) -> Dataset:
    return data if isinstance(data, GraphSet) else laid_out(data)


@lru_cache(maxsize=16)
def _member(graphs: GraphSet, index: int) -> Graph:
    return laid_out(graphs.member(index))


class Workspace:
    """What is the same on every page.

    Attributes:
        own: the last graph that the visitor drew, edited or uploaded, kept while others are open.
        member: which graph of a set is shown.
        selected: the name of the selected node.
        revision: changes when widgets must show this object's values rather than their own.
        problem: a message about the last action, which failed and changed nothing.
    """

    def __init__(
        self,
        document: Document,
        data_dir: Path | None = None,
        is_watching: Callable[[], bool] = lambda: True,
    ) -> None:
        self.data_dir, self.runs = data_dir, LiveRuns(is_watching)
        self.document, self.settings = document, document.defaults
        self.own = None if document.catalogue_name else document
        self.member, self.revision, self.layout_revision = 0, 0, 0
        self.selected: str | None = None
        self.problem = ""
        self._past: deque[Document] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Document] = []

    @property
    def data(self) -> Dataset:
        return self.document.data

    @property
    def graph(self) -> Graph:
        """The open graph, or the shown member of the open set."""
        return _member(self.data, self.member) if isinstance(self.data, GraphSet) else self.data

    @property
    def target(self) -> str:
        """The column of `graph` that colours its nodes."""
        return (
            self.graph.target
            if isinstance(self.data, GraphSet)
            else self.settings.target or self.graph.target
        )

    @property
    def selected_node(self) -> int | None:
        names = self.graph.nodes.index
        return int(names.get_loc(self.selected)) if self.selected in names else None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def open(self, source: Source) -> None:
        """Open a source. If it cannot be read, nothing changes."""
        self.switch_to(Document.of(source, self.data_dir))

    def start_blank(self) -> None:
        self.switch_to(Document("drawing", edits.blank(), FEATURELESS))

    def switch_to(self, document: Document) -> None:
        self._remember(document)
        self.layout_revision += 1

    def edit(self, graph: Graph) -> None:
        """Replace the graph by an edited one. An edited member of a set becomes its own graph."""
        document = self.document
        if graph is self.graph:
            return
        if isinstance(document.data, GraphSet):
            document = Document(f"{document.title} graph {self.member}", graph, FEATURELESS)
        elif graph.content_key != self.graph.content_key:
            document = replace(document, source=None)
        self._remember(replace(document, data=graph))

    def undo(self) -> None:
        if self._past:
            self._future.append(self.document)
            self._show(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.document)
            self._show(self._future.pop())

    def configure(self, changes: Mapping[str, Value]) -> None:
        """Change settings from outside their widgets."""
        self.settings = self.settings.updated(changes)
        self.revision += 1

    def link(self) -> dict[str, str]:
        """The query parameters that reopen a catalogue graph with these settings."""
        name, source = self.document.catalogue_name, self.document.source
        if not (name and source):
            return {}
        values = {
            key: source.choices.get(key, each.default) for key, each in source.options.items()
        }
        changed = {
            key: value for key, value in values.items() if value != source.options[key].default
        }
        for key in SETTINGS:
            if getattr(self.settings, key) != getattr(self.document.defaults, key):
                changed[key] = getattr(self.settings, key)
        return {"graph": name} | {key: str(value) for key, value in changed.items()}

    def _remember(self, document: Document) -> None:
        self._past.append(self.document)
        self._future.clear()
        self._show(document)

    def _show(self, document: Document) -> None:
        before, self.document = self.document, document
        if document.title != before.title:
            self.settings, self.member, self.selected = document.defaults, 0, None
            self.revision += 1
            self.layout_revision += 1
        if isinstance(document.data, GraphSet):
            self.member = min(self.member, len(document.data) - 1)
        elif self.settings.target not in ("", *document.data.nodes):
            self.configure({"target": ""})
        if document.catalogue_name is None and self.graph.node_count:
            self.own = document
