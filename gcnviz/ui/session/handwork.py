"""The signals and filters that a visitor has made by hand."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

FIRST_RESPONSE = tuple(np.linspace(1, 0, 25).round(3).tolist())
FIRST_THETAS = (0.5, -0.5, 0.25, 0.0, 0.0, 0.0)
LARGEST_THETA = 100.0


@dataclass
class Handwork:
    """What Spectrum and Filters share.

    Attributes:
        response: gains from 0 to 1, at evenly spaced frequencies from 0 to 2.
        thetas: Chebyshev coefficients.
        signals: the sign of each painted node by its name, for each family and member of a set.
    """

    response: tuple[float, ...] = FIRST_RESPONSE
    thetas: tuple[float, ...] = FIRST_THETAS
    signals: defaultdict[tuple[str, int], dict[str, int]] = field(
        default_factory=lambda: defaultdict(dict)
    )
