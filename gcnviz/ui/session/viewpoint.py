"""What all of a visitor's pictures of the graph share."""

from dataclasses import dataclass, field

from gcnviz.analysis.embeddings.projection import Way
from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS
from gcnviz.graphs.graph import Graph


@dataclass
class Viewpoint:
    """The names of the selected nodes, and the `way` in which wide embeddings are drawn.

    Of two classes, the positive one is answered above the `threshold`.
    `layout` is a number that changes to reset the zoom.
    """

    selection: list[str] = field(default_factory=list)
    way: Way = ""
    threshold: float = EVEN_ODDS
    layout: int = 0

    @property
    def selected(self) -> str | None:
        """The first of the selection, for the views that are about one node."""
        return next(iter(self.selection), None)

    def selected_in(self, graph: Graph) -> int | None:
        names = graph.nodes.index
        return int(names.get_loc(self.selected)) if self.selected in names else None

    def refit(self) -> None:
        self.layout += 1
