"""Sharing the cores fairly among everyone who is training."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from gcnviz.long_work import HALF_THE_CORES

_TURN = 0.015
"""Seconds after which a player starts no further epoch, and lets the next player go."""
_LONG_TURN = 0.03
"""Only a single long epoch can make a turn run over by this much."""
_MOST_BACKLOG = 0.5
"""A player that has fallen behind its speed makes up for at most this many seconds."""
_NAP_FOR_A_JOB = 0.0005
"""Waking costs more than a shared epoch, so in a crowd a thread sleeps until several are due."""


@dataclass
class CpuUsage:
    """The seconds that one player has had, in the scheduler for epochs as long as its own.

    Until an epoch has been timed, `is_long` is a guess.
    """

    is_long: bool
    seconds: float = 0.0

    def add_turn(self, seconds: float, shared_epoch: float = 0) -> None:
        """One who takes long epochs from a shelf may have to train the next, or to wait for it."""
        is_long = max(seconds, shared_epoch) > _LONG_TURN
        if is_long == self.is_long:
            self.seconds += seconds
        else:  # The player moves to the other scheduler, where it has had nothing yet.
            self.is_long, self.seconds = is_long, 0.0


@dataclass(eq=False)
class Job:
    """Calls of `advance`, at most `rate()` a second, until it is `stopped`.

    `shared_epoch` gives the seconds that an epoch has cost whoever trained it for this job.
    """

    advance: Callable[[], None]
    rate: Callable[[], float]
    usage: CpuUsage
    stopped: threading.Event
    shared_epoch: Callable[[], float] = lambda: 0.0
    due: float = field(default_factory=time.monotonic)

    def start(self) -> None:
        (LONG_EPOCHS if self.usage.is_long else SHORT_EPOCHS).add(self)

    def take_turn(self) -> None:
        """Run the epochs that have fallen due, or as many as fit."""
        start, cpu_start = time.monotonic(), time.thread_time()
        # Full speed leaves no backlog, or a lower speed that follows it would start with a burst.
        backlog = _MOST_BACKLOG if math.isfinite(self.rate()) else 0.0
        self.due = max(self.due, start - backlog)
        while True:
            self.due += 1 / self.rate()
            self.advance()
            if self.stopped.is_set() or not self.due <= time.monotonic() <= start + _TURN:
                break
        spent = time.thread_time() - cpu_start
        # A short turn that ends stopped may have run no epoch, and says nothing of their length.
        if spent > _LONG_TURN or not self.stopped.is_set():
            self.usage.add_turn(spent, self.shared_epoch())


class Scheduler:
    """Runs jobs in turns on up to `thread_count` threads, which live while there are jobs.

    Of the jobs that are due, the one that has had least goes first. They share the threads, because
    handing over to a thread that has to wake, often on another core, costs more than a small epoch.
    """

    def __init__(self, thread_count: int) -> None:
        self._spare_threads, self._changed = thread_count, threading.Condition()
        self._waiting: list[Job] = []
        self._clock = 0.0

    def add(self, job: Job) -> None:
        with self._changed:
            self._enqueue(job)
            self._changed.notify()
            if self._spare_threads:
                threading.Thread(target=self._serve, daemon=True).start()
                self._spare_threads -= 1

    def _enqueue(self, job: Job) -> None:
        with self._changed:
            # A job that was idle starts level with the others, and not ahead of them.
            job.usage.seconds = max(job.usage.seconds, self._clock)
            self._waiting.append(job)

    def _serve(self) -> None:
        while job := self._next():
            was_long = job.usage.is_long
            try:
                job.take_turn()
                if job.usage.is_long == was_long:
                    self._enqueue(job)
                else:
                    job.start()
            except Exception:
                logging.getLogger(__name__).exception("A turn failed")
                job.stopped.set()

    def _next(self) -> Job | None:
        """Wait until a job is due and take it. With none left, give up the thread."""
        with self._changed:
            while True:
                self._waiting = [job for job in self._waiting if not job.stopped.is_set()]
                if not self._waiting:
                    self._spare_threads += 1
                    return None
                now = time.monotonic()
                if due := [job for job in self._waiting if job.due <= now]:
                    job = min(due, key=lambda job: job.usage.seconds)
                    self._waiting.remove(job)
                    self._clock = max(self._clock, job.usage.seconds)
                    return job
                soonest = min(job.due for job in self._waiting) - now
                self._changed.wait(max(soonest, _NAP_FOR_A_JOB * len(self._waiting)))


# A short epoch is mostly Python, which runs on one thread at a time anyway. A long one is mostly
# torch, and has threads of its own so that short ones never queue behind it.
SHORT_EPOCHS, LONG_EPOCHS = Scheduler(1), Scheduler(HALF_THE_CORES)


class PageQueue:
    """Lets runs of the page go one by one, though none holds the others up for long.

    Ten at once pass Python's lock to and fro, and end later than ten in a row would.
    """

    def __init__(self, longest_turn: float) -> None:
        self._longest_turn, self._changed = longest_turn, threading.Condition()
        self._taken_until = 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            while (left := self._taken_until - time.monotonic()) > 0:
                self._changed.wait(left)
            self._taken_until = ours = time.monotonic() + self._longest_turn
        try:
            yield
        finally:
            with self._changed:
                if self._taken_until == ours:
                    self._taken_until = 0.0
                    self._changed.notify()


PAGE_RUNS = PageQueue(longest_turn=0.08)
