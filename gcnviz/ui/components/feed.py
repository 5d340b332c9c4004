"""A stage's line to Python: the browser sends a request and gets the frame to draw.

Frames go over a plain HTTP route and not through Streamlit's reruns. A frame then costs no script
run, none is lost while the page mounts, and a slow browser simply asks less often.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel

from gcnviz.errors import UserError
from gcnviz.figures.scene import Scene
from gcnviz.live.pace import PACE
from gcnviz.live.player import SPEEDS, Player
from gcnviz.training.run import Run
from gcnviz.ui.session.board import Board

Draw = Callable[[Sequence[Run], int | None], Scene]
"""Draws the runs at an epoch, or with None at their last."""
DrawAbout = Callable[[str | None], Draw]
"""Gives the `Draw` for the name of the selected node, or for none."""


class Request(BaseModel):
    """`position` is where the slider is, and `node` is the selected one.

    `seen` and `drawings` need not be sent again.
    """

    action: Literal["play", "pause", "step", "reset"] | None = None
    speed: str | None = None
    position: int | None = None
    node: str | None = None
    seen: int | None = None
    drawings: list[str] = []


class Feed(ABC):
    """Reached by an unguessable token, and gone when its visitor's state is."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(18)
        FEEDS[self.token] = self

    @abstractmethod
    def answer(self, request: Request) -> dict[str, Any]: ...


FEEDS: WeakValueDictionary[str, Feed] = WeakValueDictionary()


class RunFeed(Feed):
    def __init__(self, player: Player, draw_about: DrawAbout) -> None:
        super().__init__()
        self.player, self.draw_about = player, draw_about

    def answer(self, request: Request) -> dict[str, Any]:
        player = self.player
        if request.speed in SPEEDS:
            player.speed = request.speed
        player.cursor = request.position
        if request.action and player.can_train:
            getattr(player, request.action)()
        # Read before the epoch, so that a frame that says "paused" is the last one.
        is_playing = player.is_playing
        is_news = request.seen != player.epoch or not is_playing
        with PACE.drawing(self.token, is_playing and is_news):
            draw = self.draw_about(request.node)
            scene = draw(player.runs, request.position) if is_news else None
        status = {
            "playing": is_playing,
            "last": max(player.epoch, scene.epoch if scene else 0),
            "next": player.runs[0].epoch_after(scene.epoch) if scene else None,
            "rest": 1000 * PACE.interval(self.token),
            "canTrain": player.can_train,
            "speed": player.speed,
            "failure": player.failure,
        }
        return {"status": status, "scene": scene}


@dataclass(eq=False)
class Dial:
    """A slider in the stage over `values`. It keeps its `position` among them.

    `revision` changes when Python has moved it, so that the browser lets go of its own position.
    """

    label: str
    values: list[int]
    start: int
    position: int = field(init=False)
    revision: int = 0

    def __post_init__(self) -> None:
        self.position = self.start

    def link(self, board: Board) -> None:
        """Take any value that a link asks for, and say which it has."""

        def parse(text: str) -> int:
            if text.strip() not in (written := [str(value) for value in self.values]):
                raise UserError(f"{self.label} cannot be {text!r} here.")
            return written.index(text.strip())

        if (wish := board.wish_for(self.label, self.start, parse)) is not None:
            self.position, self.revision = wish, self.revision + 1
        if self.position != self.start:
            board.shown[self.label] = str(self.values[self.position])


class DialFeed(Feed):
    def __init__(self, dial: Dial, draw: Callable[[int], Scene]) -> None:
        super().__init__()
        self.dial, self.draw = dial, draw

    def answer(self, request: Request) -> dict[str, Any]:
        if request.position is not None and 0 <= request.position < len(self.dial.values):
            self.dial.position = request.position
        return {"position": self.dial.position, "scene": self.draw(self.dial.position)}
