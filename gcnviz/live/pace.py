"""How often each live picture may be drawn, so that drawing leaves the cores to training."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable

_SHARE_ALONE, _SHARE_OF_A_CORE, _SHARE_OF_ALL_MAPS = 0.6, 1 / 3, 0.1
_CROWD = 8
"""More pictures than this are a crowd."""
_MAPS_IN_A_PICTURE = 2
_A_REQUEST, _A_FRAME_OF_A_STREAM = 0.001, 0.00015
"""The seconds that the web server spends on a frame, beside those of drawing it."""
_SHORTEST, _SHORTEST_IN_A_CROWD, _LONGEST = 1 / 40, 1 / 12, 1.0
_FORGOTTEN_AFTER = 3.0


class Pace:
    """The pictures that are playing share a third of a core equally, and one alone has more."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._seen_at: OrderedDict[str, float] = OrderedDict()

    @property
    def pictures(self) -> int:
        with self._lock:
            since = self._clock() - _FORGOTTEN_AFTER
            while self._seen_at and next(iter(self._seen_at.values())) <= since:
                self._seen_at.popitem(last=False)
            return len(self._seen_at)

    @property
    def is_crowded(self) -> bool:
        return self.pictures > _CROWD

    def note(self, picture: str) -> None:
        """This one is playing."""
        with self._lock:
            self._seen_at[picture] = self._clock()
            self._seen_at.move_to_end(picture)

    def share_for_a_map(self) -> float:
        """Few pictures pay for their maps with frames. A crowd is at its fewest frames already."""
        pictures = self.pictures
        return _SHARE_OF_ALL_MAPS / (_MAPS_IN_A_PICTURE * pictures) if pictures > _CROWD else 1.0

    def interval(self, cost: float, *, is_racing: bool = True) -> float:
        """Seconds between two frames of this cost. A run at full speed `is_racing` for the core."""
        pictures = self.pictures
        share = _SHARE_ALONE if pictures == 1 and not is_racing else _SHARE_OF_A_CORE
        serving, shortest = _A_REQUEST, _SHORTEST
        if pictures > _CROWD:
            serving, shortest = _A_FRAME_OF_A_STREAM, _SHORTEST_IN_A_CROWD
        return min(max(pictures * (cost + serving) / share, shortest), _LONGEST)


def on_the_beat(due: float) -> float:
    """When a shared frame goes out, which is together with those of all other streams.

    Streamlit sends one piece of a page for each round of the event loop. Between two beats those
    rounds are empty, and so quick.
    """
    return math.ceil(due / _SHORTEST_IN_A_CROWD) * _SHORTEST_IN_A_CROWD


PACE = Pace()
