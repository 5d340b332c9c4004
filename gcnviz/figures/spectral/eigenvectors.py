"""Scenes of a graph's eigenvectors: painted on it, cutting it, and laying it out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import (
    Axis,
    Band,
    ByClass,
    ByValue,
    Chart,
    Drawing,
    Lines,
    Panel,
    Scene,
    Series,
    Thumbnail,
    signal_panel,
)
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.graphs.layout import positions_of
from gcnviz.settings import Laplacian
from gcnviz.spectral import signals
from gcnviz.spectral.clusters import k_means
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum
from gcnviz.wording import counted, subscript

_MOST_SMALL_NODES, _MOST_SMALL_EDGES = 3000, 400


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
        whole = self._on_the_whole(values)
        return signal_panel(title, Drawing.of(self.graph), whole, note, limit, "another component")

    def _on_the_whole(self, values: Floats) -> Floats:
        whole = np.full(self.graph.node_count, np.nan)
        whole[self.nodes] = values
        return whole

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
        """An eigenvector in node order, which on a path is a cosine. Other components are gaps."""
        vector, names = self._on_the_whole(self.spectrum.vectors[:, column]), self.graph.names
        name, nodes = f"u{subscript(self.spectrum.ranks[column] + 1)}", np.arange(len(names))
        signs = ((palette.NEGATIVE, vector < 0), (palette.POSITIVE, vector >= 0))
        dots = [Series("", colour, nodes[has], vector[has], "dots") for colour, has in signs]
        line = Series("", palette.MUTED, nodes, vector, "thin")
        labels = tuple(shortened(each, 7) for each in names)
        across = Axis("node", (0, len(nodes) - 1), "whole", labels)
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

    @cached_property
    def gallery(self) -> tuple[Thumbnail, ...]:
        """On a path each node is lifted to its value, so that the waves can be seen as cosines."""
        graph, count = self.graph, self.graph.node_count
        is_path = count > 2 and np.array_equal(graph.ties.pairs, np.c_[: count - 1, 1:count])
        drawn = np.arange(0, count, count // _MOST_SMALL_NODES + 1)
        has_few_edges = len(drawn) == count and graph.edge_count <= _MOST_SMALL_EDGES
        edges = graph.ties.pairs if has_few_edges else graph.pairs[:0]
        thumbnails = []
        for column in self._gallery_columns():
            panel, points = self.panel(column), positions_of(graph)
            assert isinstance(panel.paint, ByValue)
            values = panel.paint.values
            if is_path:
                points = np.c_[np.linspace(-1, 1, count), 0.6 * values / np.abs(values).max()]
            paint = replace(panel.paint, values=values[drawn])
            title = f"{panel.title} · {rounded(self.spectrum.values[column], 2)}"
            thumbnails.append(Thumbnail(column, title, panel.note, paint, points[drawn], edges))
        return tuple(thumbnails)

    def _gallery_columns(self) -> list[int]:
        """Twelve columns from smooth to rough: the first few, and then evenly on to the last."""
        count = len(self.spectrum.values)
        if count <= 12:
            return list(range(count))
        return [*range(5), *np.linspace(5, count - 1, 7).round().astype(int).tolist()]

    def rebuilt(self, signal: signals.Signal, count: int) -> Scene:
        """A signal beside the sum of its lowest `count` frequencies, above its transform."""
        spectrum, values = self.spectrum, signal.values[self.nodes]
        rebuilt, limit = signals.rebuild(spectrum, values, count), float(np.abs(values).max())
        energy = f"{rebuilt @ rebuilt / (values @ values):.1%}" if limit else "0%"
        title, note = f"Rebuilt from {count:,} of {len(values):,}", f"{energy} of the energy"
        panels = (
            self.signal_panel("Signal x", values, signal.note, limit),
            self.signal_panel(title, rebuilt, note if limit else "", limit),
        )
        amounts, is_kept = spectrum.transform(values), spectrum.ranks < count
        stems = (
            Series("kept", palette.ACCENT, spectrum.values[is_kept], amounts[is_kept], "stems"),
            Series("dropped", palette.MUTED, spectrum.values[~is_kept], amounts[~is_kept], "stems"),
        )
        chart = Chart("Fourier transform Uᵀx", Axis("frequency λ"), Axis("coefficient"), stems)
        facts = {"m": f"{count:,}", "energy": energy}
        return Scene(panels, columns=2, charts=(chart,), charts_at="below, tall", facts=facts)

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
