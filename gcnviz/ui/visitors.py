"""Who is connected, and freeing what a closed tab has left behind."""

import asyncio
import gc
import time
from collections.abc import Callable
from functools import partial

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_SECONDS = 60
"""A phone that wakes within this time finds its run as it left it."""

_last_seen: dict[str, float] = {}


def admit() -> Callable[[], bool]:
    """Note the visitor whose script is running, and return a test of whether they are here."""
    context = get_script_run_ctx()
    assert context is not None
    _last_seen[context.session_id] = time.monotonic()
    return partial(Runtime.instance().is_active_session, context.session_id)


async def sweep_forever() -> None:
    """Streamlit drops a closed tab's state only when some other tab closes after it."""
    while True:
        await asyncio.sleep(5)
        runtime, now, has_swept = Runtime.instance(), time.monotonic(), False
        for visitor, seen in list(_last_seen.items()):
            if runtime.is_active_session(visitor):
                _last_seen[visitor] = now
            elif now - seen > GRACE_SECONDS:
                runtime.close_session(visitor)
                del _last_seen[visitor]
                has_swept = True
        if has_swept:
            gc.collect()
