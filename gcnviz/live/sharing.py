"""Doing once what many visitors want alike, as when a class follows one lesson."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast
from weakref import WeakSet, WeakValueDictionary

from gcnviz.live.budget import JOINING, SHELVES
from gcnviz.training.run import Checkpoint, Metrics, Run
from gcnviz.training.snapshot import Snapshot

if TYPE_CHECKING:
    from gcnviz.training.trainer import Trainer

T = TypeVar("T")
Build = Callable[[], "Trainer"]
_IDLE_SECONDS = 10


class Shelf(Generic[T]):
    """Something for each of the latest epochs, within `room` bytes, for as long as it has users.

    Whoever makes a missing item holds the lock `making`, so that the others can wait for it.
    """

    room = 128 * 2**20

    def __init__(self) -> None:
        self.size = 0
        self._items: OrderedDict[int, tuple[T, int]] = OrderedDict()
        self._users: WeakSet[object] = WeakSet()
        self.making, self._lock = threading.Lock(), threading.Lock()

    @classmethod
    def joined(cls, likeness: Hashable, user: object) -> Self:
        """The one shelf of all users with this likeness."""
        with JOINING:
            if (shelf := _BY_LIKENESS.get((cls, likeness))) is None:
                shelf = _BY_LIKENESS[cls, likeness] = cls()
                SHELVES.add(shelf)
            shelf._users.add(user)
        return cast(Self, shelf)

    def leave(self, user: object) -> None:
        self._users.discard(user)

    @property
    def has_company(self) -> bool:
        return len(self._users) > 1

    def get(self, epoch: int) -> T | None:
        item, _ = self._items.get(epoch, (None, 0))
        return item

    def put(self, epoch: int, item: T, size: int) -> None:
        with self._lock:
            if epoch not in self._items:
                self._items[epoch] = (item, size)
                self.size += size
        self._keep_within(self.room)

    def fit(self, budget: int) -> None:
        self._keep_within(budget)

    def _keep_within(self, budget: int) -> None:
        with self._lock:
            while self.size > budget:
                _, (_, size) = self._items.popitem(last=False)
                self.size -= size


_BY_LIKENESS: WeakValueDictionary[tuple[type, Hashable], Shelf[Any]] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Epoch:
    """All that an epoch adds to a run, and the checkpoint from which anyone can go on alone."""

    metrics: Metrics
    snapshot: Snapshot
    checkpoint: Checkpoint
    seconds: float

    @property
    def size(self) -> int:
        arrays = [self.checkpoint.generator, *self.checkpoint.moments.values()]
        return self.snapshot.size + sum(each.nbytes for each in arrays)


class SharedEpochs(Shelf[Epoch]):
    """Those of runs with one data, one seed and the same settings. Whoever is ahead trains them.

    `cost` is the seconds of a core that the latest took.
    """

    def __init__(self) -> None:
        super().__init__()
        self.untrained: Snapshot | None = None
        self._trainer: Trainer | None = None
        self.cost = self._trained_at = 0.0

    def after(self, run: Run, checkpoint: Checkpoint, build: Build) -> Epoch:
        """The epoch that follows the run's last."""
        wanted = run.epoch + 1
        if found := self.get(wanted):
            return found
        with self.making:
            if found := self.get(wanted):
                return found
            # If the step fails, the trainer is left between two epochs, and so is not kept.
            trainer, self._trainer = self._trainer or build(), None
            if trainer.run.epoch != run.epoch:
                trainer.resume(run.copy(), checkpoint)
            before, began = trainer.run.seconds, time.thread_time()
            trainer.step()
            own, self.cost = trainer.run, time.thread_time() - began
            found = Epoch(
                own.metrics[-1], own.snapshots[-1], trainer.checkpoint(), own.seconds - before
            )
            self.put(wanted, found, found.size)
            self._trainer, self._trained_at = trainer, time.monotonic()
        return found

    def fit(self, budget: int) -> None:
        super().fit(budget)
        if time.monotonic() - self._trained_at > _IDLE_SECONDS:
            self.rest()

    def rest(self) -> None:
        self._trainer, self.cost = None, 0.0
