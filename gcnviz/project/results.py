"""`gcnviz.train` and `gcnviz.load_run`: a run's numbers as DataFrames and arrays."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from gcnviz.analysis.embeddings.projection import Projector
from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, whole_graph
from gcnviz.project.exports import predictions_table
from gcnviz.project.file import Project, read_project
from gcnviz.project.loading import Location, inputs_of, load_like, load_with_settings
from gcnviz.project.predicting import TrainedModel
from gcnviz.project.saving import save_project
from gcnviz.settings.option import Value
from gcnviz.sources.files.file import File
from gcnviz.training.details import Detail
from gcnviz.training.run import SNAPSHOT_BUDGET, Run
from gcnviz.training.scores import train_to_the_end
from gcnviz.training.snapshot import Snapshot


class Result:
    """A finished run, of gcnviz's model or of your own.

    An `epoch` is by default the one whose score is reported. A `layer` is a name, or a number
    from 1, or from −1 for the last.
    """

    def __init__(self, project: Project, inputs: Sequence[Path] = ()) -> None:
        assert project.run is not None
        self._project, self._inputs = project, inputs
        self._run: Run = project.run

    def __repr__(self) -> str:
        run = self._run
        scores = run.metrics[run.chosen_epoch].score.items()
        said = "".join(f", {part} {run.problem.metric} {value:.4f}" for part, value in scores)
        layers = ", ".join(run.snapshots[0].layers)
        return f"<Result at epoch {run.chosen_epoch} of {run.epoch}{said}; layers {layers}>"

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each epoch, with columns such as `test_loss`, `test_accuracy` and your own."""
        metrics, metric = self._run.metrics, self._run.problem.metric
        losses = pd.DataFrame([dict(each.loss) for each in metrics]).add_suffix("_loss")
        scores = pd.DataFrame([dict(each.score) for each in metrics]).add_suffix(f"_{metric}")
        table = pd.DataFrame({"epoch": range(len(metrics))}).join([losses, scores])
        own = pd.DataFrame([dict(each.own) for each in metrics])
        return table.join(own.rename(columns={name: f"{name} (own)" for name in table}))

    def predictions(self, epoch: int | None = None) -> pd.DataFrame:
        """A row for each node, pair or graph: its part of the split, the truth and the answer."""
        snapshot = self._snapshot(epoch)
        if not snapshot.output.size:
            raise UserError(f"Epoch {snapshot.epoch} has no output that fits the labels.")
        return predictions_table(self._project.data, self._run.problem, snapshot)

    def embeddings(self, layer: str | int, epoch: int | None = None) -> Floats:
        """A row for each node, or each graph. One that a recording has not seen is NaN."""
        snapshot, name = self._snapshot(epoch), self._name_of(layer)
        return snapshot.of_kind(Detail.NODE_LAYER).get(name, snapshot.layers[name]).copy()

    def projection(self, layer: str | int, epoch: int | None = None) -> Floats:
        """Those rows in two dimensions, as the app would draw them."""
        run, snapshot, name = self._run, self._snapshot(epoch), self._name_of(layer)
        if name in (by_node := snapshot.of_kind(Detail.NODE_LAYER)):
            run, snapshot = run.copy(), replace(snapshot, layers=by_node, maps={})
            run.snapshots = [snapshot]
        return Projector().settled(run, snapshot, name).points.copy()

    def predict(
        self, source: Any, nodes: Location | pd.DataFrame | None = None, **roles: Value
    ) -> pd.DataFrame:
        """Apply the model to anything that `load` takes. The table's `attrs["notes"]` has notes.

        A new category or an extra column is also a warning.
        """
        model = TrainedModel.of(self._project)
        model.check_it_carries_over()
        data = load_like(model.graph, source, nodes, roles)
        predictions = model.predict(data)
        for note in predictions.notes[len(whole_graph(data).notes) :]:
            warnings.warn(note, stacklevel=2)
        predictions.table.attrs["notes"] = list(predictions.notes)
        return predictions.table

    def save(self, path: Location) -> None:
        """Write a project file."""
        save_project(self._project, Path(path).expanduser(), self._inputs)

    def _snapshot(self, epoch: int | None) -> Snapshot:
        run = self._run
        if epoch is None:
            return run.chosen
        if not (isinstance(epoch, Integral) and -run.epoch - 1 <= epoch <= run.epoch):
            raise UserError(f"There is no epoch {epoch!r}; choose from 0 to {run.epoch}.")
        wanted = epoch % (run.epoch + 1)
        if (found := run.snapshot_near(wanted)).epoch != wanted:
            raise UserError(
                f"Epoch {wanted} was thinned out to save memory; the nearest is {found.epoch}."
            )
        return found

    def _name_of(self, layer: str | int) -> str:
        names = list(self._run.snapshots[0].layers)
        known: dict[str | int, str] = {name: name for name in names}
        for place, name in enumerate(names):
            known[place + 1] = known[place - len(names)] = name
        if not isinstance(layer, str | Integral) or layer not in known:
            raise UserError(
                f"There is no layer {layer!r}; choose from {', '.join(map(repr, names))}, or "
                "count them from 1."
            )
        return known[layer]


def train(
    source: Any,
    nodes: Location | pd.DataFrame | None = None,
    data_dir: Location | None = None,
    **settings: Value,
) -> Result:
    """Train as the command `gcnviz train` does, with one seed, on anything that `load` takes."""
    data, chosen = load_with_settings(source, nodes, data_dir, settings)
    threads = torch.get_num_threads()
    try:
        # Training takes one thread, and the caller gets its own number back.
        with threadpool_limits(1):
            trainer = train_to_the_end(data, chosen, budget=SNAPSHOT_BUDGET)
    finally:
        torch.set_num_threads(threads)
    run = trainer.run
    return Result(Project(data, run.settings, run, trainer.checkpoint()), inputs_of(data))


def load_run(path: Location) -> Result:
    """Read the run of a project file, or a recording."""
    project = read_project(File.at(Path(path).expanduser()))
    if project.run is None:
        raise UserError(f"{path} holds no run; train on it, or read its graph with load().")
    return Result(project)
