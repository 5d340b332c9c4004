"""Telling graphs apart: what any message passing can, and what each aggregation does."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.figures.telling_apart import TITLES, telling_apart
from gcnviz.graphs import edits
from gcnviz.graphs.graph import Graph
from gcnviz.graphs.pairs import PAIRS
from gcnviz.project.packed import packed, unpacked
from gcnviz.settings import Settings
from gcnviz.ui.components.controls import button, choice, linked
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.editor import editor
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import Pointer, dial_stage
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.library import Library
from gcnviz.ui.session.notices import Notices
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.viewpoint import Viewpoint
from gcnviz.ui.session.workspace import Workspace

_MOST_NODES, _MOST_ROUNDS, _NEITHER = 30, 8, "Neither"


@dataclass
class _Sketch:
    """One of the two graphs, for the editor. It is apart from the visitor's open graph."""

    library: Library
    notices: Notices
    viewpoint: Viewpoint

    @property
    def graph(self) -> Graph:
        return self.library.graph

    @property
    def target(self) -> str:
        return self.graph.target

    def edit(self, graph: Graph) -> None:
        self.library.edit(_if_small(graph))

    def undo(self) -> None:
        self.library.undo()

    def redo(self) -> None:
        self.library.redo()

    def start_blank(self) -> None:
        self.edit(edits.blank())


def render(workspace: Workspace) -> None:
    lead(
        r"c_v \leftarrow (c_v,\ [\,c_u : u \in N(v)\,])",
        "Colour refinement gives two nodes one colour while their neighbours' colours match. "
        "No message passing tells more graphs apart than that. Drag the round.",
        help="Beneath, an untrained network with a layer for each round aggregates by max, mean "
        "or sum, and its nodes are added up for each graph. Painted classes are the first colours.",
    )
    with st.sidebar:
        name = choice("Pair", PAIRS, id="Pair", key="pair")
        sketches = [_sketch(workspace, name, side) for side in range(2)]
        edited = choice("Edit", (_NEITHER, *TITLES), id="Edit", key="edited of the pair")
        is_changed = any(
            each.graph is not start for each, start in zip(sketches, PAIRS[name], strict=True)
        )
        if button("Put both back", disabled=not is_changed, width="stretch"):
            for sketch, start in zip(sketches, PAIRS[name], strict=True):
                sketch.edit(start)
            st.rerun()

    # The stage is in the first column either way, so it is not remounted.
    pictures, *beside = st.columns(1 if edited == _NEITHER else [3, 2])
    for column in beside:
        with column:
            editor(sketches[TITLES.index(edited)], f"editor of {edited} in {name}")
    graphs = [each.graph for each in sketches]
    with pictures:
        if not all(graph.node_count for graph in graphs):
            st.info("One of the two graphs has no nodes; edit it, or put both back.")
            return
        dial = remembered(
            "refinement",
            lambda: Dial("Round", [*range(_MOST_ROUNDS + 1)], 1, id="Round of colours"),
        )
        viewpoint = remembered("viewpoint of the pair", Viewpoint)
        # Nothing here is about one node, so a click selects none.
        draw = partial(telling_apart, graphs)
        dial_stage(viewpoint, dial, draw, "pair of graphs", Pointer("pick"))


def _sketch(workspace: Workspace, name: str, side: int) -> _Sketch:
    """Each pair keeps its edits, and the link holds a graph that has any."""
    start = PAIRS[name][side]

    def create() -> _Sketch:
        # With a layout of its own, each is fitted to the editor when it takes another's place.
        viewpoint = Viewpoint(layout=2 * list(PAIRS).index(name) + side)
        library = Library(Document(name, name, start, Settings()))
        return _Sketch(library, workspace.notices, viewpoint)

    sketch = remembered(f"{TITLES[side]} of {name}", create)
    sketch.edit(
        linked(sketch.graph, start, lambda word: _if_small(unpacked(word)), packed, id=TITLES[side])
    )
    return sketch


def _if_small(graph: Graph) -> Graph:
    if graph.node_count > _MOST_NODES:
        raise UserError(f"A graph of this pair can have up to {_MOST_NODES} nodes.")
    return graph
