"""Sharing the cores fairly among everyone who is training."""

import heapq
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import psutil

TURN_SECONDS, _LONG_EPOCH = 0.015, 0.03


class Lane:
    """Lets a few threads work at once. Of those who wait, the one who has had least goes first."""

    def __init__(self, width: int) -> None:
        self._free, self._lock, self._tickets = width, threading.Lock(), count()
        self._waiting: list[tuple[float, int, threading.Event]] = []
        self._clock = 0.0

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def enter(self, used: float) -> float:
        """Wait for a turn. Return `used`, or more if need be: time spent idle earns no credit."""
        called = threading.Event()
        with self._lock:
            used = max(used, self._clock)
            if self._free:
                self._free, self._clock = self._free - 1, used
                return used
            heapq.heappush(self._waiting, (used, next(self._tickets), called))
        called.wait()
        return used

    def leave(self) -> None:
        with self._lock:
            if self._waiting:
                self._clock, _, called = heapq.heappop(self._waiting)
                called.set()
            else:
                self._free += 1


# A short epoch is mostly Python, which runs on one thread at a time anyway. A long one is mostly
# torch, and has a lane of its own so that short ones never queue behind it.
SHORT, LONG = Lane(1), Lane(max((os.cpu_count() or 1) // 2, 1))


@dataclass
class Account:
    """One player's use of the cores. Until an epoch has been timed, `is_long` is a guess."""

    is_long: bool
    used: float = 0.0

    @contextmanager
    def turn(self, is_wanted: Callable[[], bool] = lambda: True) -> Iterator[None]:
        """A turn that is not wanted by the time it comes says nothing of an epoch's length."""
        lane = LONG if self.is_long else SHORT
        self.used, start = lane.enter(self.used), time.thread_time()
        is_telling = is_wanted()
        try:
            yield
        finally:
            lane.leave()
        spent = time.thread_time() - start
        is_long = spent > _LONG_EPOCH if is_telling else self.is_long
        self.used, self.is_long = (self.used + spent) * (is_long == self.is_long), is_long


_PROCESSES = threading.Lock()


@contextmanager
def processes_turn(should_go_on: Callable[[], bool]) -> Iterator[bool]:
    """One visitor at a time may start worker processes. Yield False if they gave up waiting."""
    while not (is_ours := _PROCESSES.acquire(timeout=0.2)) and should_go_on():
        pass
    try:
        yield is_ours
    finally:
        if is_ours:
            _PROCESSES.release()


def yield_to_live_views() -> None:
    """Run in a worker process, to lower its priority."""
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
