"""Recording the layers of any torch module while it trains."""

import math
import os
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, GraphSet, row_count, whole_graph
from gcnviz.project.loading import inputs_of, load
from gcnviz.project.recording.batches import Placement
from gcnviz.project.recording.epoch import Epoch
from gcnviz.project.recording.finder import GraphFinder
from gcnviz.project.recording.numbers import as_number, as_numbers, row_numbers
from gcnviz.project.recording.pairs import labelled_pairs
from gcnviz.project.recording.passes import Pass, PassLog
from gcnviz.project.recording.subject import recording_of
from gcnviz.project.recording.values import edges_as_listed, own_metrics, placed_values
from gcnviz.project.saving import save_project
from gcnviz.sources.geometric import as_array, is_geometric
from gcnviz.sources.objects import graphs_in
from gcnviz.training.details import Details
from gcnviz.training.run import Metrics

_IN_TRAINING_MODE = (
    "A pass was recorded in training mode, so any dropout is in its layers and its output. To see "
    "it without, record a pass after model.eval()."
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
        with _sparing_random_numbers():
            graph = graphs_in(graph) or graph  # A data set makes its graphs anew each time.
        data = load(graph)
        self._inputs = inputs_of(data)
        self._edges = edges_as_listed(graph, data)
        self._graphs = data if isinstance(data, GraphSet) else None
        self.recording = recording_of(data, task, split)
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
        output = _as_tensor(output)
        found = self._log.of_batch(output)
        at = self._placement_of(batch, found)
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
        recording, output = self.recording, _as_tensor(output)
        if not all(each is None or isinstance(each, Mapping) for each in (metrics, values)):
            raise UserError('metrics and values need names, as in values={"mask": mask}.')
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
            found = self._log.behind(output)
            if is_alone and self._has_the_last_weights(found):
                recording.add_values(details)
                return
            epoch = Epoch(recording.data)
            epoch.take(found, list(self._layers), everything)
            self._check_the_order()
        elif not is_on_pairs and (whole := self._log.that_gave(output)):
            # The script trains on batches and evaluates on everything, so it has seen every row.
            epoch.take(whole, list(self._layers), everything)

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

    def _placement_of(self, batch: Any, found: Pass) -> Placement:
        data, graphs = self.recording.data, self._graphs
        if not is_geometric(batch):
            rows = row_numbers(batch, row_count(data), "A batch")
            heights = [len(layer) for layer in found.layers.values() if layer is not None]
            # With labels on a set's nodes, the numbers are of nodes if the layers have as many.
            if graphs is None or graphs is data or len(rows) in heights:
                return Placement.of_rows(data, rows)
            rows = row_numbers(rows, len(graphs), "A batch")
        elif graphs is None:
            return Placement.of_subgraph(data, batch)
        else:
            self._finder = self._finder or GraphFinder(graphs, self.recording.run)
            rows = self._finder(batch)
        of_graphs = Placement.of_rows(graphs, rows)
        return of_graphs if isinstance(data, GraphSet) else Placement.of_rows(data, of_graphs.nodes)

    def _check_the_order(self) -> None:
        """One shuffled batch may hold a whole set, and its rows would pass for the set's own."""
        own, log = self._edges, self._log
        given = log.edge_index if log.model_edges is None else log.model_edges
        if self._graphs is None or own is None or given is None or given.shape != own.shape:
            return
        keys = [self._graphs.union.node_count, 1]
        if not np.array_equal(np.sort(keys @ own), np.sort(keys @ as_array(given))):
            raise UserError("The model got the graphs in another order; call add(batch) first.")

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


@contextmanager
def _sparing_random_numbers() -> Iterator[None]:
    """A data set's transform may draw some, and training must get the same ones as without us."""
    of_python, of_numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)  # noqa: NPY002


def _as_tensor(output: Any) -> Tensor | None:
    if output is None or isinstance(output, Tensor):
        return output
    return torch.from_numpy(as_numbers(output, "The output").copy())


def _gradient_norm(layer: nn.Module) -> float:
    """NaN if its weights have no gradients."""
    norms = [each.grad.norm().item() for each in layer.parameters() if each.grad is not None]
    return math.hypot(*norms) if norms else math.nan


def _as_arrays(weights: Mapping[str, Tensor]) -> dict[str, Floats]:
    arrays = {name: as_array(each).astype(np.float32, copy=False) for name, each in weights.items()}
    return {k: a if np.isfinite(a).all() else np.nan_to_num(a) for k, a in arrays.items()}
