"""Graph: what is my graph, and why does an image's convolution not work on it?"""

from gcnviz.ui.components.controls import view_switch
from gcnviz.ui.pages.graph import draw, shuffle, stencil
from gcnviz.ui.session.workspace import Workspace

_VIEWS = {"Edit": draw.render, "Grid or graph": stencil.render, "Shuffle": shuffle.render}


def render(workspace: Workspace) -> None:
    view_switch(_VIEWS, "graph view", workspace)
