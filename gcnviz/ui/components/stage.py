"""The canvas view that every page draws graphs and embeddings with, still or live."""

import time
from collections.abc import Callable
from typing import Any

from gcnviz.figures.scene import Scene
from gcnviz.training.player import SPEEDS, Player
from gcnviz.ui.components.feed import Draw, Feed
from gcnviz.ui.components.mount import mount
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace


def stage(
    workspace: Workspace,
    scene: Scene,
    key: str,
    height: int | None = None,
    on_click: Callable[[str], None] | None = None,
) -> None:
    """Draw a scene, by default down to the bottom of the window.

    A click selects a node on every page, unless `on_click` takes its name instead.
    """
    _mount(workspace, key, {"scene": scene, "height": height}, on_click)


def live_stage(workspace: Workspace, player: Player, draw: Draw, key: str) -> None:
    """Draw runs as they train, under Play, Pause, Step, Reset and a slider over the epochs."""
    feed = kept(f"feed {key}", lambda: Feed(player, draw), player)
    feed.draw = draw
    # The stamp makes every run of the page a change, after which the browser asks for a frame.
    _mount(workspace, key, {"feed": feed.token, "speeds": list(SPEEDS), "stamp": time.monotonic()})


def _mount(
    workspace: Workspace,
    key: str,
    message: dict[str, Any],
    on_click: Callable[[str], None] | None = None,
) -> None:
    def select(event: dict[str, Any]) -> None:
        if on_click is None:
            workspace.selected = event["name"]
        elif event["name"] is not None:
            on_click(event["name"])

    shared = {
        "selected": workspace.selected,
        "selects": on_click is None,
        "layout": workspace.layout_revision,
    }
    mount("stage", key, message | shared, {"select": select})
