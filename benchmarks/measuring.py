"""Timing, and writing down a figure with its spread."""

import time
from pathlib import Path
from statistics import median

import psutil

WATCH = Path(__file__).with_name("watch.js")


def timed(work):
    """The result of `work`, and its seconds."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def spread(values, unit=""):
    low, middle, high = (f"{float(f'{each(values):.3g}'):,g}" for each in (min, median, max))
    return f"{middle}{unit} ({low} to {high})"


def server_of(address):
    """The child process that serves an address."""
    port = address.rpartition(":")[2]
    return next(each for each in psutil.Process().children() if port in each.cmdline())


def megabytes(process):
    return process.memory_info().rss / 1e6
