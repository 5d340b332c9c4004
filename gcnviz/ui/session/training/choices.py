"""What validation has chosen for a visitor's tables."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from gcnviz.graphs.graph import whole_graph
from gcnviz.settings import Settings
from gcnviz.training.tables.choosing import Choice, as_chosen, choice_for
from gcnviz.ui.session.documents import Document

_MOST_UNASKED, _COST_OF_A_SCORED_EDGE = 400_000, 6
"""Nodes and edges. With more, the short runs take over ten seconds."""


@dataclass
class Choices:
    """A choice holds for a graph's edited copies too, so painting a node starts no new run."""

    _made: dict[Hashable, Choice] = field(default_factory=dict)
    _is_wanted: dict[Hashable, bool] = field(default_factory=dict)

    def made_for(self, document: Document, settings: Settings) -> Choice | None:
        return self._made.get(_key(document, settings)) if settings.is_left_to_validation else None

    def has_to_be_asked_for(self, document: Document, settings: Settings) -> bool:
        graph = whole_graph(document.data)
        cost = 1 if settings.task.is_on_nodes else _COST_OF_A_SCORED_EDGE
        is_large = graph.node_count + cost * graph.edge_count > _MOST_UNASKED
        is_wanted = self._is_wanted.get(_key(document, settings), not is_large)
        return settings.is_left_to_validation and not is_wanted

    def ask_for(self, document: Document, settings: Settings) -> None:
        self._is_wanted[_key(document, settings)] = True

    def cancel(self, document: Document, settings: Settings) -> None:
        self._is_wanted[_key(document, settings)] = False

    def applied(
        self, document: Document, settings: Settings, on_progress: Callable[[float], None]
    ) -> Settings:
        """The settings with validation's model and inputs. The next target is still left to it."""
        if not settings.is_left_to_validation or self.has_to_be_asked_for(document, settings):
            return settings.before_choosing
        choice = self.made_for(document, settings)
        if choice := choice or choice_for(document.data, settings, on_progress):
            self._made[_key(document, settings)] = choice
        return replace(as_chosen(settings, choice), is_left_to_validation=True)

    def behind(self, document: Document, of_a_run: Settings) -> Settings:
        """The settings that a kept run came from, which may have left its model to validation."""
        choice = self._made.get(_key(document, of_a_run))
        is_validations = choice is not None and as_chosen(of_a_run, choice) == of_a_run
        return replace(of_a_run, is_left_to_validation=is_validations)


def _key(document: Document, settings: Settings) -> Hashable:
    return document.lineage, tuple(settings.problem.items())
