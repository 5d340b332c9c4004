"""What message passing can tell apart: colour refinement, and networks that are held to it."""

import numpy as np

from gcnviz.graphs.graph import Floats, Integers, Mask
from gcnviz.settings import Aggregation

WIDTH = 8


def refined_colours(is_linked: Mask, start: Integers, rounds: int) -> Integers:
    """Weisfeiler and Lehman (1968). Colours are numbered from 0, in the order of their first nodes.

    Two nodes keep one colour while they have equally many neighbours of each colour.
    """
    colours = _numbered(start.tolist())
    for _ in range(rounds):
        around = (sorted(colours[row].tolist()) for row in is_linked)
        colours = _numbered([(own, *seen) for own, seen in zip(colours, around, strict=True)])
    return colours


def _numbered(kinds: list[object]) -> Integers:
    numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
    return np.array([numbers[kind] for kind in kinds], dtype=int)


def embeddings(is_linked: Mask, start: Integers, rounds: int, aggregation: Aggregation) -> Floats:
    """So many layers hᵥ ← asinh(hᵥΘ₀ + agg(hᵤ) Θ₁) with random weights, from a vector a colour.

    Unlike ReLU or tanh, asinh never flattens two numbers into one, so only `aggregation` loses.
    """
    rng = np.random.default_rng(0)
    hidden = np.random.default_rng(1).normal(size=(start.max(initial=0) + 1, WIDTH))[start]
    for _ in range(rounds):
        own, theirs = rng.normal(size=(2, WIDTH, WIDTH)) / np.sqrt(WIDTH)
        gathered = np.zeros_like(hidden)
        for node in np.flatnonzero(is_linked.any(axis=1)):
            gathered[node] = getattr(np, aggregation)(hidden[is_linked[node]], axis=0)
        hidden = np.arcsinh(hidden @ own + gathered @ theirs)
    return hidden
