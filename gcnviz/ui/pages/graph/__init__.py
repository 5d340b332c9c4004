"""Graph: what is my graph, and why does an image's convolution not work on it?"""

from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.pages.graph import draw, message_passing, shuffle, stencil, telling_apart
from gcnviz.ui.session.workspace import Workspace

_VIEWS = (
    View(id="Edit", label="Edit", render=draw.render),
    View(id="Message passing", label="Message passing", render=message_passing.render),
    View(id="Telling graphs apart", label="Telling graphs apart", render=telling_apart.render),
    View(id="Grid or graph", label="Grid or graph", render=stencil.render),
    View(id="Shuffle", label="Shuffle", render=shuffle.render),
)


def render(workspace: Workspace) -> None:
    choose_view(_VIEWS, "graph view").render(workspace)
