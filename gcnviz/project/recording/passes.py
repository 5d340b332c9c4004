"""The last few forward passes of someone's model, and which of them gave a certain output."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

_MOST_WEIGHTS = 1_000_000
_PASSES_IN_EACH_MODE = 3
_LAST_STEPS: tuple[Callable[[Tensor], Tensor], ...] = (
    lambda result: result,
    lambda result: result.softmax(dim=-1),
    lambda result: result.log_softmax(dim=-1),
    torch.exp,
    torch.sigmoid,
)
"""What a script may do to its model's result before it hands that over."""


@dataclass(eq=False)
class Pass:
    """What the layers gave in one pass, with the weights that they had then.

    `results` are what the model returned, or if it was not called as a whole, its latest layer.
    """

    is_training: bool
    has_gradient: bool
    layers: dict[str, Tensor | None] = field(default_factory=dict)
    weights: dict[str, Tensor] = field(default_factory=dict)
    results: list[Tensor] = field(default_factory=list)

    def gave(self, output: Tensor) -> bool:
        output = output.detach().to_dense().float().cpu()
        alike = [each for each in self.results if each.numel() == output.numel()]
        return any(
            torch.allclose(step(result), output.reshape(result.shape), equal_nan=True)
            for result in (each.to_dense().float().cpu() for each in alike)
            for step in _LAST_STEPS
        )

    def fill_from(self, other: "Pass") -> None:
        """Take the layers that did not run in this pass."""
        self.layers, self.weights = other.layers | self.layers, other.weights | self.weights


class PassLog:
    """A training loop runs its model twice or more in an epoch, with and without dropout."""

    def __init__(self) -> None:
        self._passes: list[Pass] = []
        self._is_in_model = self._is_pass_over = False
        self._first_layer: str | None = None

    def model_begins(self, model: nn.Module, inputs: Any) -> None:
        self._begin(model)
        self._is_in_model = True

    def layer_ends(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        # A script may call a method such as `encode`, which no hook sees. Then a pass ends where
        # its first layer runs again.
        if not self._is_in_model and (
            not self._passes or self._is_pass_over or name == self._first_layer
        ):
            self._begin(layer)
            self._first_layer = name
        current = self._passes[-1]
        current.results = _copies_of(output)
        # An attention layer may return its coefficients too.
        current.layers[name] = next(iter(current.results), None)
        current.weights |= {
            f"{name}/{title}": weights.detach().clone()
            for title, weights in layer.named_parameters()
            if not nn.parameter.is_lazy(weights)
            and weights.ndim == 2
            and weights.numel() <= _MOST_WEIGHTS
        }

    def model_ends(self, model: nn.Module, inputs: Any, output: Any) -> None:
        self._is_in_model, self._is_pass_over = False, True
        if self._passes and (results := _copies_of(output)):
            self._passes[-1].results = results

    def behind(self, output: Tensor | None) -> Pass:
        """The latest pass that gave `output`, or else the likeliest, with any gaps filled."""
        passes = self._passes[::-1] or [Pass(is_training=False, has_gradient=False)]
        found = passes[0]
        if output is not None:
            likely = [each for each in passes if each.has_gradient or not output.requires_grad]
            found = next((each for each in passes if each.gave(output)), (likely or passes)[0])
        for other in passes:
            found.fill_from(other)
        self._passes, self._is_pass_over = [found], True
        return found

    def _begin(self, module: nn.Module) -> None:
        alike = [each for each in self._passes if each.is_training == module.training]
        if len(alike) >= _PASSES_IN_EACH_MODE:
            self._passes.remove(alike[0])
            alike[1].fill_from(alike[0])
        self._passes.append(Pass(module.training, torch.is_grad_enabled()))
        self._is_pass_over = False


def _copies_of(output: Any) -> list[Tensor]:
    """Every tensor in a module's output. They are copied, as an activation may work in place."""
    if isinstance(output, Tensor):
        return [output.detach().clone()]
    if isinstance(output, Mapping):
        output = list(output.values())
    parts = output if isinstance(output, tuple | list) else ()
    return [tensor for part in parts for tensor in _copies_of(part)]
