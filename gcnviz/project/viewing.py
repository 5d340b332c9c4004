"""`gcnviz.show`: the app in a process of its own, which ends when the caller's does."""

import atexit
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any

from gcnviz.errors import UserError
from gcnviz.project.file import Project
from gcnviz.project.loading import load
from gcnviz.project.recorder import Recorder
from gcnviz.project.recording.relay import Sender
from gcnviz.project.results import Result
from gcnviz.project.saving import save_project
from gcnviz.sources.recipes import natural_settings

_HOST = "127.0.0.1"
_SECONDS_TO_START = 120
_FRAME = Path(__file__).with_name("notebook.html")


class App:
    """A running app. `url` is its whole address, with the token that keeps other accounts out."""

    def __init__(self, source: Any, port: int | None, *, opens_browser: bool) -> None:
        port = _free(port)
        # A notebook is shared with its outputs, so the token is of no use beyond this app.
        token = secrets.token_hex(24)
        self.url = f"http://{_HOST}:{port}/?token={token}"
        self._folder = Path(tempfile.mkdtemp(prefix="gcnviz-"))
        self._server: subprocess.Popen[bytes] | None = None
        self._sender: Sender | None = None
        try:
            (self._folder / "token").write_text(token)
            if isinstance(source, Recorder):
                self._sender = Sender(source.recording, self._folder)
            place = "" if self._sender else self._place_of(source)
            browser = "browser" if opens_browser else ""
            arguments = (os.getpid(), port, self._folder, browser, place)
            self._server = subprocess.Popen(
                [sys.executable, "-m", "gcnviz.cli.attached", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
            _wait_for(self._server, port)
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"<gcnviz at {self.url}>"

    def close(self) -> None:
        """Stop the app. A script that it follows goes on as before."""
        if self._sender:
            self._sender.close()
        if self._server:
            self._server.kill()
            self._server.wait()
        self._sender = self._server = None
        shutil.rmtree(self._folder, ignore_errors=True)

    def _place_of(self, source: Any) -> str:
        """What the server is to open. It is read here too, so that a fault is raised here."""
        path = self._folder / ("run.gcnviz" if isinstance(source, Result) else "graph.gcnviz")
        if isinstance(source, Result):
            source.save(path)
            return str(path)
        data = load(source)
        if isinstance(source, str | os.PathLike):
            return source if isinstance(source, str) else str(Path(source).expanduser().absolute())
        save_project(Project(data, natural_settings(data)), path)
        return str(path)

    def _stay_open(self, greeting: str) -> None:
        if self._server:
            print(f"{greeting} (Ctrl+C stops it)", flush=True)
            with suppress(KeyboardInterrupt):
                self._server.wait()
            self.close()


def show(source: Any, port: int | None = None) -> App:
    """Open the app on a Recorder, a result, a project file, or anything that `load` takes.

    On a Recorder it follows the training, which goes on at once. On anything else, a script waits
    here until Ctrl+C. A notebook has the app in the cell's output, and never waits.
    """
    is_notebook = "ipykernel" in sys.modules
    app = App(source, port, opens_browser=not is_notebook)
    greeting, is_script = f"gcnviz is at {app.url}", not (is_notebook or hasattr(sys, "ps1"))
    if is_script and not isinstance(source, Recorder):
        app._stay_open(greeting)
        return app
    print(greeting, flush=True)
    atexit.register(app.close)
    if is_notebook:
        _show_in_the_cell(app.url)
    elif is_script and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        # Someone is watching, who would otherwise lose the app just as training ends.
        atexit.register(app._stay_open, f"The script has ended, and gcnviz is still at {app.url}")
    return app


def _show_in_the_cell(url: str) -> None:
    from IPython.display import display_html

    frame = Template(_FRAME.read_text()).substitute(url=url, id=f"gcnviz-{secrets.token_hex(4)}")
    display_html(frame, raw=True)


def _free(port: int | None) -> int:
    try:
        with socket.create_server((_HOST, port or 0)) as free:
            return int(free.getsockname()[1])
    except (OSError, OverflowError, TypeError):
        raise UserError(f"Port {port!r} is not free; give show() another, or none.") from None


def _wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + _SECONDS_TO_START
    while server.poll() is None:
        if time.monotonic() > deadline:
            raise UserError(
                f"The app has not started in {_SECONDS_TO_START} seconds; run gcnviz in a terminal "
                "to see why."
            )
        try:
            socket.create_connection((_HOST, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise UserError("The app did not start; the lines above say why.")
