"""The routes that the components use. They are internal, and may change with any release."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gcnviz.ui.components import feed
from gcnviz.ui.components.messages import FrameRequest
from gcnviz.ui.components.run_feed import RunFeed
from gcnviz.ui.manual.pages import MANUAL_ROUTES
from gcnviz.ui.session.facts import ON_SCREENS

STATIC = Path(__file__).with_name("static")
# Floats barely compress, so gzip would only cost time. nginx would hold a stream back.
_AS_IT_COMES = {"Content-Encoding": "identity", "X-Accel-Buffering": "no"}


class _Revalidated(StaticFiles):
    """A browser must not mix scripts that it cached before an upgrade with new ones."""

    def file_response(self, *arguments: Any, **keywords: Any) -> Response:
        response = super().file_response(*arguments, **keywords)
        response.headers["Cache-Control"] = "no-cache"
        return response


def vis_network_folder() -> Path:
    """pyvis ships vis-network. It is found without importing pyvis, which would load IPython."""
    spec = find_spec("pyvis")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent / "lib" / "vis-9.1.2"


@cache
def plotly_script() -> str:
    """Its address among Streamlit's own files, or nothing if that has moved it."""
    folder = Path(streamlit.__file__).with_name("static")
    found = (each.relative_to(folder).as_posix() for each in folder.rglob("PlotlyChart.*.js"))
    return next(found, "")


async def _frame(request: Request) -> Response:
    found = feed.FEEDS.get(request.path_params["token"])
    if found is None:
        return Response(status_code=404)
    try:
        asked = FrameRequest.model_validate_json(await request.body())
    except (ValidationError, ClientDisconnect):
        return Response(status_code=400)
    if "stream" in request.query_params and isinstance(found, RunFeed):
        return StreamingResponse(found.stream(asked), headers=_AS_IT_COMES)
    return Response(await run_in_threadpool(found.answer, asked), headers=_AS_IT_COMES)


async def _facts(request: Request) -> Response:
    """A screen that has just been replaced has none."""
    found = ON_SCREENS.get(request.path_params["token"])
    facts = await run_in_threadpool(found.read) if found else {}
    return JSONResponse(facts, headers={"Cache-Control": "no-store"})


ROUTES: list[BaseRoute] = [
    Route("/_gcnviz/frames/{token}", _frame, methods=["POST"]),
    Route("/_gcnviz/facts/{token}", _facts),
    Mount("/_gcnviz/static", _Revalidated(directory=STATIC)),
    Mount("/_gcnviz/vis", _Revalidated(directory=vis_network_folder())),
    *MANUAL_ROUTES,
]
