"""Saying that long work is under way, with a way to give it up."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gcnviz.errors import UserError
from gcnviz.long_work import WHILE_WAITING
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import allow_interruption

_SHOWN_EVERY = 0.5


@contextmanager
def waiting(
    words: str, on_cancel: Callable[[], None], place: DeltaGenerator | None = None
) -> Iterator[Callable[[float], None]]:
    """Show the words, the seconds and Cancel, once the work has asked whether to go on.

    Work that knows what share of it is done gives that to the function that this yields. Any click
    stops the script there, so `on_cancel` need only keep the next run from starting the work anew.
    """
    place, row = place or st.empty(), None
    began = shown_at = time.monotonic()

    def show(share: float | None = None) -> None:
        nonlocal row, shown_at
        allow_interruption()
        if row and time.monotonic() < shown_at + _SHOWN_EVERY:
            return
        if row is None:
            beside = place.container(horizontal=True, vertical_alignment="center")
            row = beside.empty()
            beside.button("Cancel", key=f"cancel {words}", on_click=on_cancel)
        shown_at = time.monotonic()
        if share is None:
            row.markdown(f":material/hourglass_top: {plain(words)} {shown_at - began:.0f} s")
        else:
            row.progress(share, plain(words))

    before = WHILE_WAITING.set(show)
    try:
        yield show
    except UserError:
        place.empty()
        raise
    finally:
        WHILE_WAITING.reset(before)
    if row:
        place.empty()
