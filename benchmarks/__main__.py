"""Usage: python -m benchmarks [live] [redraw] [eigenpairs].

Cora comes from GCNVIZ_DATA_DIR, or else is downloaded.
"""

import os
import platform
import sys

from benchmarks import eigenpairs, in_browser

BENCHMARKS = {"live": in_browser.live, "redraw": in_browser.redraw, "eigenpairs": eigenpairs.run}

print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
