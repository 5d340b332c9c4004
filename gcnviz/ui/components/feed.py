"""A live run as the browser sees it: it sends a command and gets the frame to draw.

Frames go over a plain HTTP route and not through Streamlit's reruns. A frame then costs no script
run, none is lost while the page mounts, and a slow browser simply asks less often.
"""

import secrets
from collections.abc import Callable, Sequence
from typing import Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel

from gcnviz.figures.scene import Scene
from gcnviz.training.player import SPEEDS, Player
from gcnviz.training.run import Run
from gcnviz.ui.components.wire import pack

Draw = Callable[[Sequence[Run], int | None], Scene]
"""Draws the runs at an epoch, or with None at their last."""


class Request(BaseModel):
    """`seen` is the last epoch that the browser has drawn, so that it is not sent again."""

    action: Literal["play", "pause", "step", "reset"] | None = None
    speed: str | None = None
    epoch: int | None = None
    seen: int | None = None
    drawings: list[str] = []


class Feed:
    """Reached by an unguessable token, and gone when its visitor's state is."""

    def __init__(self, player: Player, draw: Draw) -> None:
        self.player, self.draw = player, draw
        self.token = secrets.token_urlsafe(18)
        FEEDS[self.token] = self

    def answer(self, request: Request) -> bytes:
        player = self.player
        if request.speed in SPEEDS:
            player.speed = request.speed
        if request.action:
            getattr(player, request.action)()
        # Read before the epoch, so that a frame that says "paused" is the last one.
        is_playing = player.is_playing
        is_news = request.seen != player.epoch or not is_playing
        scene = self.draw(player.runs, request.epoch) if is_news else None
        status = {
            "playing": is_playing,
            "last": max(player.epoch, scene.epoch if scene else 0),
            "speed": player.speed,
            "failure": player.failure,
        }
        return pack({"status": status, "scene": scene}, request.drawings)


FEEDS: WeakValueDictionary[str, Feed] = WeakValueDictionary()
