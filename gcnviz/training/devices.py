"""The devices that torch can train on."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch

from gcnviz.errors import UserError

# Two threads that use Apple's GPU at once can abort the process (pytorch#197805).
LOCKS = {"mps": threading.RLock()}


def device_named(name: str) -> torch.device:
    devices = ["cpu"]
    if accelerator := torch.accelerator.current_accelerator(check_available=True):
        numbered = (f"{accelerator.type}:{k}" for k in range(torch.accelerator.device_count()))
        devices += [accelerator.type, *numbered]
    if name.lower() not in devices:
        raise UserError(f"There is no device {name!r} here; choose from {', '.join(devices)}.")
    return torch.device(name.lower())


@contextmanager
def using(device: torch.device) -> Iterator[None]:
    """Wait for a device that only one thread at a time may use."""
    try:
        with LOCKS.get(device.type, nullcontext()):
            yield
    except torch.OutOfMemoryError:
        raise UserError(
            "The GPU has too little memory for this network; make it narrower or shallower."
        ) from None
