"""Filters: how does a filter become a GCN? All four views use the normalised Laplacian."""

from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.pages.filters import approximation, derivation, fit, theorem
from gcnviz.ui.session.workspace import Workspace

_VIEWS = (
    View(id="Convolution theorem", label="Convolution theorem", render=theorem.render),
    View(id="Chebyshev", label="Chebyshev", render=approximation.render),
    View(id="Derivation", label="Derivation", render=derivation.render),
    View(id="Fit a filter", label="Fit a filter", render=fit.render),
)


def render(workspace: Workspace) -> None:
    choose_view(_VIEWS, "filters view", opens_on="Chebyshev").render(workspace)
