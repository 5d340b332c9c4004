"""Data that is open in the app."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.graphs.layout import laid_out
from gcnviz.long_work import one_at_a_time
from gcnviz.project.file import Project, open_source
from gcnviz.settings import SETTINGS, Settings
from gcnviz.settings.option import Value
from gcnviz.sources.catalogue.nouns import NOUNS, OF_A_SET, Nouns
from gcnviz.sources.recipes import defaults_for, resolve
from gcnviz.sources.source import Source
from gcnviz.training.run import Run


@dataclass(frozen=True, eq=False)
class Document:
    """Data that is laid out and ready to draw.

    Attributes:
        title: its name in the list of graphs.
        family: the name of what it was first made from, which edits do not change.
        source: where it came from, or None once it has been edited.
        recording: the run of someone else's model that it shows, until it is edited.
        saved: the project that it came in, until a workspace has taken in its runs.
        unmoved: its graph as the catalogue lays it out, once a node has been moved.
        is_private: whether it holds anything from a user's file, which stays out of the address.
        was_public: whether that file was a project that had it from the catalogue or a drawing.
    """

    title: str
    family: str
    data: Dataset
    defaults: Settings
    source: Source | None = None
    recording: Run | None = None
    saved: Project | None = None
    unmoved: Graph | None = None
    is_private: bool = False
    was_public: bool = False

    @classmethod
    def of(cls, source: Source, data_dir: Path | None) -> Self:
        title = f"{source.name} + {source.nodes.name}" if source.nodes else source.name
        if isinstance(source.origin, str) and source.nodes is None:
            entry = (source.origin, tuple(source.parameters.items()), data_dir)
            with one_at_a_time(entry):
                data = _catalogue_data(*entry)
            return cls(title, title, data, source.defaults(data), source)
        project = open_source(source, data_dir)
        recording = project.run if project.is_recording else None
        saved = project if project.run or project.extras else None
        document = cls.made_of(title, project.data, project.settings, recording)
        return replace(document, source=source, saved=saved)

    @classmethod
    def made_of(cls, title: str, data: Dataset, defaults: Settings, recording: Run | None) -> Self:
        """Data from a user's file."""
        return cls(title, title, _ready(data), defaults, recording=recording, is_private=True)

    @property
    def lineage(self) -> tuple[str, Settings]:
        """What a graph has in common with its edited copies, which keep its settings."""
        return self.family, self.defaults

    @property
    def nouns(self) -> Nouns:
        """An edited copy keeps those of its catalogue entry, but one graph of a set does not."""
        usual = OF_A_SET if isinstance(self.data, GraphSet) else Nouns()
        return usual if self.is_private else NOUNS.get(self.family, usual)

    @property
    def catalogue_name(self) -> str | None:
        source = self.source
        return (
            source.origin
            if source and isinstance(source.origin, str) and not source.nodes
            else None
        )

    def settings_for(self, choices: Mapping[str, Value]) -> Settings:
        return resolve(self.data, self.defaults, choices)

    def changed(self, settings: Settings, changes: Mapping[str, Value]) -> Settings:
        """Another model brings its own recipe, and what the user has chosen stays."""
        model = SETTINGS["model"].parse("model", changes.get("model", settings.model))
        if model != settings.model:
            settings = self.settings_for({**self.choices_for(settings), "model": model})
        return settings.updated(changes)

    def choices_for(self, settings: Settings) -> dict[str, str]:
        """The fewest choices that give this data and these settings again, as text."""
        chosen: dict[str, Value] = {}
        if source := self.source:
            # A file's parameters are the roles that were given, where even "no" is an answer.
            chosen = {
                key: value
                for key, value in source.parameters.items()
                if not isinstance(source.origin, str) or value != source.options[key].default
            }
        if settings.task is not self.defaults.task or settings.target:
            chosen["task"] = settings.task
        settings = settings.before_choosing
        if has_chosen_model(settings, defaults_for(settings.task, self.data, self.defaults)):
            chosen["model"] = settings.model
        start = defaults_for(settings.task, self.data, self.defaults, settings.model)
        chosen |= settings.changes_from(start)
        return {key: str(value) for key, value in chosen.items()}


def has_chosen_model(settings: Settings, start: Settings) -> bool:
    """Where validation would choose, to keep the first model is a choice too."""
    has_overruled = start.is_left_to_validation and not settings.is_left_to_validation
    return has_overruled or settings.model != start.model


@lru_cache(maxsize=8)
def _catalogue_data(
    name: str, parameters: tuple[tuple[str, Value], ...], data_dir: Path | None
) -> Dataset:
    """Data is immutable, so all visitors share one copy."""
    return _ready(Source(name, choices=dict(parameters)).load(data_dir))


def _ready(data: Dataset) -> Dataset:
    return data if isinstance(data, GraphSet) else laid_out(data)
