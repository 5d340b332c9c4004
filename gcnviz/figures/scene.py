"""What the canvas stage draws, as plain data. `stage.js` reads these fields."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from scipy.spatial import KDTree

from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded
from gcnviz.graphs.columns import Classes, atom_symbols
from gcnviz.graphs.graph import Floats, Graph, GraphSet, Integers, digest
from gcnviz.graphs.layout import positions_of
from gcnviz.spectral.signals import Signal

MOST_EDGES = 60_000
_EVEN_WIDTH = 0.2


@dataclass(frozen=True, eq=False)
class Drawing:
    """The part of a picture that does not change from frame to frame, and is sent once.

    Panels that share a drawing show the same nodes, so they share hovering and selection.
    `spacing` is the usual distance to the nearest node, which decides how large nodes can be.
    A negative edge has a negative width, and `negative_colour` is blank if there is none.
    Nodes are told apart by their `names`, which are written on them unless they have `labels`.
    """

    key: str
    names: list[str]
    points: Floats
    edges: Integers
    spacing: float = 1.0
    widths: Floats | None = None
    pictures: Integers | None = None
    caveat: str = ""
    negative_colour: str = ""
    labels: list[str] | None = None

    @classmethod
    @lru_cache(maxsize=16)
    def of(cls, graph: Graph) -> Self:
        points, shown, caveat = positions_of(graph), np.arange(graph.edge_count), ""
        if graph.edge_count > MOST_EDGES:
            shown = np.random.default_rng(0).choice(shown, MOST_EDGES, replace=False)
            caveat = f"{MOST_EDGES:,} of {graph.edge_count:,} edges drawn"
        spacing = 1.0
        if graph.node_count > 1:
            sample = points[:: len(points) // 2000 + 1]
            spacing = float(np.quantile(KDTree(points).query(sample, [2])[0], 0.4))
        pictures = None
        if graph.picture_side and graph.features is not None:
            pictures = (255 * graph.features.toarray()).astype(np.uint8)
        widths, negative = None, "" if graph.ties is graph else palette.NEGATIVE
        if graph.is_weighted or negative:
            sizes = np.abs(graph.weights[shown])
            thickest = 1 if np.ptp(sizes) else _EVEN_WIDTH
            widths = thickest * np.sign(graph.weights[shown]) * np.sqrt(sizes / sizes.max())
        key, pairs = digest(graph.content_key, points), graph.pairs[shown]
        looks = (spacing, widths, pictures, caveat, negative, atom_symbols(graph.nodes))
        return cls(key, graph.names, points, pairs, *looks)

    @classmethod
    def of_set(cls, graphs: GraphSet) -> Self:
        """One point for each graph, with no edges and no place of its own."""
        names = graphs.names
        return cls(digest(names), names, np.zeros((len(names), 2)), np.zeros((0, 2), dtype=int))


@dataclass(frozen=True, eq=False)
class ByClass:
    """Colour by class. A `confidence` near chance fades the colour to grey."""

    label: str
    codes: Integers
    names: tuple[str, ...]
    colours: list[str]
    confidence: Floats | None = None

    @classmethod
    def of(cls, label: str, classes: Classes, confidence: Floats | None = None) -> Self:
        colours = palette.class_colours(len(classes.names))
        return cls(label, classes.codes, classes.names, colours, confidence)

    def of_some(self, nodes: Integers) -> Self:
        confidence = None if self.confidence is None else self.confidence[nodes]
        return replace(self, codes=self.codes[nodes], confidence=confidence)


@dataclass(frozen=True, eq=False)
class ByValue:
    """Colour by a number, on a scale that runs `limit` to either side of `centre`.

    A node with NaN is left empty, and the legend calls it `hollow`. A scale that `is_one_sided`
    starts at `centre`.
    """

    label: str
    values: Floats
    limit: float
    hollow: str = ""
    centre: float = 0.0
    colours: tuple[str, str] = (palette.NEGATIVE, palette.POSITIVE)
    is_one_sided: bool = False

    @classmethod
    def amount(cls, label: str, values: Floats, high: float = 0, hollow: str = "") -> Self:
        """For what cannot be negative."""
        colours = (palette.AMOUNT, palette.AMOUNT)
        return replace(cls.of(label, values, high, hollow), colours=colours, is_one_sided=True)

    @classmethod
    def of(
        cls, label: str, values: Floats, limit: float = 0, hollow: str = "", centre: float = 0
    ) -> Self:
        largest = np.abs(np.nan_to_num(values - centre)).max(initial=0)
        return cls(
            label,
            values,
            float(limit or largest or 1),
            hollow if np.isnan(values).any() else "",
            float(centre),
        )

    def of_some(self, nodes: Integers) -> Self:
        return replace(self, values=self.values[nodes])


@dataclass(frozen=True, eq=False)
class Marks:
    """Nodes to point out, and what the legend calls them. With `codes` they take those colours."""

    label: str
    nodes: Integers
    codes: Integers | None = None


@dataclass(frozen=True, eq=False)
class Lines:
    """Pairs of nodes to join boldly. Without a colour they take that of the text.

    With `values`, each is as wide as its value, and the largest have it written on them.
    """

    label: str
    pairs: Integers
    colour: str | None = None
    is_dashed: bool = False
    values: Floats | None = None

    @classmethod
    def spokes(cls, label: str, node: int, others: Integers, colour: str | None = None) -> Self:
        return cls(label, np.column_stack([np.full(len(others), node), others]), colour)


@dataclass(frozen=True, eq=False)
class Bubbles:
    """Clusters as discs behind their nodes, joined by lines. `corners` fix the picture's frame."""

    centres: Floats
    radii: Floats
    pairs: Integers
    widths: Floats
    corners: Floats


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture of a drawing's nodes: at their own places, or at `points` between `axes`.

    Two blank `axes` are not drawn, and a point that is NaN is not either.

    With `shows_groups` the classes are clusters, and hovering one lights its members. With
    `picks`, a click goes to the page and selects nothing.
    """

    title: str
    drawing: Drawing
    paint: ByClass | ByValue
    note: str = ""
    points: Floats | None = None
    axes: tuple[str, str] | None = None
    rings: Marks | None = None
    crosses: Marks | None = None
    boxes: Marks | None = None
    lines: tuple[Lines, ...] = ()
    show_edges: bool = True
    bubbles: Bubbles | None = None
    shows_groups: bool = False
    picks: bool = False


def signal_panel(
    title: str, drawing: Drawing, values: Floats, note: str = "", limit: float = 0, hollow: str = ""
) -> Panel:
    return Panel(title, drawing, ByValue.of(title, values, limit, hollow), note)


def input_panel(drawing: Drawing, signal: Signal) -> Panel:
    """A filter's input, with an impulse's node ringed."""
    panel = signal_panel("Signal x", drawing, signal.values, signal.note)
    if signal.centre is None:
        return panel
    return replace(panel, rings=Marks("the chosen node", np.array([signal.centre])))


@dataclass(frozen=True, eq=False)
class Series:
    """Points of a chart. One without a name is left out of the legend. Bars may have `notes`.

    A "faint" one is an earlier run's. It is named only under the pointer, and stretches no axis.
    """

    name: str
    colour: str
    x: Floats | Integers
    y: Floats
    style: Literal[
        "line", "dashed", "thin", "faint", "dots", "handle", "diamonds", "stems", "bars"
    ] = "line"
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Axis:
    """Without `limits` it takes in the data and zero. `labels` replace the ticks 0, 1, 2, …"""

    title: str
    limits: tuple[float, float] | None = None
    scale: Literal["linear", "whole", "log", "share"] = "linear"
    labels: Integers | tuple[str, ...] | None = None


@dataclass(frozen=True)
class Band:
    """A shaded stretch of the x axis."""

    label: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The one that is set `now`, and the one that a drag to each point of the first series sets."""

    now: float
    of_points: list[float]


@dataclass(frozen=True, eq=False)
class Chart:
    """Each series is marked at `cursor`, and with `shows_values` its value there is written.

    With `turns_dial`, pointing at an x moves the stage's slider to it.
    """

    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    cursor: int | None = None
    band: Band | None = None
    shows_values: bool = False
    turns_dial: bool = False
    thresholds: Thresholds | None = None


@dataclass(frozen=True, eq=False)
class Members:
    """The nodes that a click on a cell selects: each of `nodes` is in its entry of `cells`."""

    drawing: Drawing
    nodes: Integers
    cells: Integers


@dataclass(frozen=True, eq=False)
class Heatmap:
    """A matrix whose cells are shaded from −1 to 1, with its numbers written in where they fit.

    Rows and columns that are classes are named by their colours. With `lights`, the columns are
    the clusters of that panel. `symbol` is its name in the scene's formula.
    """

    title: str
    values: Floats | Integers
    shades: Floats
    columns: int
    axes: tuple[str, str]
    row_colours: list[str]
    column_colours: list[str]
    note: str = ""
    is_signed: bool = False
    lights: int | None = None
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()
    members: Members | None = None
    symbol: str = ""
    framed_rows: tuple[int, ...] = ()

    @classmethod
    def of(cls, title: str, values: Floats | Integers, axes: tuple[str, str]) -> Self:
        """Shade by the largest value, which the note gives."""
        limit, is_signed = float(np.abs(values).max(initial=0)), bool((values < 0).any())
        note = f"{'±' if is_signed else '0 to '}{rounded(limit, 2)}"
        shades = values / (limit or 1)
        return cls(title, values, shades, values.shape[1], axes, [], [], note, is_signed)


@dataclass(frozen=True)
class Table:
    """Rows of text. A click on one selects its entry in `nodes`, and one with None is a total.

    `symbols` has each cell's name in the scene's formula.
    """

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    nodes: tuple[str | None, ...] = ()
    symbols: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Piece:
    """Part of a formula. It lights up with the cells and the heatmaps that have its `symbol`."""

    text: str
    symbol: str = ""


@dataclass(frozen=True)
class Jump:
    """A button that moves the slider to an epoch."""

    label: str
    epoch: int


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A small picture that moves a dial to its `position`."""

    position: int
    title: str
    note: str
    paint: ByValue
    points: Floats
    edges: Integers


@dataclass(frozen=True, eq=False)
class Scene:
    """Panels in a grid of `columns`, with charts and tables. Without panels, charts fill the grid.

    Attributes:
        hero: whether the first panel is large, with the grid beside it.
        facts: the numbers in it that a lesson can quote.
        searched: all the nodes that can be found by name, if the panels show only some.
        ways: how its wide embeddings are drawn, which is "map", "PCA" or both.
        is_settling: whether drawing it again would give better maps.
        title, beside: for two runs side by side, the name of this one, and the other's scene.
    """

    panels: tuple[Panel, ...]
    columns: int = 1
    hero: bool = False
    charts: tuple[Chart, ...] = ()
    charts_at: Literal["below", "below, tall", "beside", "beside, narrow", "beside, wide"] = "below"
    heatmaps: tuple[Heatmap, ...] = ()
    tables: tuple[Table, ...] = ()
    formula: tuple[Piece, ...] = ()
    readout: str = ""
    jump: Jump | None = None
    footnote: str = ""
    warning: str = ""
    epoch: int = 0
    facts: dict[str, str] = field(default_factory=dict)
    searched: Drawing | None = None
    ways: list[str] = field(default_factory=list)
    is_settling: bool = False
    title: str = ""
    beside: "Scene | None" = None
