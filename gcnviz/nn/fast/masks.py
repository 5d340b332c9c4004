"""Random masks for dropout."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor

from gcnviz.graphs.graph import Integers


class Among(NamedTuple):
    """Says that an array is only some `rows` of one that has `count_of_all` of them."""

    rows: Integers
    count_of_all: int


def dropped(
    values: Tensor, rate: float, generator: Generator, among: Among | None = None
) -> Tensor:
    """Set a share `rate` of the values to zero, and scale the others up to keep the mean.

    Values that are `among` more lose just those entries that they would lose in the whole.
    """
    if generator.device.type == "cpu":
        is_kept = _mask_by_numpy(values.shape, rate, generator, among)
    else:
        is_kept = torch.rand(values.shape, generator=generator, device=generator.device).ge_(rate)
    mask = is_kept.to(values.dtype).div_(1 - rate)
    return values * mask if values.requires_grad else mask.mul_(values)


def _mask_by_numpy(
    shape: torch.Size, rate: float, generator: Generator, among: Among | None
) -> Tensor:
    """Ones, with a share `rate` of zeros.

    On a CPU torch takes longer to draw a mask than to convolve with it, so it only seeds NumPy,
    whose every draw is cut into four numbers of 16 bits.
    """
    whole = (among.count_of_all, *shape[1:]) if among else tuple(shape)
    seed, count = int(torch.randint(2**62, (), generator=generator)), math.prod(whole)
    draws = np.random.SFC64(seed).random_raw(math.ceil(count / 4))
    chances = draws.view(np.uint16)[:count].reshape(whole)
    if among:
        chances = chances.take(among.rows, axis=0)
    return torch.from_numpy((chances >= round(rate * 2**16)).view(np.uint8))
