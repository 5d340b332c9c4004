"""A visitor's live runs. Each lasts until its data or its settings change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gcnviz.graphs.graph import Dataset
from gcnviz.settings import Settings
from gcnviz.training.player import Player
from gcnviz.training.run import SNAPSHOT_BUDGET
from gcnviz.training.trainer import Trainer


@dataclass(frozen=True)
class _Slot:
    data_key: str
    settings: tuple[Settings, ...]
    player: Player


class LiveRuns:
    """One player for each purpose, such as "train" or "race". `news` says why one started afresh."""

    def __init__(self, is_watching: Callable[[], bool]) -> None:
        self._is_watching = is_watching
        self._slots: dict[str, _Slot] = {}
        self.news = ""

    def player(self, purpose: str, data: Dataset, *settings: Settings) -> Player:
        old = self._slots.get(purpose)
        if old and (old.data_key, old.settings) == (data.content_key, settings):
            return old.player
        if old:
            old.player.pause()

        def build() -> Sequence[Trainer]:
            return [Trainer(data, each, SNAPSHOT_BUDGET // len(settings)) for each in settings]

        player = Player(build, self._is_watching)
        self._slots[purpose] = _Slot(data.content_key, settings, player)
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
