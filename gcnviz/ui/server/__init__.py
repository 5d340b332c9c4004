"""The web server: Streamlit, with routes of our own for scripts and live frames."""

import asyncio
import os
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Event, Thread, Timer
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from gcnviz.live.turns import PAGE_RUNS
from gcnviz.long_work import HALF_THE_CORES
from gcnviz.project.token import private_redirect
from gcnviz.sources.catalogue.downloads import data_folder
from gcnviz.sources.source import Source
from gcnviz.ui.components.routes import ROUTES
from gcnviz.ui.server.access import Access
from gcnviz.ui.server.guard import Guard
from gcnviz.ui.server.launch import Launch
from gcnviz.ui.server.memory import never_collected, share_heaps
from gcnviz.ui.server.sockets import check_address, send_without_delay
from gcnviz.ui.server.visitors import sweep_forever

CONFIG = Path(__file__).parents[1] / "streamlit.toml"
engine_is_loaded = Event()
_FIRST_PAGE_SECONDS = 1.5
"""The first page has the cores to itself for so long."""


def streamlit_run_options() -> dict[str, Any]:
    """Return the arguments of `st.App` for `streamlit run`, which has only its own flags."""
    host = st.get_option("server.address") or "0.0.0.0"
    access = Access(host, os.environ.get("GCNVIZ_PUBLIC_URL", ""))
    return app_options(Launch.of(Source("karate"), data_folder()), access)


def app_options(
    launch: Launch | Future[Launch], access: Access, *, open_browser: bool = False
) -> dict[str, Any]:
    """Return the arguments of `st.App`. A script's recording is there after its first epoch."""

    # torch loads while the browser fetches and starts Streamlit's own scripts.
    loading = Thread(target=_load_engine, daemon=True)

    def script() -> None:
        loading.join()
        from gcnviz.ui.app import main

        if isinstance(launch, Future) and not launch.done():
            _wait_for_the_script(launch)
        with PAGE_RUNS.turn():
            main(launch.result() if isinstance(launch, Future) else launch)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        loading.start()
        port = st.get_option("server.port")
        send_without_delay(port)
        print(access.greeting(port), flush=True)
        if open_browser:
            Thread(target=_open_browser, args=(access, port), daemon=True).start()
        sweeper = asyncio.create_task(sweep_forever())
        yield
        sweeper.cancel()

    return {
        "script_path": script,
        "routes": ROUTES,
        "middleware": [Middleware(Guard, access)],
        "lifespan": lifespan,
        "on_script_error": _report_fault,
    }


def _wait_for_the_script(launch: Future[Launch]) -> None:
    st.info("Waiting for your script's first epoch, which `recorder.step` ends.")
    wait([launch], timeout=1)
    st.rerun()


def _open_browser(access: Access, port: int) -> None:
    address = access.address(port)
    webbrowser.open(private_redirect(address, port) if access.token else address)


def _load_engine() -> None:
    with never_collected():
        import torch

        import_module("gcnviz.ui.app")
        from gcnviz.ui.session.training import race
    # Idle maths threads spin, and would starve a browser on the same machine.
    torch.set_num_threads(HALF_THE_CORES)
    threadpool_limits(HALF_THE_CORES)
    engine_is_loaded.set()
    preparing = Timer(_FIRST_PAGE_SECONDS, race.prepare_the_first_race)
    preparing.daemon = True
    preparing.start()


def _report_fault(_: Exception) -> bool:
    """Show the visitor one sentence for a bug, which Streamlit has logged in full."""
    st.error("This view hit an internal error; your graph is kept, and the server's log says more.")
    return True


def run(
    launch: Launch | Future[Launch], access: Access, port: int | None, *, open_browser: bool
) -> None:
    check_address(access.host, port)
    share_heaps()
    config = dict(_flattened(tomllib.loads(CONFIG.read_text()))) | {"server.address": access.host}
    if port is not None:
        config["server.port"] = port
    try:
        st.App(**app_options(launch, access, open_browser=open_browser)).run(config=config)
    except KeyboardInterrupt:
        return


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
