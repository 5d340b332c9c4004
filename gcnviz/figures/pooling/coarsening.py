"""One graph coarsened in two ways: by spectral clusters, and by a pooling as it trains."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from gcnviz.analysis.layers.hierarchy import Clustering, collapse_warning
from gcnviz.figures import palette
from gcnviz.figures.pooling import clusters
from gcnviz.figures.scene import Drawing, Scene, Series, Table
from gcnviz.figures.training.curves import level_curves, level_facts
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.settings import Settings
from gcnviz.settings.poolings import DIFFPOOL, MINCUT
from gcnviz.spectral.clusters import normalized_cut
from gcnviz.training.run import Run
from gcnviz.training.tasks.coarsening import as_batch

_TITLES = {DIFFPOOL.name: "DiffPool", MINCUT.name: "MinCut"}


class CoarseningScenes:
    """`spectral` has each node's spectral cluster, of as many as the `settings` have."""

    def __init__(
        self, graph: Graph, classes: Classes, spectral: Integers, settings: Settings
    ) -> None:
        self._graph, self._classes, self._drawing = graph, classes, Drawing.of(graph)
        self._spectral = self._clustering(np.eye(settings.clusters)[spectral])
        record = settings.pooling_record
        assignment = torch.tensor(self._spectral.assignment, dtype=torch.float32)
        level = record.load().pooled(assignment, assignment, as_batch(graph))
        self._loss_name, self._spectral_loss = (
            record.losses[0],
            level.losses[record.losses[0]].item(),
        )

    def __call__(self, runs: Sequence[Run], epoch: int) -> Scene:
        (run,) = runs
        snapshot = run.snapshot_near(epoch)
        ways = {"Spectral": self._spectral}
        ways[_TITLES.get(run.settings.pooling, run.settings.pooling)] = self._clustering(
            snapshot.output
        )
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
        losses, in_use = level_curves(run, 0, snapshot.epoch)
        label, ends = f"spectral's {self._loss_name} loss", np.array(losses.x.limits)
        fixed = Series(label, palette.MUTED, ends, np.full(2, self._spectral_loss), "dashed")
        codes = {name: each.assignment.argmax(axis=1) for name, each in ways.items()}
        return Scene(
            tuple(panels),
            columns=2,
            charts=(replace(losses, series=(*losses.series, fixed)), in_use),
            charts_at="beside, narrow",
            tables=(self._measures(codes),),
            readout=f"Agreement (NMI) with each other {_agreement(*codes.values())}",
            footnote="The table puts each node in its likeliest cluster. Neither sees the classes.",
            warning=collapse_warning(run, snapshot.epoch),
            epoch=snapshot.epoch,
            facts=level_facts(run, 0, snapshot.epoch),
        )

    def _clustering(self, assignment: Floats) -> Clustering:
        return Clustering(
            assignment, assignment, assignment.T @ (self._graph.adjacency @ assignment)
        )

    def _measures(self, found: dict[str, Integers]) -> Table:
        graph, truth = self._graph.ties, self._classes.codes
        known = truth != UNLABELLED
        rows = [
            (
                "Edges cut",
                *(f"{np.count_nonzero(np.diff(own[graph.pairs])):,}" for own in found.values()),
            ),
            ("Normalised cut", *(f"{normalized_cut(graph, own):.3f}" for own in found.values())),
        ]
        if known.sum() > 1:
            agreements = (_agreement(truth[known], own[known]) for own in found.values())
            rows.append(("NMI with the classes", *agreements))
        return Table(("", *found), tuple(rows))


def _agreement(one: Integers, other: Integers) -> str:
    # Slow to import, and the page's other views do without it.
    from sklearn.metrics import normalized_mutual_info_score

    return f"{normalized_mutual_info_score(one, other):.2f}"
