"""Running the real app on a free port of this machine."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).parents[2]


@contextmanager
def serving(*arguments, script=None, cwd=ROOT, env=None, output=None, port=None):
    """Yield the address of `gcnviz` with these arguments, or of `streamlit run` on a script.

    What it prints goes to the file `output`.
    """
    port = port or free_port()
    command = ["gcnviz", *map(str, arguments), "--port", port, "--no-browser"]
    if script:
        command = ["streamlit", "run", script, "--server.port", port, *arguments]
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen(
        [sys.executable, "-m", *command], cwd=cwd, env=env, stdout=output or subprocess.DEVNULL
    ) as server:
        try:
            wait_for(address, server)
            yield address
        finally:
            server.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


def wait_for(address, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            urlopen(f"{address}/_stcore/health").close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise RuntimeError("The server did not start")
