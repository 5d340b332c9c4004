"""The scene of a filter being learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded
from gcnviz.figures.scene import Axis, Chart, Drawing, Scene, Series, signal_panel
from gcnviz.figures.training.curves import chart, loss_on
from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.spectrum import distinct
from gcnviz.training.run import Run


@dataclass(frozen=True, eq=False)
class FitScenes:
    drawing: Drawing
    clean: Floats
    clean_note: str
    noisy: Floats
    frequencies: Floats
    lambda_max: float

    def __call__(self, runs: Sequence[Run], epoch: int) -> Scene:
        (run,) = runs
        snapshot = run.snapshot_near(epoch)
        (coefficients,) = snapshot.weights.values()
        learned = ChebyshevFilter(coefficients, self.lambda_max)
        limit = float(np.abs(self.clean).max())
        panels = tuple(
            signal_panel(title, self.drawing, values, note, limit)
            for title, values, note in (
                ("Noisy", self.noisy, "the input"),
                ("Filtered", snapshot.output, "by the learned θ"),
                ("Clean", self.clean, self.clean_note),
            )
        )
        # A polynomial of high order swings fastest near the ends, where these points crowd.
        marks = distinct(self.frequencies)
        grid = np.union1d(self.lambda_max * np.sin(np.linspace(0, np.pi / 2, 240)) ** 2, marks)
        response = (
            Series("g(λ)", palette.SECOND, grid, learned(grid)),
            Series("eigenvalues", palette.ACCENT, marks, learned(marks), "dots"),
        )
        losses = [
            ("training copies", palette.MUTED, run, loss_on("train")),
            ("the copy shown", palette.POSITIVE, run, loss_on("test")),
        ]
        thetas = ", ".join(rounded(theta, 2) for theta in learned.coefficients[:8])
        if len(learned.coefficients) > 8:
            thetas += ", …"
        error = run.metrics[snapshot.epoch].loss["test"]
        return Scene(
            panels,
            columns=3,
            charts=(
                Chart(
                    "Learned response",
                    Axis("frequency λ", (0, self.lambda_max)),
                    Axis("gain"),
                    response,
                ),
                chart("Mean squared error", losses, snapshot.epoch),
            ),
            charts_at="below, tall",
            readout=f"θ = {thetas}",
            epoch=snapshot.epoch,
            facts={"epoch": f"{snapshot.epoch:,}", "error": rounded(error)},
        )
