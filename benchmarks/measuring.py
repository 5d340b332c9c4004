"""Timing, and writing down a figure with its spread."""

import resource
import sys
import time
from pathlib import Path
from statistics import mean, median

import psutil

WATCH = Path(__file__).with_name("watch.js")


def timed(work):
    """The result of `work`, and its seconds."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def one_round_of(step, seconds):
    """Milliseconds a step, and the process's peak megabytes."""
    times = []
    while sum(times) < seconds:
        times.append(timed(step)[1])
    unit = 1 if sys.platform == "darwin" else 1024
    return 1000 * mean(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def spread(values, unit=""):
    low, middle, high = (f"{float(f'{each(values):.3g}'):,g}" for each in (min, median, max))
    return f"{middle}{unit} ({low} to {high})"


def server_of(address):
    """The child process that serves an address."""
    port = address.rpartition(":")[2]
    return next(each for each in psutil.Process().children() if port in each.cmdline())


def megabytes(process):
    return process.memory_info().rss / 1e6
