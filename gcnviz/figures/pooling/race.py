"""The scenes of a pooling race: everyone's embeddings and curves, and the inside of one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gcnviz.analysis.embeddings.projection import Projection, Projector, Way
from gcnviz.analysis.layers.members import Passage, SetInputs, passage
from gcnviz.analysis.outcomes.verdict import verdict
from gcnviz.figures import palette
from gcnviz.figures.numbers import duration
from gcnviz.figures.pooling.inside import inside_a_pooling
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.scene import (
    Axis,
    Drawing,
    Marks,
    Panel,
    Scene,
    Table,
)
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.curves import (
    chart,
    loss_on,
    score_chart,
    score_on,
)
from gcnviz.figures.training.embeddings import embedding_panel, with_projections
from gcnviz.figures.training.unit_names import numbered
from gcnviz.graphs.graph import GraphSet
from gcnviz.settings.poolings import POOLINGS
from gcnviz.training.metrics import METRIC_NAMES, written
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.sweeps.contestants import EDGE_BLIND, contestant_name

# In the order of POOLINGS.
_COLOURS = (
    *("#7B52C7", "#009E73", "#0072B2", "#56B4E9", "#8C6D31"),
    *("#E69F00", "#D55E00", "#99AA22", "#CC79A7"),
)
_OF_THE_TABLE = "The table has each one's best validation score, and its test score then."


class RaceScenes:
    """Draws runs on a set of graphs, of which one `member` is open. Each has a projector."""

    def __init__(
        self, graphs: GraphSet, member: Member, projectors: Mapping[str, Projector]
    ) -> None:
        self._graphs, self._member, self._projectors = graphs, member, projectors
        self._points = Drawing.of_set(graphs)
        self._inputs: dict[str, SetInputs] = {}

    def race(self, runs: Sequence[Run], epoch: int, way: Way = "") -> Scene:
        """The table and the verdict are as they stood at the epoch on the screen."""
        shown, problem = _common_epoch(runs, epoch), runs[0].problem
        so_far = [run.as_of(shown) for run in runs]
        panels = [self._member.as_given(problem)]
        learning = [run for run in runs if run.settings.pooling_record.is_learned]
        hierarchies = [run for run in runs if not run.settings.pooling_record.is_global]
        for run in learning or hierarchies[:1]:
            panels.append(
                self._member.first_step(self._passage(run, run.snapshot_near(shown)), run)
            )

        names = [contestant_name(run.settings) for run in runs]
        projections = [
            self._projectors[name](run, run.snapshot_near(shown), "Graphs", way)
            for name, run in zip(names, runs, strict=True)
        ]
        panels += map(self._embedding, runs, projections)
        named = [(name, _colour(name), run) for name, run in zip(names, runs, strict=True)]
        part = "validation" if runs[0].is_validated else "train"
        losses = chart("Training loss", [(*each, loss_on("train")) for each in named], shown)
        scores = score_chart([(*each, score_on(part)) for each in named], shown)
        # An untrained sum has a huge loss, which would flatten every curve.
        chance = float(np.log(max(len(problem.classes.names), 2)))
        standings = tuple(map(_standing, so_far, runs))
        unnamed = tuple(replace(series, name="") for series in losses.series)
        scene = Scene(
            tuple(panels),
            columns=min(max(math.ceil(len(panels) / 2), 2), 5),
            charts=(
                replace(scores, title=f"{part.capitalize()} {METRIC_NAMES[problem.metric]}"),
                replace(losses, series=unnamed, y=Axis("loss", (0, 2 * chance))),
            ),
            charts_at="beside, narrow",
            tables=(Table(("Pooling", "Val.", "Test", "Weights", "Time"), standings),),
            readout=_readout(so_far, shown),
            footnote=_OF_THE_TABLE if runs[0].is_validated else "",
            epoch=shown,
            facts={"epoch": f"{shown:,}"}
            | {f"{name}_score": reported for name, _, reported, *_ in standings},
        )
        return with_projections(scene, projections)

    def inside(self, runs: Sequence[Run], epoch: int, *, pooling: str, level: int) -> Scene:
        """One pooling's levels side by side, with the matrices and the curves of one."""
        run = next(run for run in runs if contestant_name(run.settings) == pooling)
        snapshot = run.snapshot_near(epoch)
        return inside_a_pooling(self._member, self._passage(run, snapshot), run, snapshot, level)

    def _passage(self, run: Run, snapshot: Snapshot) -> Passage:
        name = contestant_name(run.settings)
        inputs = self._inputs.setdefault(name, SetInputs(self._graphs, run.settings))
        return passage(inputs, snapshot, self._member.number)

    def _embedding(self, run: Run, projection: Projection) -> Panel:
        name, width = contestant_name(run.settings), run.snapshots[0].layers["Graphs"].shape[1]
        paint = outcomes.truth(run.problem)
        panel = embedding_panel(name, self._points, paint, projection, numbered(width))
        return replace(panel, rings=Marks("the open graph", np.array([self._member.number])))


def _colour(contestant: str) -> str:
    if contestant == EDGE_BLIND:
        return palette.MUTED
    return _COLOURS[list(POOLINGS).index(contestant) % len(_COLOURS)]


def _common_epoch(runs: Sequence[Run], epoch: int) -> int:
    """Wider racers keep fewer epochs, and each of those is kept by all the others too."""
    stride, last = max(run.stride for run in runs), max(run.epoch for run in runs)
    return last if epoch >= last else min(round(epoch / stride) * stride, last)


def _readout(runs: Sequence[Run], shown: int) -> str:
    if not shown:
        return "Press Play to start. Click a point to open its graph."
    behind = [run for run in runs if run.epoch < shown and not run.settings.patience]
    if behind:
        names = ", ".join(f"“{contestant_name(run.settings)}”" for run in behind)
        return f"No verdict yet: press Play, and {names} will catch up."
    return verdict(runs)


def _standing(so_far: Run, whole: Run) -> tuple[str, ...]:
    """The best validation score so far and the test's then, the weights, and an epoch's time."""
    scores = (so_far.metrics[so_far.chosen_epoch].score.get("validation"), so_far.test_score)
    validation, reported = ("–" if x is None else written(whole.problem.metric, x) for x in scores)
    time = duration(whole.seconds / whole.epoch) if whole.epoch else "–"
    return contestant_name(whole.settings), validation, reported, f"{whole.parameter_count:,}", time
