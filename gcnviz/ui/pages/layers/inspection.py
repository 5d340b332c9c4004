"""What every view of the Layers page works with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from streamlit.delta_generator import DeltaGenerator

from gcnviz.figures.layers.attention import AttentionScenes
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.figures.training.side_by_side import DrawOne
from gcnviz.graphs.graph import Graph
from gcnviz.training.run import Run
from gcnviz.ui.components.controls import choice_from_data, slider
from gcnviz.ui.components.run_list import run_list
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.stage import SELECT, Pointer
from gcnviz.ui.session.state import remembered
from gcnviz.wording import counted


class Units(NamedTuple):
    """A layer, the first of its units to show, and that unit's head, each counted from 0."""

    layer: int
    first: int
    head: int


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
    def starter(self) -> str:
        """The button that sets the picture moving."""
        return "Replay" if self.run.is_recorded else "Play"

    @property
    def graph(self) -> Graph:
        data = self.shown.scenes[0].data
        assert isinstance(data, Graph)
        return data

    def attention_scenes(self) -> dict[RunScenes, AttentionScenes]:
        return {
            scenes: remembered(f"attention {side}", partial(AttentionScenes, scenes.inputs), scenes)
            for side, scenes in enumerate(self.shown.scenes)
        }

    def choose_layer(self, default: int, label: str = "Layer") -> int:
        """Return the number of a layer, from 0."""
        names = list(self.run.snapshots[0].layers)
        with self.controls:
            key, index = f"layer {default} of {names}", default % len(names)
            return names.index(choice_from_data(label, names, id="Layer", key=key, index=index))

    def choose_units(
        self, at_once: int, default_layer: int, *, by_head: bool = False
    ) -> Callable[[Run], Units]:
        """Return what gives the units to show of a run. With `by_head`, they are of one head."""
        layer = self.choose_layer(default_layer)

        def shape(run: Run, layer: int) -> tuple[int, int]:
            """How many heads a layer has, and how many units each."""
            layers, heads = list(run.snapshots[0].layers.values()), 1
            if by_head and not run.is_recorded:
                own = run.settings.of_each_layer(len(layers))[layer]
                heads = own.model_record.heads(own)
            return heads, layers[layer].shape[1] // heads

        heads, width = shape(self.run, layer)
        last = max(width - at_once, 0) + 1
        with self.controls:
            head = slider(
                "Attention head", 1, heads, 1, id="Attention head", key=f"head of {heads}"
            )
            first = slider("First unit", 1, last, 1, id="First unit", key=f"unit of {last}")

        def within(run: Run) -> Units:
            own_layer = min(layer, len(run.snapshots[0].layers) - 1)
            heads, width = shape(run, own_layer)
            own_head = min(head, heads) - 1
            return Units(
                own_layer, own_head * width + min(first - 1, max(width - at_once, 0)), own_head
            )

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
