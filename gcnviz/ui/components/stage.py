"""The canvas view that every page draws graphs and embeddings with, still or live."""

import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial

from gcnviz.analysis.embeddings.projection import Effort, Way
from gcnviz.figures.scene import Scene, Thumbnail
from gcnviz.live.pace import PACE
from gcnviz.live.player import SPEEDS, USUAL_SPEED, Player
from gcnviz.ui.components.controls import linked, one_of
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.feed import DialFeed, Feed
from gcnviz.ui.components.messages import (
    DialState,
    PointerMode,
    StageEvent,
    StageMessage,
    TransportState,
)
from gcnviz.ui.components.mount import mount
from gcnviz.ui.components.run_feed import Draw, DrawAbout, RunFeed
from gcnviz.ui.session.state import pending_controls, presentation, remembered, screen, shown_facts
from gcnviz.ui.session.viewpoint import Viewpoint


@dataclass(frozen=True)
class Pointer:
    """What pointing at nodes does. `receive` gets those that are picked, or crossed by a brush."""

    mode: PointerMode = "select"
    receive: Callable[[list[str]], None] = lambda _: None


SELECT, FOCUS = Pointer("select"), Pointer("focus")
EFFORT: ContextVar[Effort | None] = ContextVar("effort", default=None)
"""While a run is filmed for its replay page, what the maps get, whatever its player does."""


@dataclass(frozen=True)
class AboutNode:
    """A live picture of the selected node. It follows a click before the page has run again."""

    draw_about: DrawAbout


def stage(
    viewpoint: Viewpoint,
    scene: Scene,
    key: str,
    height: int | None = None,
    pointer: Pointer = SELECT,
) -> None:
    """Draw a scene, by default down to the bottom of the window."""
    shown_facts().add(lambda: scene.facts)
    if height is not None:
        height = presentation().height(height)
    message = _message(viewpoint, key, pointer)
    _mount(
        viewpoint,
        key,
        replace(message, scene=presentation().trimmed(scene), height=height),
        pointer,
    )


def live_stage(
    viewpoint: Viewpoint,
    player: Player,
    draw: Draw | AboutNode,
    key: str,
    pointer: Pointer = SELECT,
    *,
    can_search: bool = False,
    reports_rest: bool = False,
) -> None:
    """Draw runs as they train, under Play, Pause, Step, Reset and a slider over the epochs."""
    look, whole = presentation(), draw.draw_about if isinstance(draw, AboutNode) else lambda _: draw

    def draw_about(selected: Sequence[str]) -> Draw:
        return lambda runs, epoch: look.trimmed(whole(selected)(runs, epoch))

    screen().film = (player, draw_about(viewpoint.selection))
    feed = remembered(f"feed {key}", lambda: RunFeed(player, viewpoint, draw_about), player)
    feed.redefine(draw_about)
    screen().feed = feed
    player.speed = linked(player.speed, USUAL_SPEED, partial(one_of, "Speed", SPEEDS), id="Speed")
    if pending_controls().starts_playing and not player.is_finished:
        player.play()
    shown_facts().add(feed.facts)
    transport = TransportState(list(SPEEDS), can_search, isinstance(draw, AboutNode), reports_rest)
    message = _fed_by(feed, _message(viewpoint, key, pointer))
    _mount(
        viewpoint,
        key,
        replace(message, transport=transport, hides_controls=look.hides("Play")),
        pointer,
    )


def linked_way(viewpoint: Viewpoint) -> Way:
    """For a view of embeddings, whose stage has the buttons that choose it."""
    parse = partial(one_of, "Projection", ("map", "PCA"))
    viewpoint.way = linked(viewpoint.way, "", parse, id="Projection")
    return viewpoint.way


def effort_for(player: Player) -> Callable[[], Effort]:
    return lambda: EFFORT.get() or Effort(player.is_moving, PACE.share_for_a_map())


def dial_stage(
    viewpoint: Viewpoint,
    dial: Dial,
    draw: Callable[[int], Scene],
    key: str,
    pointer: Pointer = SELECT,
    strip: tuple[Thumbnail, ...] = (),
) -> None:
    """Draw the scene for a slider's position, again and again while it is dragged."""
    dial.link()
    shown_facts().add(lambda: draw(dial.position).facts)
    feed = remembered(f"feed {key}", lambda: DialFeed(dial, draw), (dial, dial.revision))
    look = presentation()
    feed.draw = lambda position: look.trimmed(draw(position))
    state = DialState(dial.label, dial.values, dial.position, strip)
    message = _fed_by(feed, _message(viewpoint, key, pointer))
    _mount(
        viewpoint, key, replace(message, dial=state, hides_controls=look.hides(dial.id)), pointer
    )


def _message(viewpoint: Viewpoint, key: str, pointer: Pointer) -> StageMessage:
    answers = _answered().get(key, 0)
    return StageMessage(viewpoint.selection, answers, pointer.mode, viewpoint.layout)


def _fed_by(feed: Feed, message: StageMessage) -> StageMessage:
    return replace(message, feed=feed.token, stamp=time.monotonic())


def _answered() -> dict[str, int]:
    """For each stage, when the last event that has been handled took place."""
    return remembered("answered events", dict)


def _mount(viewpoint: Viewpoint, key: str, message: StageMessage, pointer: Pointer) -> None:
    def receive(event: StageEvent) -> None:
        answered = _answered().get(key, 0)
        _answered()[key] = event.at
        if event.selection is not None:
            viewpoint.selection = event.selection
        viewpoint.way = event.way or viewpoint.way
        for at, names in event.picks:
            if at > answered and names:
                pointer.receive(names)

    mount("stage", key, message, StageEvent, receive)
