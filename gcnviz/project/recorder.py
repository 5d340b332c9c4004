"""Recording the layers of any torch module while it trains."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.project.file import Project, save_project
from gcnviz.project.loading import load
from gcnviz.project.recordings import new_recording, record

_MOST_WEIGHTS, _LARGEST = 1_000_000, 1e30


class _Latest:
    """A forward hook that keeps a layer's last output, and otherwise leaves the model alone."""

    def __init__(self) -> None:
        self.output: Tensor | None = None

    def __call__(self, module: nn.Module, inputs: object, output: object) -> None:
        # An attention layer may return its coefficients too.
        first = output[0] if isinstance(output, tuple | list) and output else output
        # A copy, since an activation may go on to work in place.
        self.output = first.detach().clone() if isinstance(first, Tensor) else None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy of the model, or a saved one, takes nothing recorded with it."""
        return _Latest, ()


class Recorder:
    """Keeps what some layers of a model compute for each node, epoch by epoch.

        recorder = gcnviz.Recorder(model, graph, layers=["conv1", "conv2"])
        recorder.step(output=logits, loss=loss)  # once in each epoch, after the forward pass
        recorder.save("run.gcnviz")

    `graph` is anything that `gcnviz.load` takes. `layers` are names in `model.named_modules()`.
    """

    def __init__(self, model: nn.Module, graph: Any, layers: Sequence[str]) -> None:
        data, modules = load(graph), dict(model.named_modules())
        names = list(dict.fromkeys([layers] if isinstance(layers, str) else layers))
        if not isinstance(data, Graph):
            raise UserError("A Recorder follows the nodes of one graph; give one graph of the set.")
        if unknown := [repr(name) for name in names if name not in modules] or (
            [] if names else ["to record"]
        ):
            choices = ", ".join([name for name in modules if name][:20])
            raise UserError(f"The model has no layer {unknown[0]}; choose from {choices}.")
        self._graph, self._run = data, new_recording(data)
        self._modules = {name: modules[name] for name in names}
        self._latest = {name: _Latest() for name in names}
        for name, module in self._modules.items():
            module.register_forward_hook(self._latest[name])

    def step(self, output: Any = None, loss: float | Tensor | None = None) -> None:
        """Keep the layers' latest outputs as one epoch, with any predictions and loss."""
        if silent := [name for name, latest in self._latest.items() if latest.output is None]:
            raise UserError(
                f"Layer {silent[0]!r} has given no tensor yet; call step() after the forward pass."
            )
        layers = {
            name: self._rows(each.output, f"Layer {name!r}") for name, each in self._latest.items()
        }
        for name, first in self._run.snapshots[0].layers.items() if self._run.snapshots else ():
            if layers[name].shape != first.shape:
                raise UserError(f"Layer {name!r} has changed its width; use a new Recorder.")
        record(
            self._run,
            layers,
            None if output is None else self._rows(output, "The output"),
            None if loss is None else float(loss.detach() if isinstance(loss, Tensor) else loss),
            self._weights(),
            [_gradient_norm(module) for module in self._modules.values()],
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a project file. Recording can go on afterwards."""
        if not self._run.snapshots:
            raise UserError("Nothing has been recorded; call step() after a forward pass first.")
        save_project(Project(self._graph, self._run.settings, self._run), Path(path).expanduser())

    def _rows(self, values: Any, what: str) -> Floats:
        """One row for each node. Further dimensions, such as attention heads, lie side by side."""
        array, count = _to_array(values), self._graph.node_count
        array = array[0] if array.ndim > 2 and array.shape[:2] == (1, count) else array
        if not array.ndim or len(array) != count or not array.size:
            raise UserError(
                f"{what} has the shape {array.shape}; it needs {count:,} rows, one a node."
            )
        # The user's training must go on, so a diverged epoch is noted and not refused.
        if not (np.abs(array) < _LARGEST).all():
            note, problem = (
                "Some recorded values were NaN or infinite, and are shown as 0.",
                self._run.problem,
            )
            self._run.problem = replace(problem, notes=tuple(dict.fromkeys((*problem.notes, note))))
            array = np.where(np.abs(array) < _LARGEST, array, 0)
        return array.reshape(count, -1)

    def _weights(self) -> dict[str, Floats]:
        return {
            f"{layer}/{name}": np.nan_to_num(_to_array(weights))
            for layer, module in self._modules.items()
            for name, weights in module.named_parameters()
            if not nn.parameter.is_lazy(weights)
            and weights.ndim == 2
            and weights.numel() <= _MOST_WEIGHTS
        }


def _gradient_norm(layer: nn.Module) -> float:
    """NaN if its weights have no gradients."""
    norms = [each.grad.norm().item() for each in layer.parameters() if each.grad is not None]
    return math.hypot(*norms) if norms else math.nan


def _to_array(values: Any) -> Floats:
    return torch.as_tensor(values).detach().to_dense().to("cpu", torch.float32, copy=True).numpy()
