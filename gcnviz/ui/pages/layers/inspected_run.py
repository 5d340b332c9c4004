"""What every view of the Layers page works with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from streamlit.delta_generator import DeltaGenerator

from gcnviz.figures.scene import Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.graph import Graph
from gcnviz.live.player import Player
from gcnviz.training.run import Run, Snapshot
from gcnviz.ui.components.controls import choice_from_data, slider
from gcnviz.ui.components.feed import Draw
from gcnviz.ui.components.stage import AboutNode, Pointer, live_stage
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.viewpoint import Viewpoint

T = TypeVar("T")


@dataclass(frozen=True)
class InspectedRun:
    """A run, what draws it, and the place in the sidebar for a view's own `controls`."""

    player: Player
    scenes: RunScenes
    viewpoint: Viewpoint
    controls: DeltaGenerator

    @property
    def run(self) -> Run:
        return self.player.runs[0]

    @property
    def graph(self) -> Graph:
        assert isinstance(self.scenes.data, Graph)
        return self.scenes.data

    def remembered(self, name: str, create: Callable[[], T]) -> T:
        """Made once for this run, and again after a Reset."""
        return remembered(name, create, (self.scenes, self.run.snapshots[0], self.run.problem))

    def choose_units(self, at_once: int, default_layer: int) -> tuple[int, int]:
        """Return the numbers of a layer and of its first unit to show, from 0."""
        layers = self.run.snapshots[0].layers
        names = list(layers)
        with self.controls:
            name = choice_from_data(
                "Layer",
                names,
                id="Layer",
                key=f"layer {default_layer} of {names}",
                index=default_layer % len(names),
            )
            last = max(layers[name].shape[1] - at_once, 0) + 1
            return names.index(name), slider(
                "First unit", 1, last, 1, id="First unit", key=f"unit of {last}"
            ) - 1

    def show(self, draw: Callable[[Run, Snapshot], Scene], pointer: Pointer | None = None) -> None:
        live_stage(self.viewpoint, self.player, _at_epoch(draw), "layers", pointer, can_search=True)

    def focus(self) -> int:
        """The selected node. If there is none, one is selected."""
        node = self._node_or_example(self.viewpoint.selected)
        if self.viewpoint.selected_in(self.graph) is None:
            self.viewpoint.selection = [self.graph.names[node]]
        return node

    def explain(self, draw: Callable[[Run, Snapshot, int], Scene]) -> None:
        """Show a scene about the node in `focus`."""

        def about(name: str | None) -> Draw:
            node = self._node_or_example(name)
            return _at_epoch(lambda run, snapshot: draw(run, snapshot, node))

        self.focus()
        live_stage(self.viewpoint, self.player, AboutNode(about), "layers", can_search=True)

    def _node_or_example(self, name: str | None) -> int:
        """The example has a few neighbours, so that its sum can be read."""
        names = self.graph.nodes.index
        return int(names.get_loc(name) if name in names else abs(self.graph.degrees - 4).argmin())


def _at_epoch(draw: Callable[[Run, Snapshot], Scene]) -> Draw:
    return lambda runs, epoch: draw(runs[0], runs[0].snapshot_near(epoch))
