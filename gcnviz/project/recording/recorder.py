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
from gcnviz.graphs.graph import Dataset, Floats, GraphSet
from gcnviz.project.loading import PATH_READ, load
from gcnviz.project.recording.passes import PassLog
from gcnviz.project.recording.recording import Recording
from gcnviz.project.recording.splits import with_split
from gcnviz.project.saving import save_project

_LARGEST = 1e30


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
        split: the column of the masks that the model trains on, or a mapping from "train",
            "validation" and "test" to row numbers.
    """

    def __init__(
        self,
        model: nn.Module,
        graph: Any,
        layers: Sequence[str],
        *,
        split: int | str | Mapping[str, Any] | None = None,
    ) -> None:
        modules = dict(model.named_modules())
        names = list(dict.fromkeys([layers] if isinstance(layers, str) else layers))
        if unknown := [repr(name) for name in names if name not in modules] or (
            [] if names else ["to record"]
        ):
            choices = ", ".join([name for name in modules if name][:20])
            raise UserError(f"The model has no layer {unknown[0]}; choose from {choices}.")
        data = load(graph)
        self._recording = Recording(*with_split(_what_is_predicted(data), split))
        self._inputs = [PATH_READ[data]] if data in PATH_READ else []
        self._layers = {name: modules[name] for name in names}

        self._log = log = PassLog()
        model.register_forward_pre_hook(_Latest(log.model_begins))
        for name, layer in self._layers.items():
            layer.register_forward_hook(_Latest(partial(log.layer_ends, name)))
        model.register_forward_hook(_Latest(log.model_ends), always_call=True)

    def step(self, output: Any = None, loss: float | Tensor | None = None) -> None:
        """Keep one epoch: the layers of the pass that gave `output`, or else of the latest."""
        output = None if output is None else torch.as_tensor(output)
        found = self._log.behind(output)
        if silent := [name for name in self._layers if found.layers.get(name) is None]:
            raise UserError(
                f"Layer {silent[0]!r} has given no tensor yet; call step() after the forward pass."
            )
        self._recording.add(
            {name: self._rows(found.layers[name], f"Layer {name!r}") for name in self._layers},
            None if output is None else self._rows(output, "The output"),
            None if loss is None else float(loss.detach() if isinstance(loss, Tensor) else loss),
            {name: np.nan_to_num(_to_array(each)) for name, each in found.weights.items()},
            [_gradient_norm(layer) for layer in self._layers.values()],
        )
        if found.is_training:
            self._recording.note(
                "The model was recorded in training mode, so any dropout is in its layers and "
                "lowers its scores. To see it without, record a pass after model.eval()."
            )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a project file. Recording can go on afterwards."""
        if not self._recording.run.snapshots:
            raise UserError("Nothing has been recorded; call step() after a forward pass first.")
        save_project(self._recording.project, Path(path).expanduser(), self._inputs)

    def _rows(self, values: Any, what: str) -> Floats:
        """One row for each node or graph. Further dimensions, such as heads, lie side by side."""
        array, data = _to_array(values), self._recording.data
        if isinstance(data, GraphSet):
            count, noun = len(data), "graph"
            if array.ndim and len(array) == data.union.node_count != count:
                self._recording.note(
                    f"{what} has a row for each node, and is shown as each graph's mean."
                )
                totals = np.add.reduceat(array.reshape(len(array), -1), data.offsets[:-1])
                array = totals / np.diff(data.offsets).astype(np.float32)[:, None]
        else:
            count, noun = data.node_count, "node"
        array = array[0] if array.ndim > 2 and array.shape[:2] == (1, count) else array
        if not array.ndim or len(array) != count or not array.size:
            raise UserError(
                f"{what} has the shape {array.shape}; it needs {count:,} rows, one a {noun}."
            )
        # The user's training must go on, so a diverged epoch is noted and not refused.
        if not (np.abs(array) < _LARGEST).all():
            self._recording.note("Some recorded values were NaN or infinite, and are shown as 0.")
            array = np.where(np.abs(array) < _LARGEST, array, 0)
        return array.reshape(count, -1)


def _what_is_predicted(data: Dataset) -> Dataset:
    """A batch whose labels are on its nodes is recorded as the one graph that the model sees."""
    if isinstance(data, GraphSet) and data.table.columns.empty:
        return data.union if data.union.target or data.union.numeric_target else data
    return data


def _gradient_norm(layer: nn.Module) -> float:
    """NaN if its weights have no gradients."""
    norms = [each.grad.norm().item() for each in layer.parameters() if each.grad is not None]
    return math.hypot(*norms) if norms else math.nan


def _to_array(values: Tensor) -> Floats:
    return values.detach().to_dense().to("cpu", torch.float32, copy=True).numpy()
