"""Who is connected, and freeing what a closed tab has left behind.

Streamlit has no public way to learn that a tab has closed, or to free its state. So this module,
and no other, uses its internals, and `pyproject.toml` allows only the minor version that
`tests/browser/test_leaving.py` has passed with.
"""

import asyncio
import gc
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

GRACE_SECONDS = 60
"""A phone that wakes within this time finds its run as it left it."""


@dataclass
class _Visit:
    context: ScriptRunContext
    last_seen: float


_visits: dict[str, _Visit] = {}


def admit() -> Callable[[], bool]:
    """Note the visitor whose script is running, and return a test of whether they are here."""
    context = get_script_run_ctx()
    assert context is not None
    _visits[context.session_id] = _Visit(context, time.monotonic())
    return partial(Runtime.instance().is_active_session, context.session_id)


async def sweep_forever() -> None:
    """Streamlit drops a closed tab's state only when some other tab closes after it."""
    while True:
        await asyncio.sleep(5)
        try:
            if _sweep(Runtime.instance(), time.monotonic()):
                gc.collect()
        except Exception:
            logging.getLogger(__name__).exception("A closed tab could not be freed")


def _sweep(runtime: Runtime, now: float) -> bool:
    """Close the sessions of those who have been away too long. Return whether there were any."""
    has_swept = False
    for visitor, visit in list(_visits.items()):
        if runtime.is_active_session(visitor):
            visit.last_seen = now
        elif now - visit.last_seen > GRACE_SECONDS:
            del _visits[visitor]
            runtime.close_session(visitor)
            _empty(visit.context)
            has_swept = True
    return has_swept


def _empty(context: ScriptRunContext) -> None:
    """A closed session can live on, so it has to let go of its values and of its callbacks.

    Streamlit's loop holds the last one that it served, and one that began while the engine was
    loading is frozen with it.
    """
    state = context.session_state._state
    state.clear()
    state._new_widget_state.widget_metadata.clear()
    context.fragment_storage.clear()
