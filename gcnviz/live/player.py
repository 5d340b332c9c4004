"""Play, pause, step and reset for trainers, which play in turn with everyone else's."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gcnviz.errors import UserError
from gcnviz.live.turns import CpuUsage, Job
from gcnviz.training.run import Checkpoint, Run

if TYPE_CHECKING:
    from gcnviz.training.trainer import Trainer

Build = Callable[[], Sequence["Trainer"]]

SPEEDS = {"5 / s": 5.0, "30 / s": 30.0, "100 / s": 100.0, "Full speed": math.inf}
"""Epochs a second, by the name on the control."""


class Player:
    """Advances its trainers in lockstep, and pauses itself once nobody `is_watching`.

    `cursor` is the earlier epoch that is being looked at, or None for the latest.
    """

    can_train = True

    def __init__(self, build: Build, is_watching: Callable[[], bool] = lambda: True) -> None:
        self._build, self.is_watching = build, is_watching
        start = time.thread_time()
        self._trainers = build()
        # Building runs the network once, so it costs somewhat more than an epoch.
        self._usage = CpuUsage(is_long=time.thread_time() - start > 0.1)
        self._stepping = threading.RLock()
        self._paused = threading.Event()
        self._paused.set()
        self.speed = "30 / s"
        self.failure = ""
        self.cursor: int | None = None

    @property
    def runs(self) -> list[Run]:
        return [trainer.run for trainer in self._trainers]

    @property
    def epoch(self) -> int:
        return min(run.epoch for run in self.runs)

    @property
    def is_playing(self) -> bool:
        return not self._paused.is_set()

    @property
    def is_finished(self) -> bool:
        return all(trainer.is_finished for trainer in self._trainers)

    def play(self) -> None:
        """Start training. After the last epoch, train for as many again."""
        with self._stepping:
            if self.is_playing or self.failure:
                return
            if self.is_finished:
                for trainer in self._trainers:
                    trainer.prolong()
            self._paused = threading.Event()
            advance = partial(self._play_one, self._paused)
            Job(advance, lambda: SPEEDS[self.speed], self._usage, self._paused).start()

    def pause(self) -> None:
        """Return once the epoch under way has ended."""
        self._paused.set()
        with self._stepping:
            pass

    def step(self) -> None:
        self.pause()
        self._advance()

    def reset(self) -> None:
        self.pause()
        with self._stepping:
            self._trainers, self.failure = self._build(), ""

    def resume(self, run: Run, checkpoint: Checkpoint) -> None:
        with self._stepping:
            self._trainers[0].resume(run, checkpoint)

    def saved(self) -> tuple[Run, Checkpoint | None]:
        """The first run and its checkpoint, from between two epochs."""
        with self._stepping:
            return self._trainers[0].run.copy(), self._trainers[0].checkpoint()

    def amend(self, build: Build) -> bool:
        """Let other trainers carry on the runs, playing or not. Return whether they could."""
        successors = build()
        with self._stepping:
            pairs = list(zip(successors, self._trainers, strict=True))
            if self.failure or not all(new.can_take_over(old) for new, old in pairs):
                return False
            if self.epoch:
                for new, old in pairs:
                    new.take_over(old)
            self._build, self._trainers = build, successors
        return True

    def _play_one(self, paused: threading.Event) -> None:
        with self._stepping:
            if not paused.is_set():
                self._advance()
            if self.failure or self.is_finished or not self.is_watching():
                paused.set()

    def _advance(self) -> None:
        with self._stepping:
            if self.failure:
                return
            try:
                for trainer in self._trainers:
                    trainer.step()
            except UserError as error:
                self.failure = str(error)
            except Exception:
                logging.getLogger(__name__).exception("Training failed")
                self.failure = "Training stopped on an internal error; press Reset to start again."


class Playback(Player):
    """A recorded run, which can be looked through but has no model to train."""

    can_train = False

    def __init__(self, run: Run) -> None:
        super().__init__(list)
        self._run = run

    @property
    def runs(self) -> list[Run]:
        return [self._run]

    def saved(self) -> tuple[Run, None]:
        return self._run, None
