"""One step of the derivation: what it does to a signal, its response, and what stacking it does."""

from collections.abc import Mapping

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded
from gcnviz.figures.scene import Axis, Chart, Drawing, Scene, Series, input_panel, signal_panel
from gcnviz.graphs.graph import Floats
from gcnviz.spectral.derivation import RENORMALIZED, SINGLE_PARAMETER, Step, norms_by_layer, stack
from gcnviz.spectral.signals import Signal
from gcnviz.spectral.spectrum import distinct
from gcnviz.wording import counted

MOST_LAYERS = 20
_FREQUENCIES = np.linspace(0, 2, 201)
_RIVALS = {SINGLE_PARAMETER: ("I + S", palette.POSITIVE), RENORMALIZED: ("Â", palette.ACCENT)}


def step_scene(
    drawing: Drawing, signal: Signal, steps: Mapping[str, Step], name: str, depth: int
) -> Scene:
    step, x = steps[name], signal.values
    output = stack(step.apply, x, depth)[-1]
    norm = rounded(float(np.linalg.norm(output)))
    note = f"{counted(step.parameters, 'parameter')} a layer; norm {norm}"
    panels = (
        input_panel(drawing, signal),
        signal_panel(f"After {counted(depth, 'layer')}", drawing, output, note),
    )
    forward = {rival: norms_by_layer(steps[rival].apply, x, MOST_LAYERS)[0] for rival in _RIVALS}
    backward = {rival: norms_by_layer(steps[rival].apply, x, depth)[1] for rival in _RIVALS}
    marks = "eigenvalues with self-loops" if name == RENORMALIZED else "eigenvalues"
    charts = (
        _response(step, depth, marks),
        _growth("The signal, by depth", "norm", forward, depth),
        _growth(f"The gradient, at depth {depth}", "gradient norm", backward, None),
    )
    facts = {"depth": str(depth), "norm": norm, "parameters": f"{step.parameters:,}"}
    return Scene(panels, columns=2, charts=charts, charts_at="below, tall", facts=facts)


def _response(step: Step, depth: int, marks: str) -> Chart:
    def stacked(at: Floats) -> Floats:
        return step.response(at) ** depth

    frequencies = distinct(step.frequencies())
    # A polynomial soars past λmax, where the graph has no frequency.
    seen = stacked(_FREQUENCIES * (frequencies.max(initial=0) or 2) / 2)
    low, high = float(min(seen.min(), 0)), float(max(seen.max(), 0))
    margin = 0.12 * ((high - low) or 1)
    return Chart(
        "Response" if depth == 1 else f"Response of {depth} layers",
        Axis("frequency λ", (0, 2)),
        Axis("gain", (low - margin, high + margin)),
        (
            Series("", palette.SECOND, _FREQUENCIES, stacked(_FREQUENCIES)),
            Series(marks, palette.ACCENT, frequencies, stacked(frequencies), "dots"),
        ),
    )


def _growth(title: str, up: str, norms: Mapping[str, Floats], marked: int | None) -> Chart:
    """A norm at each layer, for the layer that explodes and for the one that smooths."""
    lines = tuple(
        Series(*_RIVALS[name], np.arange(len(each)), each) for name, each in norms.items()
    )
    return Chart(
        title,
        Axis("layer", (0, len(lines[0].x) - 1), "whole"),
        Axis(up, scale="log"),
        lines,
        marked,
    )
