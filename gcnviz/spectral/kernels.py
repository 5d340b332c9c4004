"""Filters as functions of frequency, apart from how they are applied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from gcnviz.graphs.graph import Floats
from gcnviz.settings.option import Option
from gcnviz.spectral.chebyshev import Response


@dataclass(frozen=True)
class Kernel:
    """`function` takes the frequencies, and then the parameters by name.

    `effect` says what it does to the numbers of a signal.
    """

    effect: str
    formula: str
    function: Callable[..., Floats]
    parameters: Mapping[str, Option]

    def response(self, **given: float) -> Response:
        defaults = {name: option.default for name, option in self.parameters.items()}
        return partial(self.function, **defaults | given)


_SCALE = Option("Scale τ", 3.0, 0.1, 20, "How far the filter spreads a signal.")
_SHARPNESS = Option("Sharpness s", 12.0, 2, 40, "How suddenly the curve falls or rises.")
_CUTOFF = "The frequency at which the gain is a half."

KERNELS = {
    "heat": Kernel(
        "spreads them as heat would",
        r"e^{-\tau\lambda}",
        lambda f, scale: np.exp(-scale * f),
        {"scale": _SCALE},
    ),
    "low-pass": Kernel(
        "smooths them",
        r"\sigma(s(c - \lambda))",
        lambda f, cutoff, sharpness: expit(sharpness * (cutoff - f)),
        {"cutoff": Option("Cutoff c", 0.5, 0, 2, _CUTOFF), "sharpness": _SHARPNESS},
    ),
    "high-pass": Kernel(
        "brings out where neighbours differ",
        r"\sigma(s(\lambda - c))",
        lambda f, cutoff, sharpness: expit(sharpness * (f - cutoff)),
        {"cutoff": Option("Cutoff c", 1.0, 0, 2, _CUTOFF), "sharpness": _SHARPNESS},
    ),
    "band-pass": Kernel(
        "keeps one band of their frequencies",
        r"e^{-(\lambda - c)^2 / 2w^2}",
        lambda f, centre, width: np.exp(-0.5 * ((f - centre) / width) ** 2),
        {
            "centre": Option("Centre c", 0.8, 0, 2, "The frequency that is kept whole."),
            "width": Option("Breadth w", 0.2, 0.05, 1, "How much is kept on either side of it."),
        },
    ),
    "Mexican hat": Kernel(
        "keeps one band of their frequencies",
        r"\tau\lambda e^{-\tau\lambda}",
        lambda f, scale: scale * f * np.exp(-scale * f),
        {"scale": _SCALE},
    ),
}


def drawn(heights: Sequence[float]) -> Response:
    """Join heights at evenly spaced frequencies from 0 to 2 by straight lines."""
    knots = np.linspace(0, 2, len(heights))
    return lambda frequencies: np.interp(frequencies, knots, heights)
