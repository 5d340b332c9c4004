"""Letting validation choose the model for a user's table, before a page trains it."""

from functools import partial

import streamlit as st

from gcnviz.ui.components.waiting import waiting
from gcnviz.ui.session.state import screen
from gcnviz.ui.session.workspace import Workspace

_CHOOSING = "Validation is choosing a model, from three short runs…"


def let_validation_choose(workspace: Workspace) -> None:
    """If the settings change, the page starts again, so that its sidebar shows them."""
    document, settings = workspace.document, workspace.settings
    if not settings.is_left_to_validation or document.recording:
        return
    with (
        waiting(
            _CHOOSING, partial(workspace.choices.cancel, document, settings), screen().on_top
        ) as show,
        st.spinner("Reading the columns, and trying models on them…"),
    ):
        chosen = workspace.choices.applied(document, settings, show)
    if chosen != settings:
        workspace.use(chosen)
        st.rerun()
