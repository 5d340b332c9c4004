"""Work of many seconds, which must neither stall other visitors nor outlive whoever wants it.

A thread cannot be stopped, and shares Python's lock with everyone. So such work goes to a process
of low priority, which is killed when nobody waits for it any more.
"""

import gc
import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar
from weakref import WeakValueDictionary

import psutil
from loky import ProcessPoolExecutor

from gcnviz.errors import UserError

T = TypeVar("T")

WHILE_WAITING: ContextVar[Callable[[], object] | None] = ContextVar("waiting", default=None)
"""The app sets this. It is called many times a second, and gives the work up by raising."""

HALF_THE_CORES = max((os.cpu_count() or 1) // 2, 1)
_GLANCE, _IDLE_SECONDS = 0.1, 10
_SEATS = threading.Semaphore(max(HALF_THE_CORES, 2))
_idle: list[ProcessPoolExecutor] = []
_turns: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
_TURNS_LOCK = threading.Lock()


def apart(work: Callable[..., T], *arguments: object, is_long: bool) -> T:
    """Return `work(*arguments)`, from another process if it is long and a visitor waits for it."""
    while_waiting = WHILE_WAITING.get()
    if not (is_long and while_waiting):
        return work(*arguments)
    with _taking(_SEATS):
        worker = _a_worker()
        try:
            future = worker.submit(_without_collecting, work, *arguments)
            while not wait([future], _GLANCE).done:
                while_waiting()
            result: T = future.result()
        except BaseException as error:
            worker.shutdown(kill_workers=True)
            if isinstance(error, BrokenExecutor | MemoryError):
                raise UserError("The machine ran out of memory; try a smaller graph.") from None
            raise
        _idle.append(worker)
        return result


@contextmanager
def one_at_a_time(topic: Hashable) -> Iterator[None]:
    """Let visitors who want the same thing wait for the first, and then find it in a cache."""
    with _TURNS_LOCK:
        turn = _turns.setdefault(topic, threading.Semaphore())
    with _taking(turn):
        yield


def processes(count: int, *, yields: bool, idle_seconds: int | None = None) -> ProcessPoolExecutor:
    """Workers that end with this process, however it ends. One that `yields` has low priority."""
    threads = str(HALF_THE_CORES)
    return ProcessPoolExecutor(
        count,
        timeout=idle_seconds,
        initializer=_begin,
        initargs=(os.getpid(), yields),
        env={"OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": threads},
    )


def wait_for_the_end_of(process_number: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(process_number)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_GLANCE)


def _a_worker() -> ProcessPoolExecutor:
    """One that has just worked has its modules loaded."""
    try:
        return _idle.pop()
    except IndexError:
        return processes(1, yields=True, idle_seconds=_IDLE_SECONDS)


@contextmanager
def _taking(seats: threading.Semaphore) -> Iterator[None]:
    while not seats.acquire(timeout=_GLANCE):
        if while_waiting := WHILE_WAITING.get():
            while_waiting()
    try:
        yield
    finally:
        seats.release()


def _without_collecting(work: Callable[..., T], *arguments: object) -> T:
    """networkx makes millions of dictionaries, which the collector would walk over and over."""
    gc.disable()
    try:
        return work(*arguments)
    finally:
        gc.enable()


def _begin(parent: int, yields: bool) -> None:
    def end_with_the_parent() -> None:
        wait_for_the_end_of(parent)
        os._exit(1)

    threading.Thread(target=end_with_the_parent, daemon=True).start()
    if yields:
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
