"""A visitor's live runs. Each lasts until its graph or its network changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.live.player import Build, Playback, Player
from gcnviz.project.file import Project
from gcnviz.settings import Settings
from gcnviz.training.run import SNAPSHOT_BUDGET, Run
from gcnviz.training.tasks.coarsening import Coarsening
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer


@dataclass(frozen=True)
class _Slot:
    data: Dataset
    settings: tuple[Settings, ...]
    extra: object
    player: Player
    saved: Project | None = None


class LiveRuns:
    """One player for each purpose, such as "train" or "race". `news` says what became of one."""

    def __init__(self, is_watching: Callable[[], bool]) -> None:
        self.is_watching = is_watching
        self._slots: dict[str, _Slot] = {}
        self._playback: Playback | None = None
        self._was_set_open = False
        self.news = ""

    def training(
        self, purpose: str, data: Dataset, *settings: Settings, saved: Project | None = None
    ) -> Player:
        """Return the player of one model for each of `settings`, which share one budget.

        It starts where a `saved` run of these very settings stopped.
        """
        old, build = self._slots.get(purpose), _builder(purpose, data, settings)
        is_saved = saved is not None and settings == (saved.settings,)
        if (
            saved
            and saved.run
            and saved.checkpoint
            and is_saved
            and not (old and old.saved is saved)
        ):
            player = Player(build, self.is_watching)
            player.resume(saved.run.copy(), saved.checkpoint)
            if old:
                old.player.pause()
            self._slots[purpose] = _Slot(data, settings, None, player, saved)
        elif not self._carry_on(purpose, data, settings):
            return self.player(purpose, data, build, settings=settings)
        return self._slots[purpose].player

    def forget(self) -> None:
        for slot in self._slots.values():
            slot.player.pause()
        self._slots = {}

    def is_training_on(self, data: Dataset) -> bool:
        return "train" in self._slots and self._slots["train"].data.content_key == data.content_key

    def playback(self, run: Run) -> Player:
        if self._playback is None or self._playback.runs[0] is not run:
            self._playback = Playback(run)
        return self._playback

    def player(
        self,
        purpose: str,
        data: Dataset,
        build: Build,
        extra: object = None,
        settings: tuple[Settings, ...] = (),
    ) -> Player:
        """Return the player for a purpose, built afresh if anything that it came from differs."""
        old = self._slots.get(purpose)
        is_same_data = old is not None and old.data.content_key == data.content_key
        if old and is_same_data and (old.settings, old.extra) == (settings, extra):
            self._slots[purpose] = replace(old, data=data)
            return old.player
        if old:
            old.player.pause()
        player = Player(build, self.is_watching)
        self._slots[purpose] = _Slot(data, settings, extra, player)
        if old:
            player.speed = old.player.speed
        if old and (old.player.epoch or purpose == "train"):
            cause = "settings" if is_same_data else "graph"
            self.news = f"Started a fresh run, because the {cause} changed."
        return player

    def follow(self, data: Dataset, graph: Graph) -> None:
        """Give a playing run any labels just painted, and pause it after any other change.

        `graph` is the open graph, or the shown member of the open set.
        """
        current = {"train": data, "fit": graph, "coarsening": graph}
        # While single graphs are open, the race has a set of its own.
        if isinstance(data, GraphSet) or self._was_set_open:
            current["race"] = data
        self._was_set_open = isinstance(data, GraphSet)
        for purpose, now in current.items():
            slot = self._slots.get(purpose)
            if slot and slot.player.is_playing and slot.data.content_key != now.content_key:
                try:
                    goes_on = self._carry_on(purpose, now, slot.settings)
                except UserError:
                    goes_on = False
                if not goes_on:
                    slot.player.pause()

    def _carry_on(self, purpose: str, data: Dataset, settings: tuple[Settings, ...]) -> bool:
        """Amend the run in place if only its labels, learning rate or loss weights have changed."""
        old = self._slots.get(purpose)
        if not (old and old.settings) or _fixed_part(old.settings) != _fixed_part(settings):
            return False
        is_repainted = old.data.content_key != data.content_key
        if not (
            _is_same_but_for_labels(old.data, data) if is_repainted else old.settings != settings
        ):
            return False
        if not old.player.amend(_builder(purpose, data, settings)):
            return False
        self._slots[purpose] = replace(old, data=data, settings=settings)
        if old.player.epoch:
            if is_repainted:
                change = "labels"
            elif old.settings[0].learning_rate != settings[0].learning_rate:
                change = "learning rate"
            else:
                change = "loss weights"
            self.news = f"The run goes on with the new {change}."
        return True


def _builder(purpose: str, data: Dataset, settings: Sequence[Settings]) -> Build:
    if purpose == "coarsening" and isinstance(data, Graph):
        return lambda: [Trainer(partial(Coarsening, data, each), each) for each in settings]
    return lambda: [trainer_for(data, each, SNAPSHOT_BUDGET // len(settings)) for each in settings]


def _fixed_part(settings: Sequence[Settings]) -> list[Settings]:
    return [replace(each, learning_rate=0, link_weight=0, entropy_weight=0) for each in settings]


def _is_same_but_for_labels(old: Dataset, new: Dataset) -> bool:
    """Painting keeps the very table of edges, as does adding a node, and no other change does."""
    if not (isinstance(old, Graph) and isinstance(new, Graph)):
        return False
    return (
        old.edges is new.edges
        and old.names == new.names
        and old.feature_columns == new.feature_columns
    )
