"""The pages, in the order of the story."""

import importlib
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.navigation.page import StreamlitPage

if TYPE_CHECKING:
    from gcnviz.ui.session.workspace import Workspace

PAGES = ("graph", "spectrum", "filters", "train", "layers", "pooling", "compare", "lessons")


def page_for(name: str, workspace: "Workspace") -> StreamlitPage:
    """A page's module is imported when it is first opened."""

    def render() -> None:
        importlib.import_module(f"gcnviz.ui.pages.{name}").render(workspace)

    return st.Page(render, title=name.capitalize(), url_path=name, default=name == "train")
