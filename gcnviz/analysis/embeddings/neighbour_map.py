"""A map in the plane that keeps each point beside its nearest neighbours. It reads no labels.

Neighbours pull on each other, and points drawn at random push, as in UMAP (McInnes, Healy and
Melville 2018). The push is t-SNE's, which is gentle at close range, so the points shake less from
one frame to the next. A point is a complex number.
"""

import numpy as np

from gcnviz.graphs.graph import Floats, Integers

_PUSHERS, _PUSH = 6, 20.0
_FIRST_SPREAD, _RIM = 3.0, 1.25
HOT, WARM, COLD = 0.1, 0.06, 0.005
"""Step sizes: to leave a poor start, to follow an embedding that moves, and to come to rest."""


def first_guess(components: Floats) -> Floats:
    """Principal components, at the scale of the forces."""
    return _FIRST_SPREAD * components / (components.std() or 1)


def relaxed(
    points: Floats, neighbours: Integers, step_sizes: Floats, rng: np.random.Generator
) -> Floats:
    """Move the points along the forces, once for each of `step_sizes`."""
    count, pulling = len(points), np.ascontiguousarray(neighbours.T)
    plane = (points @ [1, 1j]).astype(np.complex64)
    for size in step_sizes.tolist():
        towards = np.take(plane, pulling) - plane
        pulls = towards / (1 + _squared(towards))
        # Each pull acts on the neighbour too, or a point that nobody lists would only follow.
        back_x = np.bincount(pulling.ravel(), pulls.real.ravel(), count)
        back_y = np.bincount(pulling.ravel(), pulls.imag.ravel(), count)
        away = plane - np.take(plane, rng.integers(count, size=(_PUSHERS, count)))
        pushes = away * (_PUSH / (1 + _squared(away)) ** 2)
        plane += size * (pulls.sum(axis=0) - (back_x + 1j * back_y) + pushes.sum(axis=0))
    plane -= plane.mean()
    # The pull fades with distance, so a stray point would stay out and shrink the picture.
    radii = np.abs(plane)
    rim = _RIM * np.quantile(radii, 0.98)
    plane[radii > rim] *= rim / radii[radii > rim]
    return np.column_stack([plane.real, plane.imag])


def _squared(offsets: np.ndarray) -> Floats:
    return np.asarray(offsets.real**2 + offsets.imag**2)
