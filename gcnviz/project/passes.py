"""The last few forward passes of someone's model, and which of them gave a certain output."""

from collections.abc import Callable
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

    `result` is what the model returned, or if it was not called as a whole, its latest layer.
    """

    is_training: bool
    has_gradient: bool
    layers: dict[str, Tensor | None] = field(default_factory=dict)
    weights: dict[str, Tensor] = field(default_factory=dict)
    result: Tensor | None = None

    def gave(self, output: Tensor) -> bool:
        if self.result is None or self.result.numel() != output.numel():
            return False
        result, output = self.result.to_dense().float().cpu(), output.detach().float().cpu()
        output = output.to_dense().reshape(result.shape)
        return any(torch.allclose(step(result), output, equal_nan=True) for step in _LAST_STEPS)


class PassLog:
    """A training loop runs its model twice or more in an epoch, with and without dropout."""

    def __init__(self) -> None:
        self._passes: list[Pass] = []
        self._is_in_model = self._is_pass_over = False

    def model_begins(self, model: nn.Module, inputs: Any) -> None:
        self._begin(model)
        self._is_in_model = True

    def layer_ends(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        # A script may call a method such as `encode`, which no hook sees. Then a pass ends where
        # a layer runs again.
        if not self._is_in_model and (
            not self._passes or self._is_pass_over or name in self._passes[-1].layers
        ):
            self._begin(layer)
        current = self._passes[-1]
        current.layers[name] = current.result = _copy_of(output)
        current.weights |= {
            f"{name}/{title}": weights.detach().clone()
            for title, weights in layer.named_parameters()
            if not nn.parameter.is_lazy(weights)
            and weights.ndim == 2
            and weights.numel() <= _MOST_WEIGHTS
        }

    def model_ends(self, model: nn.Module, inputs: Any, output: Any) -> None:
        self._is_in_model, self._is_pass_over = False, True
        if self._passes and (result := _copy_of(output)) is not None:
            self._passes[-1].result = result

    def behind(self, output: Tensor | None) -> Pass:
        """The latest pass that gave `output`, or else the likeliest, with any gaps filled."""
        passes = self._passes[::-1] or [Pass(is_training=False, has_gradient=False)]
        found = passes[0]
        if output is not None:
            likely = [each for each in passes if each.has_gradient or not output.requires_grad]
            found = next((each for each in passes if each.gave(output)), (likely or passes)[0])
        for other in passes:
            found.layers = other.layers | found.layers
            found.weights = other.weights | found.weights
        self._passes, self._is_pass_over = [found], True
        return found

    def _begin(self, module: nn.Module) -> None:
        alike = [each for each in self._passes if each.is_training == module.training]
        if len(alike) >= _PASSES_IN_EACH_MODE:
            self._passes.remove(alike[0])
        self._passes.append(Pass(module.training, torch.is_grad_enabled()))
        self._is_pass_over = False


def _copy_of(output: Any) -> Tensor | None:
    """A copy, since an activation may go on to work in place."""
    # An attention layer may return its coefficients too.
    first = output[0] if isinstance(output, tuple | list) and output else output
    return first.detach().clone() if isinstance(first, Tensor) else None
