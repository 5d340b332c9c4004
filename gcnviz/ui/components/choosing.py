"""Letting validation choose the model for a user's table, before a page trains it."""

import streamlit as st

from gcnviz.ui.session.workspace import Workspace

_CHOOSING = "Validation is choosing a model, from three short runs…"
_SHOWN_EVERY = 0.02


def let_validation_choose(workspace: Workspace) -> None:
    """If the settings change, the page starts again, so that its sidebar shows them."""
    settings, place, shown = workspace.settings, st.empty(), -1.0
    if not settings.is_left_to_validation or workspace.document.recording:
        return
    row = None

    def show(share: float) -> None:
        """Streamlit can stop the script here, which is how any click interrupts the runs."""
        nonlocal row, shown
        if row is None:
            beside = place.container(horizontal=True, vertical_alignment="center")
            row = beside.empty()
            beside.button(
                "Cancel", on_click=workspace.choices.cancel, args=(workspace.document, settings)
            )
        if share >= shown + _SHOWN_EVERY:
            row.progress(shown := share, _CHOOSING)

    with st.spinner("Reading the columns, and trying models on them…"):
        chosen = workspace.choices.applied(workspace.document, settings, show)
    place.empty()
    if chosen != settings:
        workspace.use(chosen)
        st.rerun()
