"""`gcnviz.show`: the app in a process of its own, which ends when the caller's does."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from gcnviz.errors import UserError
from gcnviz.project.file import Project
from gcnviz.project.loading import load
from gcnviz.project.saving import save_project
from gcnviz.project.token import account_token
from gcnviz.sources.recipes import natural_settings

_HOST = "127.0.0.1"
_SERVERS: list[subprocess.Popen[bytes]] = []
"""A server runs until its standard input closes, so each is kept for as long as this process."""


def show(source: Any) -> None:
    """Open the app on a project file, or on anything that `load` takes.

    A script waits here until Ctrl+C. A notebook or a prompt goes on at once.
    """
    data, token = load(source), account_token()
    with socket.create_server((_HOST, 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if not isinstance(source, str | os.PathLike):
            source = Path(folder) / "graph.gcnviz"
            save_project(Project(data, natural_settings(data)), source)
        place = source if isinstance(source, str) else str(Path(source).expanduser().absolute())
        command = [sys.executable, "-m", "gcnviz.cli.attached", str(port), place]
        server = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        )
        _SERVERS.append(server)
        _wait_for(server, port)

    greeting = f"gcnviz is at http://{_HOST}:{port}/?token={token}"
    is_interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
    print(greeting if is_interactive else f"{greeting} (Ctrl+C stops it)", flush=True)
    if not is_interactive:
        try:
            server.wait()
        except KeyboardInterrupt:
            server.kill()


def _wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        try:
            socket.create_connection((_HOST, port)).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise UserError("The app did not start; the lines above say why.")
