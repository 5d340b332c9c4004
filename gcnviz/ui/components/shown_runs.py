"""The run that Train and Layers share, with any that is beside it, and how they are staged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import streamlit as st

from gcnviz.figures.training.curves import OtherRuns
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.figures.training.side_by_side import DrawOne, SideBySide, snapshots_at
from gcnviz.graphs.layout import positions_of
from gcnviz.live.player import Player
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.choosing import let_validation_choose
from gcnviz.ui.components.group_panel import group_panel, selected_group
from gcnviz.ui.components.stage import SELECT, AboutNode, Pointer, effort_for, live_stage
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.training.kept_runs import KeptRun
from gcnviz.ui.session.workspace import Workspace

_MOST_FAINT = 5


@dataclass(frozen=True)
class ShownRuns:
    """`entries` has the open run, and then any beside it. Each has its own `scenes`."""

    workspace: Workspace
    player: Player
    entries: Sequence[KeptRun]
    scenes: Sequence[RunScenes]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        let_validation_choose(workspace)
        with st.spinner("Building the model…", show_time=True):
            player, runs = workspace.training(), workspace.runs
            player.catch_up()
            entries = [each for each in (runs.current, runs.partner_on(workspace.data)) if each]
            scenes = [_scenes(workspace, side, entry) for side, entry in enumerate(entries)]
        for each in scenes:
            each.projector.effort = effort_for(player)
        return cls(workspace, player, entries, scenes)

    @property
    def run(self) -> Run:
        return self.entries[0].run

    @property
    def snapshot(self) -> Snapshot:
        """The open run's, at the epoch on the screen."""
        return snapshots_at(self.player.runs, self.player.cursor)[0]

    def others(self) -> OtherRuns:
        """The latest of the runs on this graph and on its edited copies, pinned ones first."""
        names, lineage = self.workspace.runs.names(), self.workspace.document.lineage
        earlier = [
            each
            for each in reversed(names)
            if each.document.lineage == lineage and each not in self.entries
        ]
        earlier.sort(key=lambda each: not each.is_pinned)
        return OtherRuns(
            {names[each]: each.run for each in earlier[:_MOST_FAINT]},
            lambda: {names[each]: each.run for each in self.entries},
        )

    def stage(
        self,
        key: str,
        draw_about: Callable[[Sequence[str]], DrawOne],
        pointer: Pointer = SELECT,
        *,
        can_search: bool = False,
        reports_rest: bool = False,
    ) -> None:
        """`draw_about` is given the names of the selected nodes."""
        names = self.workspace.runs.names()
        titles = [names[each] for each in self.entries]
        draw = AboutNode(lambda selected: SideBySide(draw_about(selected), self.scenes, titles))
        viewpoint, scenes = self.workspace.viewpoint, self.scenes[0]
        group = selected_group(viewpoint, scenes) if pointer is SELECT else np.zeros(0, int)
        # The stage is in the first column either way, so it is not remounted.
        pictures, *beside = st.columns([2, 1] if len(group) else 1)
        with pictures:
            reports_rest = reports_rest or bool(beside)
            live_stage(
                viewpoint,
                self.player,
                draw,
                key,
                pointer,
                can_search=can_search,
                reports_rest=reports_rest,
            )
        for column in beside:
            with column:
                names_of_all = scenes.drawing.names
                group_panel(
                    viewpoint, self.workspace.data, self.run, self.snapshot, group, names_of_all
                )


def _scenes(workspace: Workspace, side: int, entry: KeptRun) -> RunScenes:
    data = workspace.data
    places = b"" if workspace.has_set_open else positions_of(workspace.graph).tobytes()
    version = (entry.number, data.content_key, places)
    if entry.data.content_key != data.content_key:
        data = entry.data
    return remembered(f"run scenes {side}", lambda: RunScenes(data, entry.run), version)
