"""The web server: Streamlit, with routes of our own for scripts and live frames."""

import asyncio
import errno
import os
import socket
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from importlib import import_module
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import Any

import psutil
import streamlit as st
from threadpoolctl import threadpool_limits

from gcnviz.errors import UserError
from gcnviz.sources.source import Source
from gcnviz.ui.components.routes import ROUTES
from gcnviz.ui.launch import Launch
from gcnviz.ui.memory import never_collected, share_heaps
from gcnviz.ui.visitors import sweep_forever

CONFIG = Path(__file__).with_name("streamlit.toml")
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def default_launch() -> Launch:
    data_dir = os.environ.get("GCNVIZ_DATA_DIR")
    return Launch.of(Source("karate"), Path(data_dir) if data_dir else None)


def app_options(launch: Launch, *, open_browser: bool = False) -> dict[str, Any]:
    """Return the arguments of `st.App`."""

    # torch loads while the browser fetches and starts Streamlit's own scripts.
    loading = Thread(target=_load_engine, daemon=True)

    def script() -> None:
        loading.join()
        from gcnviz.ui.app import main

        main(launch)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        loading.start()
        host, port = st.get_option("server.address") or "localhost", st.get_option("server.port")
        print(greeting(host, port), flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=(_address(host, port),), daemon=True).start()
        sweeper = asyncio.create_task(sweep_forever())
        yield
        sweeper.cancel()

    return {
        "script_path": script,
        "routes": ROUTES,
        "lifespan": lifespan,
        "on_script_error": _report_fault,
    }


def _load_engine() -> None:
    with never_collected():
        import torch

        import_module("gcnviz.ui.app")
    # Idle maths threads spin, and would starve a browser on the same machine.
    threads = max((os.cpu_count() or 1) // 2, 1)
    torch.set_num_threads(threads)
    threadpool_limits(threads)


def _report_fault(_: Exception) -> bool:
    """Show the visitor one sentence for a bug, which Streamlit has logged in full."""
    st.error("This view hit an internal error; your graph is kept, and the server's log says more.")
    return True


def greeting(host: str, port: int) -> str:
    said = f"gcnviz is at {_address(host, port)}. Ctrl+C stops it."
    if host in ("localhost", "::1") or host.startswith("127."):
        return said
    others = [host]
    if host in _EVERY_INTERFACE:
        interfaces = chain(*psutil.net_if_addrs().values())
        found = (each.address for each in interfaces if each.family == socket.AF_INET)
        others = [each for each in found if not each.startswith("127.")] or [socket.gethostname()]
    places = " or ".join(_address(each, port) for each in others)
    return f"{said}\nAnyone on the network can reach it, with no login, at {places}"


def _address(host: str, port: int) -> str:
    host = _EVERY_INTERFACE.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(launch: Launch, host: str, port: int | None, *, open_browser: bool) -> None:
    _check_address(host, port)
    share_heaps()
    config = dict(_flattened(tomllib.loads(CONFIG.read_text()))) | {"server.address": host}
    if port is not None:
        config["server.port"] = port
    try:
        st.App(**app_options(launch, open_browser=open_browser)).run(config=config)
    except KeyboardInterrupt:
        return


def _check_address(host: str, port: int | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise UserError(f"Port {port} is not free; give another with --port.") from None
        raise UserError(f"{host} is not an address of this machine; change --host.") from None


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
