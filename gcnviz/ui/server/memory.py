"""How a server that runs for long, on many threads, should treat its memory."""

import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8


@contextmanager
def never_collected() -> Iterator[None]:
    """Spare the garbage collector all that exists by the end, such as modules.

    Every full collection would otherwise walk torch, and stop all visitors for a third of a second.
    """
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def share_heaps() -> None:
    """Have glibc keep one heap for each core, in place of eight.

    Script runs and frames come on many threads, and what one heap frees another cannot use.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, os.cpu_count() or 1)
