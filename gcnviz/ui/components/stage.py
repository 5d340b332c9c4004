"""The canvas view that every page draws graphs and embeddings with, still or live."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gcnviz.figures.scene import Scene
from gcnviz.live.player import SPEEDS, Player
from gcnviz.ui.components.feed import Dial, DialFeed, Draw, DrawAbout, Feed, RunFeed
from gcnviz.ui.components.mount import mount
from gcnviz.ui.session.state import board, kept
from gcnviz.ui.session.workspace import Workspace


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
    workspace: Workspace,
    scene: Scene,
    key: str,
    height: int | None = None,
    pointer: Pointer | None = None,
) -> None:
    """Draw a scene, by default down to the bottom of the window."""
    board().fact_sources.append(lambda: scene.facts)
    _mount(workspace, key, {"scene": scene, "height": height and board().height(height)}, pointer)


def live_stage(
    workspace: Workspace,
    player: Player,
    draw: Draw | AboutNode,
    key: str,
    pointer: Pointer | None = None,
    *,
    can_search: bool = False,
) -> None:
    """Draw runs as they train, under Play, Pause, Step, Reset and a slider over the epochs."""
    draw_about = draw.draw_about if isinstance(draw, AboutNode) else lambda _: draw
    feed = kept(f"feed {key}", lambda: RunFeed(player, draw_about), player)
    feed.draw_about = draw_about
    if board().starts_playing and not player.is_finished:
        player.play()
    board().fact_sources.append(
        lambda: draw_about(workspace.selected)(player.runs, player.cursor).facts
    )
    controls = {
        "speeds": list(SPEEDS),
        "cursor": player.cursor,
        "canSearch": can_search,
        "isAboutNode": isinstance(draw, AboutNode),
    }
    _mount(workspace, key, _fed_by(feed) | controls, pointer)


def dial_stage(
    workspace: Workspace,
    dial: Dial,
    draw: Callable[[int], Scene],
    key: str,
    pointer: Pointer | None = None,
) -> None:
    """Draw the scene for a slider's position, again and again while it is dragged."""
    dial.link(board())
    board().fact_sources.append(lambda: draw(dial.position).facts)
    feed = kept(f"feed {key}", lambda: DialFeed(dial, draw), (dial, dial.revision))
    feed.draw = draw
    _mount(workspace, key, _fed_by(feed) | {"dial": dial}, pointer)


def _fed_by(feed: Feed) -> dict[str, Any]:
    """The stamp makes every run of the page a change, after which the browser asks for a frame."""
    return {"feed": feed.token, "stamp": time.monotonic()}


def _mount(
    workspace: Workspace, key: str, message: dict[str, Any], pointer: Pointer | None
) -> None:
    answered: dict[str, int] = kept("answered points", dict)

    def point(event: dict[str, Any]) -> None:
        answered[key] = event["at"]
        if pointer is None or event["isSearch"]:
            workspace.selection = event["names"]
        elif event["names"]:
            pointer.receive(event["names"])

    mode = "select" if pointer is None else "brush" if pointer.is_brush else "pick"
    shared = {
        "selection": workspace.selection,
        "answers": answered.get(key, 0),
        "pointer": mode,
        "layout": workspace.layout_revision,
    }
    mount("stage", key, message | shared, {"point": point})
