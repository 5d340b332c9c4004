"""Recording the layers of any torch module while it trains."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Floats, GraphSet, row_count, whole_graph
from gcnviz.project.loading import inputs_of, load
from gcnviz.project.recording.batches import Placement
from gcnviz.project.recording.epoch import Epoch
from gcnviz.project.recording.finder import GraphFinder
from gcnviz.project.recording.pairs import labelled_pairs
from gcnviz.project.recording.passes import Pass, PassLog
from gcnviz.project.recording.recording import Recording
from gcnviz.project.recording.splits import row_numbers, with_split
from gcnviz.project.recording.values import as_number, edges_as_listed, own_metrics, placed_values
from gcnviz.project.saving import save_project
from gcnviz.settings import SETTINGS, Task
from gcnviz.sources.geometric import as_array, is_geometric
from gcnviz.sources.objects import graphs_in
from gcnviz.training.details import Details
from gcnviz.training.run import Metrics

_IN_TRAINING_MODE = (
    "The model was recorded in training mode, so any dropout is in its layers and lowers its "
    "scores. To see it without, record a pass after model.eval()."
)


class _Latest:
    """A hook that reports the latest call of a module, and otherwise leaves it alone.

    A model that was saved whole names this class, so it keeps its name and its place.
    """

    def __init__(self, report: Callable[..., None] | None = None) -> None:
        self._report = report

    def __call__(self, *call: Any) -> None:
        if self._report:
            self._report(*call)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy of the model, or a saved one, is not recorded."""
        return _Latest, ()


class Recorder:
    """Keeps what some layers of a model compute for each node, epoch by epoch.

        recorder = gcnviz.Recorder(model, graph, layers=["conv1", "conv2"])
        recorder.step(output=model.eval()(x, edge_index), loss=loss)  # once in each epoch
        recorder.save("run.gcnviz")

    Args:
        graph: anything that `gcnviz.load` takes.
        layers: names in `model.named_modules()`.
        task: such as "link-prediction". By default the labels and the output tell.
        split: the column of the masks that the model trains on, or a mapping from "train",
            "validation" and "test" to row numbers.
    """

    def __init__(
        self,
        model: nn.Module,
        graph: Any,
        layers: Sequence[str],
        task: str | None = None,
        split: int | str | Mapping[str, Any] | None = None,
    ) -> None:
        modules = dict(model.named_modules())
        names = list(dict.fromkeys([layers] if isinstance(layers, str) else layers))
        if unknown := [repr(name) for name in names if name not in modules] or (
            [] if names else ["to record"]
        ):
            choices = ", ".join([name for name in modules if name][:20])
            raise UserError(f"The model has no layer {unknown[0]}; choose from {choices}.")
        self._layers = {name: modules[name] for name in names}
        graph = graphs_in(graph) or graph  # A data set makes its graphs anew each time.
        data = load(graph)
        self._inputs = inputs_of(data)
        self._edges = edges_as_listed(graph, data)
        self._graphs = data if isinstance(data, GraphSet) else None
        self.recording = _recording_of(data, task, split)
        self._finder: GraphFinder | None = None
        self._batches: Epoch | None = None
        self._last_batch: tuple[Pass, Placement] | None = None
        self._log = PassLog(keeps_inputs=isinstance(self.recording.data, GraphSet))
        self._listen_to(model)

    def add(self, batch: Any, output: Any = None, assignment: Any = None) -> None:
        """Keep the forward pass just made, on one mini-batch. `step` then ends the epoch.

        Args:
            batch: a PyTorch Geometric batch, or the row numbers of its nodes or graphs.
            output: what the model predicts for them.
            assignment: a pooling's matrix C, from the batch's nodes to clusters.
        """
        found, at = self._log.latest(), self._placement_of(batch)
        last = self._last_batch
        if last and last[0] is found and not np.array_equal(last[1].rows, at.rows):
            raise UserError("The model has not run since the last batch; call add() after it has.")
        epoch = self._batches or Epoch(self.recording.data)
        epoch.take(found, list(self._layers), at)
        if output is not None:
            epoch.take_output(output, at)
        if assignment is not None:
            epoch.take_assignment(assignment, at)
        self._batches, self._last_batch = epoch, (found, at)

    def step(
        self,
        output: Any = None,
        loss: float | Tensor | None = None,
        metrics: Mapping[str, Any] | None = None,
        pairs: Any = None,
        labels: Any = None,
        values: Mapping[str, Any] | None = None,
    ) -> None:
        """Keep one epoch: the batches added, or the pass that gave `output`, or else the latest.

        Args:
            metrics: your own numbers, to be charted.
            pairs, labels: the 2 × m pairs of nodes that `output` scores, and the truth of each.
            values: by name, a number for each node or edge. Given alone, while the weights are
                still those of the last epoch, they are added to that epoch.
        """
        recording = self.recording
        is_on_pairs = pairs is not None or labels is not None
        if is_on_pairs and (output is None or pairs is None or labels is None):
            raise UserError("To score pairs of nodes, give step() output, pairs and labels.")
        details = self._placed(values or {})
        losses = {} if loss is None else {"train": as_number(loss, "loss")}
        gradients = [_gradient_norm(layer) for layer in self._layers.values()]
        given = Metrics(losses, {}, gradients=gradients, own=own_metrics(metrics or {}))
        epoch, everything = self._batches, Placement.of_all(recording.data)
        if epoch is None:
            is_alone = bool(details) and output is None and not (losses or metrics)
            found = self._log.behind(None if output is None else torch.as_tensor(output))
            if is_alone and self._has_the_last_weights(found):
                recording.add_values(details)
                return
            epoch = Epoch(recording.data)
            epoch.take(found, list(self._layers), everything)

        scores, scored = epoch.output, None
        if is_on_pairs:
            scores = epoch.finite(output)
            scores = scores.reshape(len(scores), -1).copy()
            scored = labelled_pairs(pairs, labels, scores, whole_graph(recording.data).node_count)
        elif output is not None:
            epoch.take_output(output, everything)
            scores = epoch.output
        notes = [*epoch.notes, _IN_TRAINING_MODE] if epoch.is_from_training.any() else epoch.notes
        recording.add(
            epoch.layers,
            scores,
            given,
            weights=_as_arrays(epoch.weights),
            details={**epoch.details, **details},
            pairs=scored,
            notes=notes,
        )
        self._batches = None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a project file. Recording can go on afterwards."""
        if not self.recording.run.snapshots:
            raise UserError("Nothing has been recorded; call step() after a forward pass first.")
        save_project(self.recording.project, Path(path).expanduser(), self._inputs)

    def _listen_to(self, model: nn.Module) -> None:
        log = self._log
        model.register_forward_pre_hook(_Latest(log.model_begins))
        for module in model.modules():
            if type(module).__name__.endswith("Pooling"):
                module.register_forward_hook(_Latest(log.pooling_ends))
        for name, layer in self._layers.items():
            layer.register_forward_hook(_Latest(partial(log.layer_ends, name)))
            register: Any = getattr(layer, "register_edge_update_forward_hook", None)
            if register and hasattr(layer, "heads"):
                register(_Latest(partial(log.attention_ends, name)))
        model.register_forward_hook(_Latest(log.model_ends), always_call=True)

    def _placement_of(self, batch: Any) -> Placement:
        data, graphs = self.recording.data, self._graphs
        if not is_geometric(batch):
            return Placement.of_rows(data, row_numbers(batch, row_count(data), "A batch"))
        if graphs is None:
            return Placement.of_subgraph(data, batch)
        self._finder = self._finder or GraphFinder(graphs, self.recording.run)
        of_graphs = Placement.of_rows(graphs, self._finder(batch))
        return of_graphs if isinstance(data, GraphSet) else Placement.of_rows(data, of_graphs.nodes)

    def _placed(self, values: Mapping[str, Any]) -> Details:
        """Edges are in the order of the graph that was given, or of those that the model gets."""
        edge_lists = [] if self._edges is None else [self._edges]
        if values and self._log.edge_index is not None and self._last_batch is None:
            edge_lists.append(as_array(self._log.edge_index))
        return placed_values(values, self.recording.data, edge_lists)

    def _has_the_last_weights(self, found: Pass) -> bool:
        kept, now = self.recording.run.snapshots, _as_arrays(found.weights)
        if not (kept and now):
            return False
        return all(np.array_equal(each, kept[-1].weights.get(k, ())) for k, each in now.items())


def _recording_of(
    data: Dataset, name: str | None, split: int | str | Mapping[str, Any] | None
) -> Recording:
    task = Task(str(SETTINGS["task"].parse("task", name))) if name else None
    if isinstance(data, GraphSet):
        if not _is_about_graphs(data, task):
            data = data.union
    elif task and task.is_on_graphs:
        raise UserError(f"{task} needs many graphs; give the Recorder a data set or a list.")
    parts = split if isinstance(split, Mapping) else None
    if task and not (task.is_on_nodes or task.is_on_graphs):
        return Recording(data, None, task=task, parts=parts)
    return Recording(*with_split(data, split), task=task, parts=parts)


def _is_about_graphs(graphs: GraphSet, task: Task | None) -> bool:
    """A set whose labels are on its nodes is recorded as the one graph that the model sees."""
    if task:
        return task.is_on_graphs
    has_node_labels = graphs.union.target or graphs.union.numeric_target
    return not (has_node_labels and graphs.table.columns.empty)


def _gradient_norm(layer: nn.Module) -> float:
    """NaN if its weights have no gradients."""
    norms = [each.grad.norm().item() for each in layer.parameters() if each.grad is not None]
    return math.hypot(*norms) if norms else math.nan


def _as_arrays(weights: Mapping[str, Tensor]) -> dict[str, Floats]:
    arrays = {name: as_array(each).astype(np.float32, copy=False) for name, each in weights.items()}
    return {k: a if np.isfinite(a).all() else np.nan_to_num(a) for k, a in arrays.items()}
