"""Choosing a model, from a sheet that has each one's paper and formula."""

import streamlit as st

from gcnviz.settings import SETTINGS, models_for
from gcnviz.settings.models import MODELS, Family, Model
from gcnviz.sources.recipes import recipe
from gcnviz.ui.components.controls import placed
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.state import set_widget
from gcnviz.ui.session.workspace import Workspace

_SHEET = "model sheet"


def model_picker(workspace: Workspace) -> None:
    """The sheet is filled only while it is open, as each widget slows every click."""
    option, current = SETTINGS["model"], workspace.settings.model_record
    with placed("model", option.label), st.container(key="model", gap=None):
        st.caption(option.label, help=help_for(option.label, option.help))
        sheet = st.popover(current.title, width="stretch", key=_SHEET, on_change="rerun")
    if not sheet.open:
        return
    with sheet, st.container(key="models", gap=None):
        _offer_validations_choice(workspace)
        for family in Family:
            st.markdown(f"**{family}**")
            for model in MODELS.values():
                if model.family is family:
                    _offer(workspace, model)


def _offer_validations_choice(workspace: Workspace) -> None:
    def choose() -> None:
        set_widget(_SHEET, False)
        workspace.leave_the_model_to_validation()

    if recipe(workspace.settings.task, workspace.data).is_left_to_validation:
        st.button(
            "**Let validation choose** :gray[from three short runs]",
            on_click=choose,
            type="secondary" if workspace.settings.is_left_to_validation else "tertiary",
            width="stretch",
        )


def _offer(workspace: Workspace, model: Model) -> None:
    def choose() -> None:
        set_widget(_SHEET, False)
        workspace.choose_model(model.name)

    is_chosen = (
        model.name == workspace.settings.model and not workspace.settings.is_left_to_validation
    )
    applies = model.name in models_for(workspace.settings.task)
    about = model.paper if applies else "only for the classes of nodes"
    st.button(
        f"**{model.title}** ${model.formula}$ :gray[{about}]",
        f"model {model.name}",
        on_click=choose,
        type="secondary" if is_chosen else "tertiary",
        disabled=not applies,
        width="stretch",
    )
