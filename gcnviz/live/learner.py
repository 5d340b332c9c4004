"""A run that can be put down, and taken up again where it stopped."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from gcnviz.errors import UserError
from gcnviz.training.run import Checkpoint, Run

if TYPE_CHECKING:
    from gcnviz.training.trainer import Trainer

Build = Callable[[], "Trainer"]
_LONG_BUILD = 0.1
"""Seconds. Building runs the network once, so it costs somewhat more than an epoch."""


class Learner:
    """A run, and what trains it on. A recording has nothing to `build`, and so cannot train.

    A trainer holds copies of the data, so a learner that rests has only a checkpoint.

    Attributes:
        cursor: the epoch that is being looked at.
        failure: why it cannot go on, if it cannot.
        is_pinned: whether the visitor wants it kept, so that it is never reset or dropped.
        has_long_epochs: a guess, from how long the trainer took to build.
    """

    def __init__(
        self, run: Run, checkpoint: Checkpoint | None = None, build: Build | None = None
    ) -> None:
        self.run, self._checkpoint, self._build = run, checkpoint, build
        self._trainer: Trainer | None = None
        self._lock = threading.RLock()
        self.cursor, self.failure = run.epoch, ""
        self.is_pinned = self.has_long_epochs = False

    @classmethod
    def untrained(cls, build: Build) -> Self:
        start = time.thread_time()
        trainer = build()
        learner = cls(trainer.run, trainer.checkpoint(), build)
        learner._trainer = trainer
        learner.has_long_epochs = time.thread_time() - start > _LONG_BUILD
        return learner

    @property
    def can_train(self) -> bool:
        return self._build is not None

    @property
    def is_finished(self) -> bool:
        return self._checkpoint is None or self.run.is_finished(self._checkpoint.start)

    def saved(self) -> tuple[Run, Checkpoint | None]:
        """The run and its checkpoint, from between two epochs."""
        with self._lock:
            checkpoint = self._trainer.checkpoint() if self._trainer else self._checkpoint
            return self.run.copy(), checkpoint

    def step(self) -> None:
        with self._lock:
            try:
                self._awake().step()
            except UserError as error:
                self.failure = str(error)
            except Exception:
                logging.getLogger(__name__).exception("Training failed")
                self.failure = "Training stopped on an internal error; press Reset to start again."

    def prolong(self) -> None:
        """Allow as many epochs again, counted from now."""
        with self._lock:
            try:
                trainer = self._awake()
            except UserError as error:
                self.failure = str(error)
                return
            trainer.prolong()
            self._checkpoint = trainer.checkpoint()

    def reset(self) -> None:
        assert self._build is not None
        trainer = self._build()
        with self._lock:
            self._trainer, self.run, self._checkpoint = trainer, trainer.run, trainer.checkpoint()
            self.cursor, self.failure = 0, ""

    def amend(self, build: Build) -> bool:
        """Let another trainer carry the run on, playing or not. Return whether it could."""
        successor = build()
        with self._lock:
            _, checkpoint = self.saved()
            if self.failure or checkpoint is None or not successor.can_take_over(self.run):
                return False
            if self.run.epoch:
                successor.resume(self.run, checkpoint)
            self._build, self._trainer, self.run = build, successor, successor.run
        return True

    def rest(self) -> None:
        with self._lock:
            if self._trainer:
                self._checkpoint, self._trainer = self._trainer.checkpoint(), None

    def thin(self) -> bool:
        with self._lock:
            return self.run.thin()

    def _awake(self) -> "Trainer":
        if self._trainer is None:
            assert self._build is not None
            assert self._checkpoint is not None
            trainer = self._build()
            trainer.resume(self.run, self._checkpoint)
            self._trainer = trainer
        return self._trainer
