"""Usage: python -m benchmarks [NAME ...], with names from BENCHMARKS.

Public data comes from GCNVIZ_DATA_DIR, or else is downloaded.
"""

import os
import platform
import sys

from benchmarks import (
    classroom,
    eigenpairs,
    history,
    in_browser,
    layout,
    maps,
    memory,
    million,
    reading,
    recording,
    refusing,
    scale,
    tables,
    training,
)
from benchmarks.measuring import timed

BENCHMARKS = {
    "training": training.run,
    "maps": maps.run,
    "recording": recording.run,
    "history": history.run,
    "memory": memory.run,
    "reading": reading.run,
    "refusing": refusing.run,
    "layout": layout.run,
    "eigenpairs": eigenpairs.run,
    "redraw": in_browser.redraw,
    "watched": in_browser.watched,
    "live": in_browser.live,
    "clicks": in_browser.clicks,
    "start": in_browser.start,
    "scale": scale.run,
    "million": million.run,
    "classroom": classroom.run,
    "tables": tables.run,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or BENCHMARKS:
        _, seconds = timed(BENCHMARKS[name])
        print(f"({name} took {seconds:.0f} s)")
