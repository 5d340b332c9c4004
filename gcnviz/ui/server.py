"""The web server: Streamlit, with routes of our own for scripts and live frames."""

import errno
import os
import socket
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import streamlit as st
import torch
from threadpoolctl import threadpool_limits

from gcnviz.errors import UserError
from gcnviz.sources.source import Source
from gcnviz.ui.app import Launch, main, report_fault
from gcnviz.ui.components.routes import ROUTES

CONFIG = Path(__file__).with_name("streamlit.toml")


def default_launch() -> Launch:
    data_dir = os.environ.get("GCNVIZ_DATA_DIR")
    return Launch.of(Source("karate"), Path(data_dir) if data_dir else None)


def app_options(launch: Launch, *, open_browser: bool = False) -> dict[str, Any]:
    """Return the arguments of `st.App`."""

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        # Idle maths threads spin, and would starve a browser on the same machine.
        threads = max((os.cpu_count() or 1) // 2, 1)
        torch.set_num_threads(threads)
        threadpool_limits(threads)

        host = st.get_option("server.address") or "localhost"
        host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
            host, f"[{host}]" if ":" in host else host
        )
        address = f"http://{host}:{st.get_option('server.port')}"
        print(f"gcnviz is at {address}. Ctrl+C stops it.", flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield

    return {
        "script_path": partial(main, launch),
        "routes": ROUTES,
        "lifespan": lifespan,
        "on_script_error": report_fault,
    }


def run(launch: Launch, host: str, port: int | None, *, open_browser: bool) -> None:
    _check_address(host, port)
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
