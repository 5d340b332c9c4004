"""The same view of two runs, with the nodes on which they disagree marked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gcnviz.figures.scene import ByValue, Marks, Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.figures.training.scores import run_facts
from gcnviz.graphs.graph import Graph, Mask
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot, unseen_in

DrawOne = Callable[[RunScenes, Run, Snapshot], Scene]
_SPREADS_APART = 0.5


@dataclass(frozen=True)
class SideBySide:
    """Draws one run, or two, each with its own `scenes` and under its name."""

    draw: DrawOne
    scenes: Sequence[RunScenes]
    names: Sequence[str]

    def __call__(self, runs: Sequence[Run], epoch: int) -> Scene:
        snapshots = snapshots_at(runs, epoch)
        if len(runs) == 1:
            return self.draw(self.scenes[0], runs[0], snapshots[0])
        shown = min((each.epoch for each in snapshots), key=lambda at: abs(at - epoch))
        label, is_disputed = disagreement(runs, snapshots)
        sides = []
        for side, name in enumerate(self.names):
            scene = self.draw(self.scenes[side], runs[side], snapshots[side])
            if scene.epoch != shown:
                name += f", at epoch {scene.epoch:,}"
            if is_disputed is not None and shown and not _shows_signals(scene):
                scene = self._marked(scene, label, is_disputed)
            sides.append(replace(scene, title=name, columns=_columns_in_half(scene)))
        one, other = sides
        facts = dict(one.facts)
        if not runs[1].settings.model_record.reads_edges:
            facts["mlp_score"] = run_facts(runs[1], snapshots[1].epoch).get("test_score", "–")
        warning, is_settling = one.warning or other.warning, one.is_settling or other.is_settling
        return replace(
            one, beside=other, epoch=shown, facts=facts, warning=warning, is_settling=is_settling
        )

    def _marked(self, scene: Scene, label: str, is_disputed: Mask) -> Scene:
        """Mark the first panel and the embeddings. A panel may show only some points, or others."""
        names = self.scenes[0].drawing.names
        noun = "nodes" if isinstance(self.scenes[0].data, Graph) else "graphs"
        label = f"{label} on {is_disputed.sum():,} of {len(names):,} {noun}"
        panels = list(scene.panels)
        for place, panel in enumerate(panels):
            if place and not panel.axes:
                continue
            own = is_disputed
            if panel.drawing.names is not names:
                own = pd.Index(panel.drawing.names).isin(pd.Index(names)[is_disputed])
            panels[place] = replace(panel, boxes=Marks(label, np.flatnonzero(own)))
        return replace(scene, panels=tuple(panels))


def snapshots_at(runs: Sequence[Run], epoch: int) -> list[Snapshot]:
    """Two runs may have kept different epochs, and the one with more to choose from gives way."""
    nearest = [run.snapshot_near(epoch) for run in runs]
    if epoch > min(run.epoch for run in runs):
        return nearest
    farthest = max((each.epoch for each in nearest), key=lambda at: abs(at - epoch))
    return [run.snapshot_near(farthest) for run in runs]


def _shows_signals(scene: Scene) -> bool:
    """Such a scene is not about the answers, and boxes would only hide its colours."""
    is_by_value = bool(scene.panels) and isinstance(scene.panels[0].paint, ByValue)
    return is_by_value and not any(panel.axes for panel in scene.panels)


def _columns_in_half(scene: Scene) -> int:
    """Half of the window is about square, unless tables take the lower part of it."""
    if scene.hero or scene.tables or not scene.panels:
        return scene.columns
    return math.ceil(math.sqrt(len(scene.panels)))


def disagreement(runs: Sequence[Run], snapshots: Sequence[Snapshot]) -> tuple[str, Mask | None]:
    """Where two runs that predict the same thing, for each node or graph, answer differently."""
    one, other = (run.problem for run in runs)
    first, second = (snapshot.output for snapshot in snapshots)
    is_on_pairs = one.pairs is not None or other.pairs is not None
    if is_on_pairs or not first.size or first.shape != second.shape:
        return "", None
    if one.targets is not None and other.targets is not None:
        if list(one.targets) != list(other.targets):
            return "", None
        is_far = np.abs(first - second) > _SPREADS_APART * np.nanstd(one.targets, axis=0)
        return "they differ by over half the target's standard deviation", is_far.any(axis=1)
    is_same_target = np.array_equal(one.classes.codes, other.classes.codes)
    if not (is_same_target and one.classes.names and one.classes.names == other.classes.names):
        return "", None
    is_seen = ~(unseen_in(first) | unseen_in(second))
    return "they disagree", is_seen & (first.argmax(axis=1) != second.argmax(axis=1))
