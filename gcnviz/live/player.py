"""Play, pause, step and rewind for runs, which play in turn with everyone else's."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

from gcnviz.live.learner import Learner
from gcnviz.live.turns import CpuUsage, Job
from gcnviz.training.run import Run

SPEEDS = {"5 / s": 5.0, "30 / s": 30.0, "100 / s": 100.0, "Full speed": math.inf}
"""Epochs a second, by the name on the control."""
USUAL_SPEED = "30 / s"
_SHORTEST_REPLAY = 2.0
"""The seconds that a whole history takes at full speed. It costs nothing, and would be a blink."""
_QUIET = 2.0
"""A script that has recorded nothing for so many seconds is taken to be at rest."""


class Player:
    """Moves one cursor through some runs, and trains each that has no epoch to move on to.

    So Play after a rewind replays the history, and then trains on. The player pauses itself once
    nobody `is_watching`. A run that is only shown `beside` the others comes last, and is spared
    by Reset. `cursor` is the epoch on the screen, which each run remembers.

    A script's recording grows by itself. While the player `is_following`, it stays at the end.
    """

    def __init__(
        self,
        learners: Sequence[Learner],
        is_watching: Callable[[], bool] = lambda: True,
        beside: Learner | None = None,
    ) -> None:
        self.learners = [*learners, beside] if beside else list(learners)
        self.is_watching, self._beside = is_watching, beside
        self.cursor = max(learner.cursor for learner in learners)
        self._usage = CpuUsage(is_long=any(each.has_long_epochs for each in self.learners))
        self._stepping = threading.RLock()
        self._paused = threading.Event()
        self._paused.set()
        self.speed = USUAL_SPEED
        self._is_closed = False
        self.is_following = self.is_live

    @property
    def runs(self) -> list[Run]:
        return [learner.run for learner in self.learners]

    @property
    def last(self) -> int:
        """The latest epoch that any of the runs has."""
        return max(run.epoch for run in self.runs)

    @property
    def can_train(self) -> bool:
        return not self._is_closed and any(learner.can_train for learner in self.learners)

    @property
    def is_live(self) -> bool:
        return self.runs[0].news_at is not None

    @property
    def can_reset(self) -> bool:
        own = (learner for learner in self.learners if learner is not self._beside)
        return self.can_train and not any(learner.is_pinned for learner in own)

    @property
    def failure(self) -> str:
        return next((learner.failure for learner in self.learners if learner.failure), "")

    @property
    def problem(self) -> str:
        """A failure, or else what has stopped it just now and need not do so again."""
        return self.failure or next((each.obstacle for each in self.learners if each.obstacle), "")

    @property
    def is_playing(self) -> bool:
        return not self._paused.is_set()

    @property
    def is_moving(self) -> bool:
        """Whether it plays, or follows a script that is training."""
        news_at = self.runs[0].news_at
        has_news = news_at is not None and time.monotonic() - news_at < _QUIET
        return self.is_playing or (self.is_following and has_news)

    @property
    def is_finished(self) -> bool:
        return self.cursor == self.last and all(each.is_finished for each in self.learners)

    def follow(self) -> None:
        self.pause()
        self.is_following = self.is_live

    def catch_up(self) -> None:
        if self.is_following:
            self._move_to(self.runs[0].epoch)

    def play(self) -> None:
        """Go on from the cursor. After the last epoch, train for as many again."""
        with self._stepping:
            self.is_following = False
            if self.is_playing or self.failure or self._is_closed:
                return
            for learner in self.learners:
                learner.obstacle = ""
            if self.is_finished:
                for learner in self._at_the_cursor():
                    learner.prolong()
            self._go_back_to_the_slowest()
            self._paused = threading.Event()
            advance = partial(self._play_one, self._paused)
            Job(advance, self._rate, self._usage, self._paused, self._shared_epoch).start()

    def resume(self) -> None:
        """Play, unless the run has reached its end while its watcher was away."""
        if self.can_train and not self.is_finished:
            self.play()

    def pause(self) -> None:
        """Return once the epoch under way has ended."""
        self.is_following = False
        self._paused.set()
        with self._stepping:
            pass

    def close(self) -> None:
        """Another player has taken over, and a page that still shows this one cannot move it."""
        self._is_closed = True
        self.pause()

    def seek(self, epoch: int) -> None:
        self.pause()
        self._move_to(epoch)

    def step(self) -> None:
        """Go to the next kept epoch. After the last, train one more, finished or not."""
        self.pause()
        with self._stepping:
            if self._is_closed:
                return
            self._go_back_to_the_slowest()
            if self.is_finished:
                self._advance(self._at_the_cursor())
            elif all(run.epoch > self.cursor for run in self.runs):
                shown = self.runs[0].snapshot_near(self.cursor).epoch
                self._move_to(self.runs[0].epoch_after(max(shown, self.cursor)))
            else:
                self._advance(self._with_more_to_do())

    def reset(self) -> None:
        self.pause()
        with self._stepping:
            for learner in self.learners if self.can_reset else ():
                is_spared = learner is self._beside and (learner.is_pinned or not learner.failure)
                if learner.can_train and not is_spared:
                    learner.reset()
            self._move_to(0)

    def _rate(self) -> float:
        speed = SPEEDS[self.speed]
        if math.isinf(speed) and self.cursor < self.last and not self._with_more_to_do():
            return max(self.last / _SHORTEST_REPLAY, max(filter(math.isfinite, SPEEDS.values())))
        return speed

    def _shared_epoch(self) -> float:
        return sum(each.shared.cost for each in self.learners if each.shared)

    def _at_the_cursor(self) -> list[Learner]:
        return [each for each in self.learners if each.can_train and each.run.epoch == self.cursor]

    def _with_more_to_do(self) -> list[Learner]:
        return [learner for learner in self._at_the_cursor() if not learner.is_finished]

    def _go_back_to_the_slowest(self) -> None:
        """A run that joins late is trained beside the replay of the others."""
        unfinished = [each.run.epoch for each in self.learners if not each.is_finished]
        self._move_to(min([self.cursor, *unfinished]))

    def _move_to(self, epoch: int) -> None:
        self.cursor = min(max(epoch, 0), self.last)
        for learner in () if self._is_closed else self.learners:
            learner.cursor = min(self.cursor, learner.run.epoch)

    def _play_one(self, paused: threading.Event) -> None:
        with self._stepping:
            if not paused.is_set():
                self._advance(self._with_more_to_do())
            if self.problem or self.is_finished or not self.is_watching():
                paused.set()

    def _advance(self, learners: Sequence[Learner]) -> None:
        for learner in learners:
            if not self.failure:
                learner.step()
        self._move_to(self.cursor + 1)
