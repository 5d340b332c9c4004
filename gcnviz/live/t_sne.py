"""t-SNE of one epoch's layers, in another process so that it can be stopped."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait

import numpy as np
from loky import ProcessPoolExecutor

from gcnviz.analysis.projection import Projection, t_sne
from gcnviz.graphs.graph import Floats
from gcnviz.live.turns import processes_turn, yield_to_live_views

_FEWEST_POINTS, _MOST_POINTS = 5, 25_000


class TsneJob:
    """`points` fills up by layer and epoch. A layer of width 1 or 2 is left as it is."""

    def __init__(self) -> None:
        self.points: dict[tuple[str, int], Floats] = {}
        self.epoch, self.progress, self.seconds = 0, 0.0, 0.0
        self.is_running, self.failure = False, ""
        self._is_cancelled = False

    def start(
        self,
        epoch: int,
        layers: Mapping[str, Floats],
        starts: Mapping[str, Projection],
        is_watching: Callable[[], bool],
    ) -> None:
        wide = {name: layer for name, layer in layers.items() if layer.shape[1] > 2}
        self.failure = "" if wide else "No layer is wider than 2, so all are drawn as they are."
        if not _FEWEST_POINTS <= len(next(iter(layers.values()))) <= _MOST_POINTS:
            self.failure = f"t-SNE is for {_FEWEST_POINTS} to {_MOST_POINTS:,} points; use PCA."
        if self.failure or self.is_running:
            return
        self.epoch, self.progress, self.seconds = epoch, 0, 0
        self.is_running, self._is_cancelled = True, False
        threading.Thread(target=self._work, args=(wide, starts, is_watching), daemon=True).start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def _work(
        self,
        layers: Mapping[str, Floats],
        starts: Mapping[str, Projection],
        is_watching: Callable[[], bool],
    ) -> None:
        began = time.monotonic()

        def should_go_on() -> bool:
            self.seconds = time.monotonic() - began
            return is_watching() and not self._is_cancelled

        with processes_turn(should_go_on) as is_ours:
            pool = ProcessPoolExecutor(1, initializer=yield_to_live_views)
            try:
                for done, (name, layer) in enumerate(layers.items() if is_ours else ()):
                    self.progress = done / len(layers)
                    future = pool.submit(t_sne, layer, starts[name].points)
                    while not wait([future], 0.2).done:
                        if not should_go_on():
                            return
                    if future.exception() is None and np.isfinite(future.result()).all():
                        self.points[name, self.epoch] = future.result()
                    else:
                        self.failure = "t-SNE failed on a layer, which stays in PCA."
            finally:
                pool.shutdown(kill_workers=True)
                self.is_running = False
