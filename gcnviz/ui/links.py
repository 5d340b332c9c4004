"""The address bar: `?graph=NAME` with any generator parameters and settings."""

from collections.abc import Mapping

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.settings import SETTINGS
from gcnviz.sources.catalogue import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.ui.workspace import Workspace


def follow(workspace: Workspace, query: Mapping[str, str]) -> None:
    """Open what a link describes. It can name a catalogue entry, and never a file."""
    if name := query.get("graph", "").lower():
        if name not in CATALOGUE:
            raise UserError(f"The link's graph {name!r} is not in the catalogue; pick one here.")
        choices = {key: query[key] for key in CATALOGUE[name].parameters if key in query}
        workspace.open(Source(name, choices=choices))
    # The device is for the machine's owner to choose.
    settings = {key: query[key] for key in SETTINGS if key in query and key != "device"}
    if name or "task" in settings:
        workspace.settings = workspace.document.settings_for(settings)
    else:
        workspace.configure(settings)


def publish(link: dict[str, str]) -> None:
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)
