"""Filters: how does a filter become a GCN? All four views use the normalised Laplacian."""

from gcnviz.ui.components.controls import view_switch
from gcnviz.ui.pages.filters import approximation, derivation, fit, theorem
from gcnviz.ui.session.workspace import Workspace

_VIEWS = {
    "Chebyshev": approximation.render,
    "Convolution theorem": theorem.render,
    "Derivation": derivation.render,
    "Fit a filter": fit.render,
}


def render(workspace: Workspace) -> None:
    view_switch(_VIEWS, "filters view", workspace)
