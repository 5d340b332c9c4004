import platform
import subprocess
import sys

import pytest

THREADS_THAT_ALLOCATE = """
import ctypes, os, threading
from gcnviz.ui.server.memory import share_heaps

os.cpu_count = lambda: 2
share_heaps()
together = threading.Barrier(7)
for _ in range(6):
    threading.Thread(target=lambda: (bytearray(10_000), together.wait())).start()
together.wait()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the heaps are glibc's")
def test_six_threads_on_two_cores_share_two_heaps():
    command = [sys.executable, "-c", THREADS_THAT_ALLOCATE]
    assert subprocess.run(command, capture_output=True, check=True).stderr.count(b"Arena") == 2
