"""Pooling: global or hierarchical?"""

from gcnviz.ui.components.controls import view_switch
from gcnviz.ui.pages.pooling import by_hand, own_graph, race
from gcnviz.ui.session.workspace import Workspace

_VIEWS = {
    "Race": race.live,
    "Inside DiffPool": race.inside,
    race.OVER_SEEDS: race.over_seeds,
    "On my graph": own_graph.render,
    "By hand": by_hand.render,
}


def render(workspace: Workspace) -> None:
    view_switch(_VIEWS, race.VIEW_KEY, workspace)
