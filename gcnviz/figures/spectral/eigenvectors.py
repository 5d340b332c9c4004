"""Scenes of a graph's eigenvectors: painted on it, cutting it, and laying it out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded
from gcnviz.figures.scene import (
    Axis,
    Band,
    ByClass,
    Chart,
    Drawing,
    Lines,
    Panel,
    Scene,
    Series,
    signal_panel,
)
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.settings import Laplacian
from gcnviz.spectral import signals
from gcnviz.spectral.clusters import k_means
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum
from gcnviz.wording import counted, subscript


@dataclass(frozen=True, eq=False)
class Eigenvectors:
    """The spectrum of `part`, which is the `nodes` of `graph`: all, or one component's."""

    graph: Graph
    nodes: Integers
    part: Graph
    kind: Laplacian
    spectrum: Spectrum

    @cached_property
    def _laplacian(self) -> csr_array:
        return laplacian(self.part, self.kind)

    def signal_panel(self, title: str, values: Floats, note: str, limit: float = 0) -> Panel:
        """Paint values of the part on the whole graph, leaving the other components hollow."""
        whole = np.full(self.graph.node_count, np.nan)
        whole[self.nodes] = values
        return signal_panel(title, Drawing.of(self.graph), whole, note, limit, "another component")

    def panel(self, column: int) -> Panel:
        vector = self.spectrum.vectors[:, column]
        title = f"u{subscript(self.spectrum.ranks[column] + 1)}"
        if self.spectrum.multiplicities[column] > 1:
            title += " ◆"
        roughness = rounded(signals.smoothness(self._laplacian, vector))
        changes = counted(signals.sign_changes(self.part, vector), "sign change")
        # On a large graph a few nodes often hold most of an eigenvector, and would grey the rest.
        limit = np.quantile(np.abs(vector), 0.95) if len(vector) > 1000 else 0
        note = f"xᵀLx = {roughness} · {changes}"
        return self.signal_panel(title, vector, note, float(limit) if limit > 1e-6 else 0)

    def scene(self, column: int, density: Floats | None) -> Scene:
        """One eigenvector beside the eigenvalues, and its entries or else the spectral density."""
        rank, value = self.spectrum.ranks[column], self.spectrum.values[column]
        readout = f"λ{subscript(rank + 1)} = {rounded(value, 4)}"
        if (repeats := self.spectrum.multiplicities[column]) > 1:
            at_least = "" if self.spectrum.is_complete else "at least "
            readout += f" occurs {at_least}{repeats} times, so its basis is arbitrary"
        beneath = self._entries(column) if density is None else self._density(density)
        charts = (self._eigenvalues(column), beneath)
        changes = signals.sign_changes(self.part, self.spectrum.vectors[:, column])
        facts = {"k": str(rank + 1), "eigenvalue": rounded(value, 4), "sign_changes": str(changes)}
        panels = (self.panel(column),)
        return Scene(panels, charts=charts, charts_at="beside", readout=readout, facts=facts)

    def _eigenvalues(self, column: int) -> Chart:
        values, is_repeated = self.spectrum.values, self.spectrum.multiplicities > 1
        single, repeated = np.flatnonzero(~is_repeated), np.flatnonzero(is_repeated)
        middle, is_complete = len(values) / 2, self.spectrum.is_complete
        title = "number k" if is_complete else "number k, with the middle left out"
        return Chart(
            "Eigenvalues: click one",
            Axis(title, (0, len(values) - 1), "whole", self.spectrum.ranks + 1),
            Axis("eigenvalue λ"),
            (
                Series("single", palette.ACCENT, single, values[single], "dots"),
                Series("repeated", palette.SECOND, repeated, values[repeated], "diamonds"),
            ),
            cursor=column,
            band=None if is_complete else Band("", middle - 1, middle),
            turns_dial=True,
        )

    def _entries(self, column: int) -> Chart:
        """An eigenvector in node order, which on a path is a cosine."""
        vector, name = (
            self.spectrum.vectors[:, column],
            f"u{subscript(self.spectrum.ranks[column] + 1)}",
        )
        nodes, signs = (
            np.arange(len(vector)),
            ((palette.NEGATIVE, vector < 0), (palette.POSITIVE, vector >= 0)),
        )
        dots = [Series("", colour, nodes[has], vector[has], "dots") for colour, has in signs]
        line = Series("", palette.MUTED, nodes, vector, "thin")
        across = Axis("node number", (0, len(nodes) - 1), "whole")
        return Chart(f"{name} in node order", across, Axis(name), (line, *dots))

    def _density(self, counts: Floats) -> Chart:
        top = float(self.spectrum.values[-1])
        bars = Series(
            "", palette.ACCENT, top * (np.arange(len(counts)) + 0.5) / len(counts), counts, "bars"
        )
        return Chart(
            "Spectral density, estimated",
            Axis("eigenvalue λ", (0, top)),
            Axis("eigenvalues"),
            (bars,),
        )

    def gallery(self) -> Scene:
        """On a path each node is lifted to its value, so that the waves can be seen as cosines."""
        panels, count = (
            [self.panel(column) for column in self._gallery_columns()],
            self.graph.node_count,
        )
        if count > 2 and np.array_equal(self.graph.ties.pairs, np.c_[: count - 1, 1:count]):
            for place, column in enumerate(self._gallery_columns()):
                vector = self.spectrum.vectors[:, column]
                lifted = np.c_[np.linspace(-1, 1, count), 0.4 * vector / np.abs(vector).max()]
                panels[place] = replace(panels[place], points=lifted)
        return Scene(tuple(panels), columns=min(len(panels), 4))

    def _gallery_columns(self) -> list[int]:
        """Twelve columns from smooth to rough: the first few, and then evenly on to the last."""
        count = len(self.spectrum.values)
        if count <= 12:
            return list(range(count))
        return [*range(5), *np.linspace(5, count - 1, 7).round().astype(int).tolist()]

    def cuts(self, clusters: int, *, morphed: bool) -> Scene:
        """The Fiedler cut beside k-means clusters, at the nodes' places or at (u₂, u₃)."""
        vectors = self.spectrum.vectors[:, : max(clusters, 3)]
        if self.kind is Laplacian.NORMALIZED:
            vectors = (
                vectors / np.sqrt(np.where(self.part.degrees > 0, self.part.degrees, 1))[:, None]
            )
        plane = np.pad(vectors[:, 1:3], ((0, 0), (0, max(3 - vectors.shape[1], 0))))
        points = plane / (np.abs(plane).max() or 1) if morphed else None

        sides = signals.is_positive(plane[:, 0])
        by_sign = ByClass("side", sides, ("u₂ ≤ 0", "u₂ > 0"), list(palette.SIDES))
        groups = k_means(vectors[:, :clusters], clusters)
        names = tuple(f"cluster {k + 1}" for k in range(groups.max() + 1))
        by_cluster = ByClass.of("cluster", Classes(groups, names))

        drawing, panels = Drawing.of(self.part), []
        for title, paint in (("Fiedler cut", by_sign), ("Spectral clusters", by_cluster)):
            cut = signals.crossing_edges(self.part, paint.codes)
            note = f"{len(cut):,} of {counted(self.part.ties.edge_count, 'edge')} cut"
            if morphed:
                note += "; u₂ across, u₃ up"
            panels.append(
                Panel(title, drawing, paint, note, points, lines=(Lines("cut edge", cut),))
            )
        facts = {"cut_edges": f"{len(panels[0].lines[0].pairs):,}"}
        return Scene(tuple(panels), columns=2, facts=facts)
