"""Who is connected, and freeing what a closed tab has left behind.

Streamlit has no public way to learn that a tab has closed, or to free its state. So this module,
and no other, uses its internals, and `pyproject.toml` allows only the minor version that
`tests/browser/test_leaving.py` has passed with.
"""

import asyncio
import gc
import logging
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

from gcnviz.live.budget import fit_everyone

GRACE_SECONDS = 60
"""A phone that wakes within this time finds its session, and so its page, as it left it."""
KEEPING_SECONDS = 15 * 60
"""A tab that is reloaded within this time gets its graphs and its runs back."""


@dataclass(eq=False)
class Visitor:
    """One browser tab, which has a new session after each reload.

    Attributes:
        belongings: whatever the app keeps for it.
        id: a secret that only the tab knows. It is never in an address.
    """

    session_id: str
    belongings: Any = None
    id: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    last_seen: float = field(default_factory=time.monotonic)

    def is_watching(self) -> bool:
        return Runtime.instance().is_active_session(self.session_id)


@dataclass
class _Visit:
    context: ScriptRunContext
    visitor: Visitor
    last_seen: float = field(default_factory=time.monotonic)


_visitors: dict[str, Visitor] = {}
_visits: dict[str, _Visit] = {}


def current() -> Visitor | None:
    """The visitor whose script is running, once they have been admitted."""
    visit = _visits.get(_context().session_id)
    return visit.visitor if visit else None


def knows(id: str) -> bool:
    return id in _visitors


def admit(claimed_id: str = "", *, has_left: bool = False) -> Visitor:
    """Give this session to the tab that it claims to be, or else to a new one.

    A duplicated tab has its original's id, but the original has not left and is still watching.
    """
    context, visitor = _context(), _visitors.get(claimed_id)
    if visitor is None or (visitor.is_watching() and not has_left):
        visitor = Visitor(context.session_id)
    visitor.session_id, visitor.last_seen = context.session_id, time.monotonic()
    _visitors[visitor.id] = visitor
    _visits[context.session_id] = _Visit(context, visitor)
    return visitor


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context is not None
    return context


async def sweep_forever() -> None:
    """Streamlit drops a closed tab's state only when some other tab closes after it."""
    while True:
        await asyncio.sleep(5)
        try:
            if _sweep(Runtime.instance(), time.monotonic()):
                gc.collect()
            await asyncio.to_thread(fit_everyone)
        except Exception:
            logging.getLogger(__name__).exception("Memory could not be freed")


def _sweep(runtime: Runtime, now: float) -> bool:
    """Free the sessions and the tabs that have been away too long. Return whether any was."""
    has_swept = False
    for session_id, visit in list(_visits.items()):
        if runtime.is_active_session(session_id):
            visit.last_seen = visit.visitor.last_seen = now
        elif now - visit.last_seen > GRACE_SECONDS:
            del _visits[session_id]
            runtime.close_session(session_id)
            _empty(visit.context)
            has_swept = True
    for visitor in list(_visitors.values()):
        if now - visitor.last_seen > KEEPING_SECONDS:
            del _visitors[visitor.id]
            visitor.belongings, has_swept = None, True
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
