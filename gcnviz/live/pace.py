"""How often each live picture may be drawn, so that drawing leaves the cores to training."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SHARE_ALONE, _SHARE_OF_A_CORE, _SHARE_IN_A_CROWD = 0.6, 0.25, 0.1
_CROWD = 8
"""More pictures than this are a crowd."""
_MAPS_IN_A_PICTURE = 2
_SERVING = 0.001
"""The seconds that the web server spends on a frame, beside those of drawing it."""
_SHORTEST, _LONGEST = 1 / 40, 1.0
_FORGOTTEN_AFTER = 3.0


class Pace:
    """The pictures that are playing share a quarter of a core equally, or if many, a tenth."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._costs: dict[str, tuple[float, float]] = {}

    @contextmanager
    def drawing(self, picture: str, is_live: bool) -> Iterator[None]:
        start = time.thread_time()
        yield
        if is_live:
            self.record(picture, time.thread_time() - start + _SERVING, time.monotonic())

    def record(self, picture: str, cost: float, now: float) -> None:
        with self._lock:
            usual, _ = self._costs.get(picture, (cost, now))
            recent = {
                k: each for k, each in self._costs.items() if now - each[1] < _FORGOTTEN_AFTER
            }
            self._costs = recent | {picture: (0.7 * usual + 0.3 * cost, now)}

    def share_for_a_map(self) -> float:
        """Few pictures pay for their maps with frames. A crowd is at its fewest frames already."""
        pictures = len(self._costs)
        return _SHARE_IN_A_CROWD / (_MAPS_IN_A_PICTURE * pictures) if pictures > _CROWD else 1.0

    def interval(self, picture: str, *, is_racing: bool = True) -> float:
        """Seconds from one frame to the next. A run at full speed `is_racing` for the core."""
        costs = self._costs
        cost, _ = costs.get(picture, (0, 0))
        share = _SHARE_IN_A_CROWD if len(costs) > _CROWD else _SHARE_OF_A_CORE
        if len(costs) == 1 and not is_racing:
            share = _SHARE_ALONE
        return min(max(len(costs) * cost / share, _SHORTEST), _LONGEST)


PACE = Pace()
