"""Random masks for dropout."""

import math

import numpy as np
import torch
from torch import Generator, Tensor


def dropped(values: Tensor, rate: float, generator: Generator) -> Tensor:
    """Set a share `rate` of the values to zero, and scale the others up to keep the mean."""
    mask = _random_mask(values.shape, rate, generator).to(values.dtype).div_(1 - rate)
    return values * mask if values.requires_grad else mask.mul_(values)


def _random_mask(shape: torch.Size, rate: float, generator: Generator) -> Tensor:
    """Ones, with a share `rate` of zeros.

    On a CPU torch takes longer to draw a mask than to convolve with it, so it only seeds NumPy,
    whose every draw is cut into four numbers of 16 bits.
    """
    if generator.device.type != "cpu":
        return torch.rand(shape, generator=generator, device=generator.device).ge_(rate)
    seed, count = int(torch.randint(2**62, (), generator=generator)), shape.numel()
    chances = np.random.SFC64(seed).random_raw(math.ceil(count / 4)).view(np.uint16)[:count]
    is_kept = chances >= round(rate * 2**16)
    return torch.from_numpy(is_kept.view(np.uint8)).view(shape)
