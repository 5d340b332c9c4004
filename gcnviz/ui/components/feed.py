"""A stage's line to Python: the browser sends a request and gets the frame to draw.

Frames go over a plain HTTP route and not through Streamlit's reruns. A frame then costs no script
run, none is lost while the page mounts, and a slow browser simply asks less often.
"""

import math
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from gcnviz.figures.scene import Scene
from gcnviz.graphs.graph import digest
from gcnviz.live.pace import PACE
from gcnviz.live.player import SPEEDS, Player
from gcnviz.training.run import Run
from gcnviz.ui.components.messages import Frame, FrameRequest, RunStatus, ScriptStatus

if TYPE_CHECKING:  # The server loads this module before torch.
    from gcnviz.ui.components.dial import Dial
    from gcnviz.ui.session.viewpoint import Viewpoint

Draw = Callable[[Sequence[Run], int], Scene]
"""Draws the runs at an epoch."""
DrawAbout = Callable[[Sequence[str]], Draw]
"""Gives the `Draw` for the names of the selected nodes."""


class Feed(ABC):
    """Reached by an unguessable token, and gone when its visitor's state is."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(18)
        FEEDS[self.token] = self

    @abstractmethod
    def answer(self, request: FrameRequest) -> Frame: ...


FEEDS: WeakValueDictionary[str, Feed] = WeakValueDictionary()


class RunFeed(Feed):
    def __init__(self, player: Player, draw_about: DrawAbout, viewpoint: "Viewpoint") -> None:
        super().__init__()
        self.player, self.draw_about, self._viewpoint = player, draw_about, viewpoint

    def answer(self, request: FrameRequest) -> Frame:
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
        # Read before the epoch, so that a frame that says "paused" is the last one.
        is_playing = player.is_moving
        player.catch_up()
        cursor = player.cursor
        is_news = request.seen != cursor or not (is_playing or request.is_idle)
        with PACE.drawing(self.token, is_playing and is_news):
            draw = self.draw_about(request.selected)
            scene = draw(player.runs, cursor) if is_news else None
        status = RunStatus(
            playing=is_playing,
            cursor=cursor,
            last=player.last,
            rest=1000 * PACE.interval(self.token, is_racing=math.isinf(SPEEDS[player.speed])),
            can_train=any(learner.can_train for learner in player.learners),
            can_reset=player.can_reset,
            speed=player.speed,
            failure=player.failure,
            script=_script_status(player) if player.is_live else None,
        )
        return Frame(scene, status)


def _script_status(player: Player) -> ScriptStatus:
    run = player.runs[0]
    contents = digest(run.details, run.problem.notes, run.has_output)
    return ScriptStatus(player.is_following, contents)


class DialFeed(Feed):
    def __init__(self, dial: "Dial", draw: Callable[[int], Scene]) -> None:
        super().__init__()
        self.dial, self.draw = dial, draw

    def answer(self, request: FrameRequest) -> Frame:
        if request.position is not None and 0 <= request.position < len(self.dial.values):
            self.dial.position = request.position
        return Frame(self.draw(self.dial.position), position=self.dial.position)
