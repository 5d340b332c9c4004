"""Pooling: global or hierarchical?"""

from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.pages.pooling import by_hand, own_graph, race
from gcnviz.ui.session.workspace import Workspace

_VIEWS = (
    View(id="By hand", label="By hand", render=by_hand.render),
    View(id="On my graph", label="On my graph", render=own_graph.render),
    View(id="Race", label="Race", render=race.live),
    View(id="Inside a pooling", label="Inside a pooling", render=race.inside),
)


def render(workspace: Workspace) -> None:
    choose_view(_VIEWS, "pooling view", opens_on="Race").render(workspace)
