"""A run that can be put down, and taken up again where it stopped."""

import logging
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from gcnviz.errors import NoRoomError, UserError
from gcnviz.live.sharing import Build, SharedEpochs
from gcnviz.training.run import Checkpoint, Run

if TYPE_CHECKING:
    from gcnviz.training.trainer import Trainer

_LONG_BUILD = 0.1
"""Seconds. Building runs the network once, so it costs somewhat more than an epoch."""
_LARGEST_SHARED = 8 * 2**20
"""Bytes of a snapshot. Of larger ones, a shelf would hold too few to be of use."""


@dataclass(frozen=True)
class Recipe:
    """How to `build` a trainer. Those of one `likeness` give one run; None is like no other."""

    build: Build
    likeness: Hashable = None


class Learner:
    """A run, and what trains it on. A recording has no recipe, and so cannot train.

    A trainer holds copies of the data, so a learner that rests has only a checkpoint.

    Attributes:
        cursor: the epoch that is being looked at.
        failure: why it cannot go on, if it cannot.
        obstacle: why it could not go on just now.
        shared: the epochs of all runs that are like it, until it is changed on the way.
        is_pinned: whether the visitor wants it kept, so that it is never reset or dropped.
        has_long_epochs: a guess, from how long the trainer took to build.
    """

    def __init__(
        self, run: Run, checkpoint: Checkpoint | None = None, recipe: Recipe | None = None
    ) -> None:
        self.run, self._checkpoint, self._recipe = run, checkpoint, recipe
        self._trainer: Trainer | None = None
        self._lock = threading.RLock()
        self.shared: SharedEpochs | None = None
        self.cursor, self.failure, self.obstacle = run.epoch, "", ""
        self.is_pinned = self.has_long_epochs = False

    @classmethod
    def untrained(cls, recipe: Recipe) -> Self:
        start = time.thread_time()
        trainer = recipe.build()
        learner = cls(trainer.run, recipe=recipe)
        learner._begin_with(trainer)
        learner.has_long_epochs = time.thread_time() - start > _LONG_BUILD
        return learner

    @property
    def can_train(self) -> bool:
        return self._recipe is not None

    @property
    def is_finished(self) -> bool:
        return self._checkpoint is None or self.run.is_finished(self._checkpoint.start)

    def saved(self) -> tuple[Run, Checkpoint | None]:
        """The run and its checkpoint, from between two epochs."""
        with self._lock:
            checkpoint = self._trainer.checkpoint() if self._trainer else self._checkpoint
            return self.run.copy(), checkpoint

    def step(self) -> None:
        with self._lock, self._noting_trouble():
            if self.shared and self.shared.has_company:
                self._take_the_next_of(self.shared)
            else:
                self._awake().step()

    def prolong(self) -> None:
        """Allow as many epochs again, counted from now."""
        with self._lock:
            self.rest()
            assert self._checkpoint is not None
            self._checkpoint = replace(self._checkpoint, start=self.run.epoch)

    def reset(self) -> None:
        assert self._recipe is not None
        with self._lock, self._noting_trouble():
            self.rest()
            self._begin_with(self._recipe.build())

    def amend(self, recipe: Recipe) -> bool:
        """Let another trainer carry the run on, playing or not. Return whether it could."""
        self.rest()
        successor = recipe.build()
        with self._lock:
            _, checkpoint = self.saved()
            if self.failure or checkpoint is None or not successor.can_take_over(self.run):
                return False
            if self.run.epoch:
                successor.resume(self.run, checkpoint)
            self._go_alone()
            self._recipe, self._trainer, self.run = recipe, successor, successor.run
        return True

    def rest(self) -> None:
        with self._lock:
            if self._trainer:
                self._checkpoint, self._trainer = self._trainer.checkpoint(), None

    def thin(self) -> bool:
        with self._lock:
            return self.run.thin()

    def _begin_with(self, trainer: "Trainer") -> None:
        assert self._recipe is not None
        run, likeness = trainer.run, self._recipe.likeness
        self._go_alone()
        if likeness is not None and run.snapshots[0].size <= _LARGEST_SHARED:
            self.shared = shared = SharedEpochs.joined(likeness, self)
            # A snapshot keeps its maps, so those of epoch 0 are then made once too.
            shared.untrained = shared.untrained or run.snapshots[0]
            run.snapshots = [shared.untrained]
        self._trainer, self.run, self._checkpoint = trainer, run, trainer.checkpoint()
        self.cursor, self.failure = 0, ""
        if self.shared and self.shared.has_company:
            self.rest()

    def _go_alone(self) -> None:
        if self.shared:
            self.shared.leave(self)
        self.shared = None

    def _take_the_next_of(self, shared: SharedEpochs) -> None:
        self.rest()
        assert self._recipe is not None
        assert self._checkpoint is not None
        epoch = shared.after(self.run, self._checkpoint, self._recipe.build)
        self.run.record(epoch.metrics, epoch.snapshot)
        self.run.seconds += epoch.seconds
        self._checkpoint = replace(epoch.checkpoint, start=self._checkpoint.start)

    def _awake(self) -> "Trainer":
        if self._trainer is None:
            assert self._recipe is not None
            assert self._checkpoint is not None
            if self.shared:  # Its trainer's claim on the memory would stand in the way.
                self.shared.rest()
            trainer = self._recipe.build()
            trainer.resume(self.run, self._checkpoint)
            self._trainer = trainer
        return self._trainer

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        self.obstacle = ""
        try:
            yield
        except NoRoomError as error:
            self.obstacle = str(error)
        except UserError as error:
            self.failure = str(error)
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            self.failure = "Training stopped on an internal error; press Reset to start again."
