"""The app with no grace for a closed tab, and a route that counts the visitors' objects."""

import gc
from collections import Counter

import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route

from gcnviz.ui.server import streamlit_run_options, visitors


async def count(_):
    kinds = Counter(type(each).__name__ for each in gc.get_objects())
    counts = {name: kinds[name] for name in ("Workspace", "Run")}
    return JSONResponse(counts | {"most is frozen": gc.get_freeze_count() > kinds.total()})


visitors.GRACE_SECONDS = visitors.KEEPING_SECONDS = 0
options = streamlit_run_options()
app = st.App(**options | {"routes": [*options["routes"], Route("/_count", count)]})
