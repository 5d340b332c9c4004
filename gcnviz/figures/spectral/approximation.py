"""The scene of an exact filter beside its Chebyshev approximation, at any order."""

from dataclasses import replace

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.numbers import duration, rounded
from gcnviz.figures.scene import (
    Axis,
    Band,
    Chart,
    Drawing,
    Scene,
    Series,
    input_panel,
    signal_panel,
)
from gcnviz.graphs.graph import Graph
from gcnviz.spectral.chebyshev import ChebyshevFilter, Response
from gcnviz.spectral.filtering import (
    REFERENCE_ORDER,
    errors_by_order,
    exact_filter,
    polynomial_filter,
)
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.signals import Signal, hops_from
from gcnviz.spectral.spectrum import Spectrum, distinct
from gcnviz.wording import counted, subscript

_FREQUENCIES = np.linspace(0, 2, 301)


class ApproximationScenes:
    """`series` is the longest approximation, which each order cuts short."""

    def __init__(
        self,
        graph: Graph,
        spectrum: Spectrum,
        response: Response,
        series: ChebyshevFilter,
        signal: Signal,
        *,
        show_terms: bool,
    ) -> None:
        self._graph, self._response, self._series, self._signal = graph, response, series, signal
        self._show_terms, self._matrix = show_terms, laplacian(graph)
        self._eigenvalues = distinct(spectrum.values)
        self._sources = np.flatnonzero(signal.values)
        self._hops = hops_from(graph, self._sources)

        exact = exact_filter(self._matrix, spectrum, response, signal.values)
        self._errors = errors_by_order(self._matrix, series, signal.values, exact.output)
        title, note = (
            "Exact",
            f"{duration(exact.seconds)}, after {duration(spectrum.seconds)} to find U",
        )
        if not spectrum.is_complete:
            title = "Nearly exact"
            note = f"K = {REFERENCE_ORDER}, within {exact.slack:.0e}; {duration(exact.seconds)}"
        self._exact = signal_panel(title, Drawing.of(graph), exact.output, note)
        self._limit = float(np.abs(exact.output).max())

    def __call__(self, order: int) -> Scene:
        signal, drawing = self._signal, self._exact.drawing
        series = replace(self._series, coefficients=self._series.coefficients[: order + 1])
        approximate = polynomial_filter(self._matrix, series, signal.values)
        reached = self._hops <= order
        shown = np.where(reached, approximate.output, np.nan)
        title, note = f"Chebyshev, K = {order}", duration(approximate.seconds)
        return Scene(
            (
                input_panel(drawing, signal),
                self._exact,
                signal_panel(title, drawing, shown, note, self._limit, "out of reach"),
            ),
            columns=3,
            charts=(self._response_chart(series), self._error_chart(order)),
            charts_at="below, tall",
            readout=self._readout(order, int(reached.sum())),
            facts={
                "order": str(order),
                "reach": f"{reached.sum():,}",
                "error": rounded(self._errors[order]),
            },
        )

    def _readout(self, order: int, reached: int) -> str:
        """A filter spreads a signal from wherever it is not zero."""
        graph, sources = self._graph, self._sources
        error = f"a relative error of {rounded(self._errors[order])}"
        if not len(sources):
            return "The signal is 0 on every node, and so is any filter of it."
        if len(sources) == graph.node_count:
            hops = counted(order, "hop")
            return f"K = {order} mixes each node with those within {hops}, with {error}."
        start = f"the signal's {len(sources):,} nodes"
        if len(sources) == 1:
            start = f"node {graph.names[sources[0]]}"
        share = f"{reached:,} of {graph.node_count:,} nodes"
        return f"K = {order} reaches {share} from {start}, with {error}."

    def _response_chart(self, series: ChebyshevFilter) -> Chart:
        order, wanted = len(series.coefficients) - 1, self._response(_FREQUENCIES)
        inside, top = _FREQUENCIES * series.lambda_max / 2, series.lambda_max
        terms = [
            Series(
                f"T₀…T{subscript(order)}" if k == 0 else "",
                palette.THIRD,
                inside,
                ChebyshevFilter(unit, top)(inside),
                "thin",
            )
            for k, unit in enumerate(np.eye(order + 1) if self._show_terms else [])
        ]
        reach = 1 if terms else 0  # Every Tₖ swings between −1 and 1.
        low, high = min(wanted.min(), -reach), max(wanted.max(), reach)
        margin = 0.15 * ((high - low) or 1)
        return Chart(
            "Response",
            Axis("frequency λ", (0, 2)),
            Axis("gain", (float(low - margin), float(high + margin))),
            (
                *terms,
                Series("exact", palette.ACCENT, _FREQUENCIES, wanted),
                Series(
                    "eigenvalues",
                    palette.ACCENT,
                    self._eigenvalues,
                    self._response(self._eigenvalues),
                    "dots",
                ),
                Series(
                    f"K = {order}", palette.SECOND, _FREQUENCIES, series(_FREQUENCIES), "dashed"
                ),
            ),
            band=Band("past λmax", top, 2),
        )

    def _error_chart(self, order: int) -> Chart:
        orders = np.arange(len(self._errors))
        return Chart(
            "Error against the exact filter",
            Axis("order K", (0, len(orders) - 1), "whole"),
            Axis("relative error", scale="log"),
            (Series("", palette.SECOND, orders, self._errors.clip(1e-16, 1e30)),),
            cursor=order,
            turns_dial=True,
        )
