"""Refusing a network that would not fit, before any of it is allocated."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakSet

import numpy as np
import psutil

from gcnviz.errors import NoRoomError
from gcnviz.graphs.features import has_features
from gcnviz.graphs.graph import Dataset, GraphSet
from gcnviz.nn.stack import hidden_widths, output_widths
from gcnviz.settings import Inputs, Settings
from gcnviz.training.tasks.graph_prediction import BATCH_SIZE

_USABLE = 0.85
"""The share of the free memory that is given out. Pictures and files need the rest."""
_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For each version of Linux's control groups: where they are, and the names of the limit, of the
# use, and of the part of that which is only a cache of files.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


@dataclass(eq=False)
class Claim:
    """Bytes that are set aside for as long as this is kept, as they may be needed at any time."""

    size: float


_claims: WeakSet[Claim] = WeakSet()
_LOCK = threading.RLock()


def claim(size: float) -> Claim:
    with _LOCK:
        free, room = _USABLE * free_bytes(), unclaimed_bytes()
        if size <= room:
            _claims.add(granted := Claim(size))
            return granted
    need = f"This network would take about {size / 1e9:,.1f} GB to train on this data"
    if size > free:
        raise NoRoomError(
            f"{need}, and {free / 1e9:,.1f} GB can be spared; make it narrower or shallower."
        )
    raise NoRoomError(
        f"{need}, and other runs leave {room / 1e9:,.1f} GB; make it narrower or shallower, or "
        "try again later."
    )


def unclaimed_bytes() -> float:
    with _LOCK:
        return max(_USABLE * free_bytes() - sum(each.size for each in _claims), 0)


def free_bytes() -> int:
    """What the machine has, or what a container's limit leaves if that is less."""
    return int(min([psutil.virtual_memory().available, *_room_under_limits()]))


def memory_needed(data: Dataset, settings: Settings) -> float:
    """A count of bytes that errs high. `make bench ARGS=memory` holds it against real peaks.

    A layer's output is held in four snapshots, and in up to five forms for its gradient.
    """
    terms = settings.model_record.matrices(settings)
    widths = output_widths(hidden_widths(settings, settings.layers), settings)
    if isinstance(data, GraphSet):
        # Graphs are trained a batch at a time, and only their vectors are kept.
        rows = np.sort(np.diff(data.offsets))[-BATCH_SIZE:].sum()
        return float(4 * rows * (5 * sum(widths) + 2 * terms * max(widths)))
    for_a_node = 9 * sum(widths) + 2 * terms * max(widths)
    is_featureless = settings.inputs is Inputs.GIVEN and not has_features(data, settings)
    if settings.inputs is Inputs.IDENTITY or is_featureless:
        # Each node has weights of its own, with their gradients, moments and snapshots.
        for_a_node += 11 * terms * widths[0]
    for_an_edge = 24
    if not settings.task.is_on_nodes:
        for_an_edge += 12 * widths[-1]
    if settings.model_record.has_attention:
        for_an_edge += 16 * settings.model_record.heads(settings) * settings.layers
    return 4.0 * (data.node_count * for_a_node + data.edge_count * for_an_edge)


def _room_under_limits() -> Iterator[int]:
    """The limit may be on this process's control group, or on any above it."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controller, path = line.split(":", 2)
        if controller not in _GROUP_FILES:
            continue
        limit, use, cache = _GROUP_FILES[controller]
        own = Path(path.lstrip("/"))
        for folder in (_GROUPS / controller / each for each in (own, *own.parents)):
            if (folder / limit).exists() and (most := (folder / limit).read_text()) != "max\n":
                parts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int(most) - int((folder / use).read_text()) + int(parts.get(cache, 0))
