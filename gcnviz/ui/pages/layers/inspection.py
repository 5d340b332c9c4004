"""What every view of the Layers page works with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from streamlit.delta_generator import DeltaGenerator

from gcnviz.figures.training.side_by_side import DrawOne
from gcnviz.graphs.graph import Graph
from gcnviz.training.run import Run
from gcnviz.ui.components.controls import choice_from_data, slider
from gcnviz.ui.components.run_list import run_list
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.stage import SELECT, Pointer
from gcnviz.wording import counted


@dataclass(frozen=True)
class Inspection:
    """The runs, the place in the sidebar for a view's own `controls`, and whether Export is open.

    A control offers what the open run has, and the run beside it shows the nearest that it has.
    """

    shown: ShownRuns
    controls: DeltaGenerator
    is_exporting: bool

    @property
    def run(self) -> Run:
        return self.shown.run

    @property
    def subject(self) -> str:
        """What the points are, in a sentence."""
        workspace = self.shown.workspace
        return counted(len(self.shown.scenes[0].drawing.names), workspace.document.nouns.thing)

    @property
    def graph(self) -> Graph:
        data = self.shown.scenes[0].data
        assert isinstance(data, Graph)
        return data

    def choose_layer(self, default: int, label: str = "Layer") -> int:
        """Return the number of a layer, from 0."""
        names = list(self.run.snapshots[0].layers)
        with self.controls:
            key, index = f"layer {default} of {names}", default % len(names)
            return names.index(choice_from_data(label, names, id="Layer", key=key, index=index))

    def choose_units(self, at_once: int, default_layer: int) -> Callable[[Run], tuple[int, int]]:
        """Return what gives the numbers of a run's layer, and of its first unit to show."""
        layer = self.choose_layer(default_layer)

        def last_start(run: Run, layer: int) -> int:
            return max(int(list(run.snapshots[0].layers.values())[layer].shape[1]) - at_once, 0)

        last = last_start(self.run, layer) + 1
        with self.controls:
            first = slider("First unit", 1, last, 1, id="First unit", key=f"unit of {last}") - 1

        def within(run: Run) -> tuple[int, int]:
            own = min(layer, len(run.snapshots[0].layers) - 1)
            return own, min(first, last_start(run, own))

        return within

    def show(self, draw: DrawOne) -> None:
        self.show_about(lambda _: draw)

    def show_about(
        self, draw_about: Callable[[Sequence[str]], DrawOne], pointer: Pointer = SELECT
    ) -> None:
        run_list(self.shown.workspace)
        exports = self.is_exporting
        self.shown.stage("layers", draw_about, pointer, can_search=True, reports_rest=exports)

    def focus(self) -> int:
        """The selected node. If there is none, one is selected."""
        viewpoint = self.shown.workspace.viewpoint
        node = self.node_or_example(viewpoint.selection)
        if viewpoint.selected_in(self.graph) is None:
            viewpoint.selection = [self.graph.names[node]]
        return node

    def node_or_example(self, selected: Sequence[str]) -> int:
        """The example has a few neighbours, so that its sum can be read."""
        names = self.graph.nodes.index
        if selected and selected[0] in names:
            return int(names.get_loc(selected[0]))
        return int(abs(self.graph.degrees - 4).argmin())
