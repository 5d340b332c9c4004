"""The feed of runs that play. Visitors whose pages are set alike share its frames."""

import asyncio
import math
import struct
import threading
import time
from collections.abc import AsyncIterator, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from starlette.concurrency import run_in_threadpool

from gcnviz.figures.scene import Scene
from gcnviz.graphs.graph import digest
from gcnviz.live.pace import PACE, on_the_beat
from gcnviz.live.player import SPEEDS, Player
from gcnviz.live.sharing import Shelf
from gcnviz.training.run import Run
from gcnviz.ui.components.feed import Feed
from gcnviz.ui.components.messages import Frame, FrameRequest, RunStatus, ScriptStatus
from gcnviz.ui.components.wire import pack

if TYPE_CHECKING:  # The server loads this module before torch.
    from gcnviz.ui.session.viewpoint import Viewpoint

Draw = Callable[[Sequence[Run], int], Scene]
"""Draws the runs at an epoch."""
DrawAbout = Callable[[Sequence[str]], Draw]
"""Gives the `Draw` for the names of the selected nodes."""
_STREAM_SECONDS, _MOST_EPOCHS_BEHIND = 3, 8


@dataclass(frozen=True)
class _Drawn:
    epoch: int
    packed: bytes
    facts: Mapping[str, str]


class _Reel(Shelf[_Drawn]):
    """The frames of one picture while it plays, and the seconds that one costs its users."""

    room = 16 * 2**20
    cost = 0.0

    def add_cost(self, seconds: float) -> None:
        """Most frames of a class cost nothing, so the mean has to reach further back there."""
        weight = max(0.3 / max(len(self._users), 1), 0.005) if self.cost else 1
        self.cost += weight * (seconds - self.cost)


class RunFeed(Feed):
    """Feeds with one `likeness` have pages that are set alike, and so draw a run alike."""

    def __init__(self, player: Player, viewpoint: "Viewpoint", draw_about: DrawAbout) -> None:
        super().__init__()
        self.player, self._viewpoint = player, viewpoint
        self._request: FrameRequest | None = None
        self._reel: _Reel | None = None
        self._latest: _Drawn | None = None
        self._drawing = threading.Lock()
        self.redefine(draw_about)

    def redefine(self, draw_about: DrawAbout) -> None:
        self.likeness: Hashable = None
        self._draw_about, self._latest = draw_about, None

    def facts(self) -> Mapping[str, str]:
        player, latest = self.player, self._latest
        if latest and self._is_playing_for_others_too():
            return latest.facts
        return self._draw_about(self._viewpoint.selection)(player.runs, player.cursor).facts

    def answer(self, request: FrameRequest) -> bytes:
        self._request = request
        self._obey(request)
        with self._drawing:
            return self._draw(request, request.seen).packed

    async def stream(self, request: FrameRequest) -> AsyncIterator[bytes]:
        """Frames as they fall due, for a while. A request for each would cost more than they do."""
        self._request, seen = request, -1 if request.seen is None else request.seen
        due = time.monotonic()
        end = due + _STREAM_SECONDS
        while self._request is request and due < end:
            is_playing = self.player.is_moving
            drawn = self._drawn_for_another(request, seen)
            self._latest = drawn = drawn or await run_in_threadpool(self._draw_once, request, seen)
            yield struct.pack("<I", len(drawn.packed)) + drawn.packed
            if not is_playing:
                return
            seen, now = drawn.epoch, time.monotonic()
            due = max(due + self._interval(), now)
            await asyncio.sleep(
                (on_the_beat(due) if self._is_playing_for_others_too() else due) - now
            )

    def _obey(self, request: FrameRequest) -> None:
        player = self.player
        if request.speed in SPEEDS:
            player.speed = request.speed
        if request.position is not None:
            player.seek(request.position)
        if request.threshold is not None:
            self._viewpoint.threshold = request.threshold
            # It will be applied to the reported epoch's model, whose probabilities are others.
            if player.cursor == player.last and not player.is_moving:
                player.seek(player.runs[0].chosen_epoch)
        if request.action and (player.can_train or request.action not in ("play", "reset")):
            getattr(player, request.action)()

    def _draw(self, request: FrameRequest, seen: int | None) -> _Drawn:
        player, began = self.player, time.thread_time()
        # Read before the epoch, so that a frame that says "paused" is the last one.
        is_playing = player.is_moving
        reel = self._reel_for(request)
        player.catch_up()
        cursor, scene = player.cursor, None
        if is_playing:
            PACE.note(self.token)
        if seen != cursor or not (is_playing or request.is_idle):
            scene = self._draw_about(request.selected)(player.runs, cursor)
        packed = pack(Frame(scene, self._status(cursor, is_playing)), request.drawings)
        if scene is None:
            return _Drawn(cursor, packed, self._latest.facts if self._latest else {})
        self._latest = drawn = _Drawn(cursor, packed, scene.facts)
        if is_playing:
            reel.add_cost(time.thread_time() - began)
            if self._is_playing_for_others_too() and self._reel_for(request) is reel:
                reel.put(cursor, drawn, len(packed))
        return drawn

    def _draw_once(self, request: FrameRequest, seen: int) -> _Drawn:
        """Of all who have reached an epoch together, the first draws it."""
        with self._reel_for(request).making, self._drawing:
            return self._drawn_for_another(request, seen) or self._draw(request, seen)

    def _drawn_for_another(self, request: FrameRequest, seen: int) -> _Drawn | None:
        """The latest such frame that is news. One that is a few epochs old will do."""
        reel, cursor = self._reel_for(request), self.player.cursor
        if not self._is_playing_for_others_too():
            return None
        for epoch in range(cursor, max(seen, cursor - _MOST_EPOCHS_BEHIND), -1):
            if drawn := reel.get(epoch):
                PACE.note(self.token)
                reel.add_cost(0)
                return drawn
        return None

    def _is_playing_for_others_too(self) -> bool:
        return bool(self.player.is_playing and self._reel and self._reel.has_company)

    def _reel_for(self, request: FrameRequest) -> _Reel:
        """Only frames of the latest epoch are shared, as a chart shows how far a run has come."""
        player, likeness = self.player, self.likeness
        runs = tuple(each.shared for each in player.learners)
        is_behind = player.cursor < player.last - 1
        if likeness is None or None in runs or is_behind:
            likeness = self.token
        else:
            asked = (tuple(request.selected), tuple(request.drawings), self._viewpoint.threshold)
            likeness = (likeness, runs, asked, player.speed, player.can_reset)
        reel, before = _Reel.joined(likeness, self), self._reel
        if before and before is not reel:
            before.leave(self)
            reel.cost = reel.cost or before.cost
        self._reel = reel
        return reel

    def _interval(self) -> float:
        cost = self._reel.cost if self._reel else 0
        return PACE.interval(cost, is_racing=math.isinf(SPEEDS[self.player.speed]))

    def _status(self, cursor: int, is_playing: bool) -> RunStatus:
        player = self.player
        return RunStatus(
            playing=is_playing,
            cursor=cursor,
            last=player.last,
            rest=1000 * self._interval(),
            streams=is_playing and PACE.is_crowded,
            can_train=any(learner.can_train for learner in player.learners),
            can_play=not player.failure,
            can_reset=player.can_reset,
            speed=player.speed,
            problem=player.problem,
            script=_script_status(player) if player.is_live else None,
        )


def _script_status(player: Player) -> ScriptStatus:
    run = player.runs[0]
    contents = digest(run.details, run.problem.notes, run.has_output)
    return ScriptStatus(player.is_following, contents)
