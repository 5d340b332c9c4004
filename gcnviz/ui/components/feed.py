"""A stage's line to Python: the browser sends a request and gets the frame to draw.

Frames go over a plain HTTP route and not through Streamlit's reruns. A frame then costs no script
run, none is lost while the page mounts, and a slow browser simply asks less often.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel

from gcnviz.figures.scene import Scene
from gcnviz.training.player import SPEEDS, Player
from gcnviz.training.run import Run

Draw = Callable[[Sequence[Run], int | None], Scene]
"""Draws the runs at an epoch, or with None at their last."""


class Request(BaseModel):
    """`position` is where the slider is. `seen` and `drawings` need not be sent again."""

    action: Literal["play", "pause", "step", "reset"] | None = None
    speed: str | None = None
    position: int | None = None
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
    def __init__(self, player: Player, draw: Draw) -> None:
        super().__init__()
        self.player, self.draw = player, draw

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
        scene = self.draw(player.runs, request.position) if is_news else None
        status = {
            "playing": is_playing,
            "last": max(player.epoch, scene.epoch if scene else 0),
            "next": player.runs[0].epoch_after(scene.epoch) if scene else None,
            "canTrain": player.can_train,
            "speed": player.speed,
            "failure": player.failure,
        }
        return {"status": status, "scene": scene}


@dataclass(eq=False)
class Dial:
    """A slider in the stage over `values`. It keeps its `position` among them."""

    label: str
    values: list[int]
    position: int


class DialFeed(Feed):
    def __init__(self, dial: Dial, draw: Callable[[int], Scene]) -> None:
        super().__init__()
        self.dial, self.draw = dial, draw

    def answer(self, request: Request) -> dict[str, Any]:
        if request.position is not None and 0 <= request.position < len(self.dial.values):
            self.dial.position = request.position
        return {"position": self.dial.position, "scene": self.draw(self.dial.position)}
