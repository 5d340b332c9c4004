"""The canvas view that every page draws graphs and embeddings with, still or live."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from gcnviz.figures.scene import Scene
from gcnviz.live.player import SPEEDS, Player
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.feed import DialFeed, Draw, DrawAbout, Feed, RunFeed
from gcnviz.ui.components.messages import (
    DialState,
    PointerMode,
    PointEvent,
    StageMessage,
    TransportState,
)
from gcnviz.ui.components.mount import mount
from gcnviz.ui.session.state import pending_controls, presentation, remembered, shown_facts
from gcnviz.ui.session.viewpoint import Viewpoint


@dataclass(frozen=True)
class Pointer:
    """What pointing at nodes does in place of selecting one. A brush takes all that it crosses."""

    receive: Callable[[list[str]], None]
    is_brush: bool = False


@dataclass(frozen=True)
class AboutNode:
    """A live picture of the selected node. It follows a click before the page has run again."""

    draw_about: DrawAbout


def stage(
    viewpoint: Viewpoint,
    scene: Scene,
    key: str,
    height: int | None = None,
    pointer: Pointer | None = None,
) -> None:
    """Draw a scene, by default down to the bottom of the window."""
    shown_facts().add(lambda: scene.facts)
    if height is not None:
        height = presentation().height(height)
    message = _message(viewpoint, key, pointer)
    _mount(viewpoint, key, replace(message, scene=scene, height=height), pointer)


def live_stage(
    viewpoint: Viewpoint,
    player: Player,
    draw: Draw | AboutNode,
    key: str,
    pointer: Pointer | None = None,
    *,
    can_search: bool = False,
) -> None:
    """Draw runs as they train, under Play, Pause, Step, Reset and a slider over the epochs."""
    draw_about = draw.draw_about if isinstance(draw, AboutNode) else lambda _: draw
    feed = remembered(f"feed {key}", lambda: RunFeed(player, draw_about), player)
    feed.draw_about = draw_about
    if pending_controls().starts_playing and not player.is_finished:
        player.play()
    shown_facts().add(lambda: draw_about(viewpoint.selected)(player.runs, player.cursor).facts)
    transport = TransportState(list(SPEEDS), player.cursor, can_search, isinstance(draw, AboutNode))
    message = _fed_by(feed, _message(viewpoint, key, pointer))
    _mount(viewpoint, key, replace(message, transport=transport), pointer)


def dial_stage(
    viewpoint: Viewpoint,
    dial: Dial,
    draw: Callable[[int], Scene],
    key: str,
    pointer: Pointer | None = None,
) -> None:
    """Draw the scene for a slider's position, again and again while it is dragged."""
    dial.link()
    shown_facts().add(lambda: draw(dial.position).facts)
    feed = remembered(f"feed {key}", lambda: DialFeed(dial, draw), (dial, dial.revision))
    feed.draw = draw
    state = DialState(dial.id, dial.label, dial.values, dial.position)
    message = _fed_by(feed, _message(viewpoint, key, pointer))
    _mount(viewpoint, key, replace(message, dial=state), pointer)


def _message(viewpoint: Viewpoint, key: str, pointer: Pointer | None) -> StageMessage:
    mode: PointerMode = "select"
    if pointer is not None:
        mode = "brush" if pointer.is_brush else "pick"
    return StageMessage(viewpoint.selection, _answered().get(key, 0), mode, viewpoint.layout)


def _fed_by(feed: Feed, message: StageMessage) -> StageMessage:
    return replace(message, feed=feed.token, stamp=time.monotonic())


def _answered() -> dict[str, int]:
    """For each stage, when the last pointing that has been handled took place."""
    return remembered("answered points", dict)


def _mount(viewpoint: Viewpoint, key: str, message: StageMessage, pointer: Pointer | None) -> None:
    def point(event: PointEvent) -> None:
        _answered()[key] = event.at
        if pointer is None or event.is_search:
            viewpoint.selection = event.names
        elif event.names:
            pointer.receive(event.names)

    mount("stage", key, message, PointEvent, point)
