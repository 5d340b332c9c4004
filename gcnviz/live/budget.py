"""The bytes of history that each visitor may keep, and all of them together."""

import threading
from collections.abc import Sequence
from typing import Protocol
from weakref import WeakSet

VISITOR_BUDGET, SERVER_BUDGET, SHARED_BUDGET = 256 * 2**20, 2 * 2**30, 512 * 2**20


class Keeper(Protocol):
    """One visitor's runs, or what several share."""

    @property
    def size(self) -> int: ...

    def fit(self, budget: int) -> None: ...


KEEPERS: WeakSet[Keeper] = WeakSet()
SHELVES: WeakSet[Keeper] = WeakSet()
JOINING = threading.Lock()
"""Held by whoever adds to those, or goes through them."""


def fair_share(sizes: Sequence[int], budget: int) -> int:
    """The largest cap on each size that keeps their sum within the budget."""
    for done, size in enumerate(sorted(sizes)):
        even = budget // (len(sizes) - done)
        if size > even:
            return even
        budget -= size
    return max(sizes, default=0) + budget


def fit_everyone() -> None:
    """Those who keep most give way first, so that a small run is never thinned for a large one."""
    with JOINING:
        groups = ((list(KEEPERS), SERVER_BUDGET), (list(SHELVES), SHARED_BUDGET))
    for keepers, budget in groups:
        share = fair_share([keeper.size for keeper in keepers], budget)
        for keeper in keepers:
            keeper.fit(min(share, VISITOR_BUDGET))
