"""Pooling: global or hierarchical?"""

from gcnviz.figures.pooling.inside import has_recorded_pooling
from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.pages.pooling import by_hand, own_graph, race, recorded
from gcnviz.ui.session.workspace import Workspace

_VIEWS = (
    View(id="By hand", label="By hand", render=by_hand.render),
    View(id="On my graph", label="On my graph", render=own_graph.render),
    View(id="Race", label="Race", render=race.live),
    View(id="Inside a pooling", label="Inside a pooling", render=race.inside),
)
_OF_A_RECORDING = View(id="Your pooling", label="Your pooling", render=recorded.render)


def render(workspace: Workspace) -> None:
    views, first = list(_VIEWS), "Race"
    if has_recorded_pooling(workspace.document.recording):
        views, first = [*views, _OF_A_RECORDING], _OF_A_RECORDING.id
    choose_view(views, f"pooling view from {first}", opens_on=first).render(workspace)
