"""A visitor's live runs. Each lasts until its data or its settings change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gcnviz.graphs.graph import Dataset
from gcnviz.settings import Settings
from gcnviz.training.player import Player
from gcnviz.training.run import SNAPSHOT_BUDGET
from gcnviz.training.tasks import trainer_for
from gcnviz.training.trainer import Trainer


@dataclass(frozen=True)
class _Slot:
    data_key: str
    recipe: object
    player: Player


class LiveRuns:
    """One player for each purpose, such as "train" or "race". `news` says why one began afresh."""

    def __init__(self, is_watching: Callable[[], bool]) -> None:
        self._is_watching = is_watching
        self._slots: dict[str, _Slot] = {}
        self.news = ""

    def training(self, purpose: str, data: Dataset, *settings: Settings) -> Player:
        """Return the player of one model for each of `settings`, which share one budget."""
        budget = SNAPSHOT_BUDGET // len(settings)
        return self.player(
            purpose, data, settings, lambda: [trainer_for(data, each, budget) for each in settings]
        )

    def player(
        self, purpose: str, data: Dataset, recipe: object, build: Callable[[], Sequence[Trainer]]
    ) -> Player:
        """Return the player for a purpose, built again if the data or the `recipe` differ."""
        old = self._slots.get(purpose)
        if old and (old.data_key, old.recipe) == (data.content_key, recipe):
            return old.player
        if old:
            old.player.pause()
        player = Player(build, self._is_watching)
        self._slots[purpose] = _Slot(data.content_key, recipe, player)
        if old:
            player.speed = old.player.speed
            cause = "graph" if old.data_key != data.content_key else "settings"
            self.news = f"Started a fresh run, because the {cause} changed."
        return player

    def pause_unless_on(self, purpose: str, data: Dataset) -> None:
        """Stop spending time on a graph that has been closed or edited."""
        slot = self._slots.get(purpose)
        if slot and slot.player.is_playing and slot.data_key != data.content_key:
            slot.player.pause()
