"""The last few forward passes of someone's model, and which of them gave a certain output."""

import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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


class Coefficients(NamedTuple):
    """A layer's attention, with a row for each of its `edges`: an edge_index or a sparse adj_t."""

    edges: Any
    values: Tensor


class Kept(NamedTuple):
    """The `rows` that a top-k pooling keeps `among` so many, and their `scores`."""

    among: int
    rows: Tensor
    scores: Tensor


@dataclass(eq=False)
class Pass:
    """What the layers gave in one pass, with the weights that they had then.

    Attributes:
        results: what the model returned, or if it was not called as a whole, its latest layer.
        originals: the tensors that those are copies of, while the script holds on to them.
        inputs: what each layer was given first, where the layers' inputs are wanted.
        kept, poolings_before: each top-k pooling's choice, and how many came before each layer.
    """

    is_training: bool
    has_gradient: bool
    layers: dict[str, Tensor | None] = field(default_factory=dict)
    weights: dict[str, Tensor] = field(default_factory=dict)
    results: list[Tensor] = field(default_factory=list)
    originals: list[weakref.ref[Tensor]] = field(default_factory=list)
    inputs: dict[str, Tensor] = field(default_factory=dict)
    attention: dict[str, Coefficients] = field(default_factory=dict)
    kept: list[Kept] = field(default_factory=list)
    poolings_before: dict[str, int] = field(default_factory=dict)

    @property
    def is_held(self) -> bool:
        return any(original() is not None for original in self.originals)

    def gave(self, output: Tensor) -> bool:
        output = output.detach().to_dense().float().cpu()
        alike = [each for each in self.results if each.numel() == output.numel()]
        for result in (each.to_dense().float().cpu() for each in alike):
            given = output.reshape(result.shape)
            if torch.equal(result, given):
                return True
            if any(torch.allclose(step(result), given, equal_nan=True) for step in _LAST_STEPS):
                return True
        return False

    def end_with(self, tensors: list[Tensor]) -> None:
        """They are copied, as an activation may work in place."""
        self.results = [tensor.detach().clone() for tensor in tensors]
        self.originals = list(map(weakref.ref, tensors))

    def fill_from(self, other: "Pass") -> None:
        """Take the layers that did not run in this pass."""
        self.layers, self.weights = other.layers | self.layers, other.weights | self.weights


class PassLog:
    """A training loop runs its model twice or more in an epoch, with and without dropout.

    `edge_index` is the latest that a layer was given, and `model_edges` that of the whole model.
    """

    def __init__(self, *, keeps_inputs: bool) -> None:
        self._passes: list[Pass] = []
        self._is_in_model = self._is_pass_over = False
        self._first_layer: str | None = None
        self._keeps_inputs = keeps_inputs
        self._attention: dict[str, Coefficients] = {}
        self.edge_index: Tensor | None = None
        self.model_edges: Tensor | None = None

    def model_begins(self, model: nn.Module, inputs: Any) -> None:
        self._begin(model)
        self._is_in_model = True
        given = (getattr(each, "edge_index", each) for each in inputs)
        self.model_edges = next(filter(_is_edge_index, given), None)

    def attention_ends(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        """PyTorch Geometric's GAT layers report it, whether or not the script asks for it."""
        if isinstance(output, Tensor):
            self._attention[name] = Coefficients(inputs[0], output.detach().clone())

    def pooling_ends(self, pooling: nn.Module, inputs: Any, output: Any) -> None:
        """TopKPooling and SAGPooling return six things, of which the last two say what is kept."""
        if self._passes and inputs and isinstance(output, tuple) and len(output) == 6:
            *_, rows, scores = output
            self._passes[-1].kept.append(Kept(len(inputs[0]), rows, scores.detach().clone()))

    def layer_ends(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        # A script may call a method such as `encode`, which no hook sees. Then a pass ends where
        # its first layer runs again.
        if not self._is_in_model and (
            not self._passes or self._is_pass_over or name == self._first_layer
        ):
            self._begin(layer)
            self._first_layer = name
        current = self._passes[-1]
        current.end_with(_tensors_in(output)[:1])
        current.layers[name] = next(iter(current.results), None)
        current.poolings_before[name] = len(current.kept)
        if attention := self._attention.pop(name, None) or _returned_attention(output):
            current.attention[name] = attention
        if self._keeps_inputs and inputs and isinstance(inputs[0], Tensor):
            current.inputs[name] = inputs[0].detach()
        self.edge_index = next(filter(_is_edge_index, inputs), self.edge_index)
        current.weights |= {
            f"{name}/{title}": weights.detach().clone()
            for title, weights in layer.named_parameters()
            if not nn.parameter.is_lazy(weights)
            and weights.ndim == 2
            and weights.numel() <= _MOST_WEIGHTS
        }

    def model_ends(self, model: nn.Module, inputs: Any, output: Any) -> None:
        self._is_in_model, self._is_pass_over = False, True
        if self._passes and (tensors := _tensors_in(output)):
            self._passes[-1].end_with(tensors)

    def behind(self, output: Tensor | None) -> Pass:
        """The latest pass that gave `output`, or else the likeliest, with any gaps filled."""
        passes = self._passes[::-1] or [Pass(is_training=False, has_gradient=False)]
        found = passes[0]
        if output is not None and len(passes) > 1:
            likely = [each for each in passes if each.has_gradient or not output.requires_grad]
            found = self.that_gave(output) or (likely or passes)[0]
        for other in passes:
            found.fill_from(other)
        self._passes, self._is_pass_over = [found], True
        return found

    def of_batch(self, output: Tensor | None) -> Pass:
        """The same for a mini-batch, which takes nothing from the passes of other batches."""
        found = self.that_gave(output) if len(self._passes) > 1 else None
        self._passes = [found] if found else self._passes[-1:]
        return self.behind(None)

    def that_gave(self, output: Tensor | None) -> Pass | None:
        if output is None:
            return None
        return next((each for each in self._passes[::-1] if each.gave(output)), None)

    def _begin(self, module: nn.Module) -> None:
        """An explainer runs the model many times, so a pass whose result is held stays longer."""
        alike = [each for each in self._passes if each.is_training == module.training]
        if len(alike) >= _PASSES_IN_EACH_MODE:
            older = alike[: 1 - _PASSES_IN_EACH_MODE]
            spare = [each for each in older if not each.is_held]
            if spare or len(older) > _PASSES_IN_EACH_MODE:
                dropped = (spare or older)[0]
                self._passes.remove(dropped)
                alike[alike.index(dropped) + 1].fill_from(dropped)
        self._passes.append(Pass(module.training, torch.is_grad_enabled()))
        self._is_pass_over = False


def _returned_attention(output: Any) -> Coefficients | None:
    """With `return_attention_weights`, a layer gives its output, and its edges with theirs."""
    match output:
        case (Tensor(), (Tensor() as edges, Tensor() as values)) if _is_edge_index(edges):
            return Coefficients(edges, values.detach().clone())
    return None


def _is_edge_index(value: Any) -> bool:
    is_whole = isinstance(value, Tensor) and not value.is_floating_point()
    return is_whole and value.ndim == 2 and len(value) == 2


def _tensors_in(output: Any) -> list[Tensor]:
    if isinstance(output, Tensor):
        return [output]
    if isinstance(output, Mapping):
        output = list(output.values())
    parts = output if isinstance(output, tuple | list) else ()
    return [tensor for part in parts for tensor in _tensors_in(part)]
