"""One graph coarsened in two ways: by spectral clusters, and by DiffPool as it trains."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from gcnviz.analysis.hierarchy import Clustering, collapse_warning
from gcnviz.figures import palette
from gcnviz.figures.pooling import clusters
from gcnviz.figures.scene import Drawing, Scene, Series
from gcnviz.figures.training.curves import level_curves, level_facts
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.pool.diffpool import link_loss
from gcnviz.training.run import Run
from gcnviz.training.tasks.coarsening import as_batch


class CoarseningScenes:
    def __init__(self, graph: Graph, classes: Classes, spectral: Integers, count: int) -> None:
        self._graph, self._classes, self._drawing = graph, classes, Drawing.of(graph)
        self._spectral = self._clustering(np.eye(count)[spectral])
        assignment = torch.tensor(self._spectral.assignment, dtype=torch.float32)
        coarse = torch.tensor(self._spectral.adjacency[None], dtype=torch.float32)
        self._spectral_loss = link_loss(assignment, as_batch(graph), coarse).item()

    def __call__(self, runs: Sequence[Run], epoch: int) -> Scene:
        (run,) = runs
        snapshot, count = run.snapshot_near(epoch), run.settings.clusters
        ways = {"Spectral": self._spectral, "DiffPool": self._clustering(snapshot.output)}
        panels = [
            *(
                clusters.on_the_graph(name, self._drawing, each.membership)
                for name, each in ways.items()
            ),
            *(
                clusters.gathered(f"{name}, coarse", self._drawing, each)
                for name, each in ways.items()
            ),
        ]
        losses, in_use = level_curves(run, 0, count, snapshot.epoch)
        ends = np.array(losses.x.limits)
        fixed = Series(
            "spectral's link loss", palette.MUTED, ends, np.full(2, self._spectral_loss), "dashed"
        )
        return Scene(
            tuple(panels),
            columns=2,
            charts=(replace(losses, series=(*losses.series, fixed)), in_use),
            charts_at="beside, narrow",
            readout=self._agreement(
                {k: each.assignment.argmax(axis=1) for k, each in ways.items()}
            ),
            warning=collapse_warning(run, snapshot.epoch, [count]),
            epoch=snapshot.epoch,
            facts=level_facts(run, 0, snapshot.epoch),
        )

    def _clustering(self, assignment: Floats) -> Clustering:
        return Clustering(
            assignment, assignment, assignment.T @ (self._graph.adjacency @ assignment)
        )

    def _agreement(self, found: dict[str, Integers]) -> str:
        # Slow to import, and the page's other views do without it.
        from sklearn.metrics import normalized_mutual_info_score

        said = (
            f"Agreement (NMI) with each other {normalized_mutual_info_score(*found.values()):.2f}"
        )
        known = self._classes.codes != UNLABELLED
        if known.sum() < 2:
            return said
        scores = (
            f"{name} {normalized_mutual_info_score(self._classes.codes[known], codes[known]):.2f}"
            for name, codes in found.items()
        )
        return f"{said}; with the classes, which neither sees: {', '.join(scores)}"
