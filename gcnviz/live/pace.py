"""How often each live picture may be drawn, so that drawing leaves the cores to training."""

import math
import threading

_SHARE_ALONE, _SHARE_OF_A_CORE, _SHARE_OF_ALL_MAPS = 0.6, 1 / 3, 0.1
_CROWD = 8
"""More pictures than this are a crowd."""
_MAPS_IN_A_PICTURE = 2
_A_REQUEST, _A_FRAME_OF_A_STREAM = 0.001, 0.00015
"""The seconds that the web server spends on a frame, beside those of drawing it."""
_SHORTEST, _SHORTEST_IN_A_CROWD, _LONGEST = 1 / 40, 1 / 12, 1.0
_FORGOTTEN_AFTER = 3.0


class Pace:
    """The pictures that are playing share a third of a core equally."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen_at: dict[str, float] = {}

    @property
    def is_crowded(self) -> bool:
        return len(self._seen_at) > _CROWD

    def note(self, picture: str, now: float) -> None:
        """This one is playing."""
        with self._lock:
            self._seen_at.pop(picture, None)
            self._seen_at[picture] = now
            while now - self._seen_at[oldest := next(iter(self._seen_at))] >= _FORGOTTEN_AFTER:
                del self._seen_at[oldest]

    def share_for_a_map(self) -> float:
        """Few pictures pay for their maps with frames. A crowd is at its fewest frames already."""
        if not self.is_crowded:
            return 1.0
        return _SHARE_OF_ALL_MAPS / (_MAPS_IN_A_PICTURE * len(self._seen_at))

    def interval(self, cost: float, *, is_racing: bool = True) -> float:
        """Seconds between two frames of this cost. A run at full speed `is_racing` for the core."""
        pictures = len(self._seen_at)
        share = _SHARE_ALONE if pictures == 1 and not is_racing else _SHARE_OF_A_CORE
        serving, shortest = _A_REQUEST, _SHORTEST
        if self.is_crowded:
            serving, shortest = _A_FRAME_OF_A_STREAM, _SHORTEST_IN_A_CROWD
        return min(max(pictures * (cost + serving) / share, shortest), _LONGEST)


def on_the_beat(due: float) -> float:
    """When a shared frame goes out, which is together with those of all other streams.

    Streamlit sends one piece of a page for each round of the event loop. Between two beats those
    rounds are empty, and so quick.
    """
    return math.ceil(due / _SHORTEST_IN_A_CROWD) * _SHORTEST_IN_A_CROWD


PACE = Pace()
