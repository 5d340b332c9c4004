"""Adam, through torch's functional form of it.

The class `torch.optim.Adam` imports torch's compiler when it is first used, which would add over a
second to the first page. A test holds the two together.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from gcnviz.graphs.graph import Floats
from gcnviz.settings import Settings
from gcnviz.training.objective import to_array


class Adam:
    """The weight decay is an L2 penalty on the weights of `decayed` alone."""

    def __init__(self, model: nn.Module, decayed: nn.Module, settings: Settings) -> None:
        self.weights, self._rate = dict(model.named_parameters()), settings.learning_rate
        self._gradients: dict[str, Tensor] = {}
        self._state = {
            "step": {name: each.new_zeros(()) for name, each in self.weights.items()},
            "exp_avg": {name: torch.zeros_like(each) for name, each in self.weights.items()},
            "exp_avg_sq": {name: torch.zeros_like(each) for name, each in self.weights.items()},
        }
        self._values = [each.detach() for each in self.weights.values()]
        self._decay = settings.weight_decay
        self._is_decayed = [each in set(decayed.parameters()) for each in self.weights.values()]

    def differentiate(self, loss: Tensor) -> None:
        found = torch.autograd.grad(loss, tuple(self.weights.values()), materialize_grads=True)
        # The fused kernel reads a gradient in the order of its memory.
        self._gradients = {n: g.contiguous() for n, g in zip(self.weights, found, strict=True)}

    def descend(self, loss: Tensor) -> None:
        """Take one step against the gradient of `loss`."""
        self.differentiate(loss)
        gradients = list(self._gradients.values())
        for k, is_decayed in enumerate(self._is_decayed):
            if is_decayed and self._decay:
                gradients[k] = gradients[k].add(self._values[k], alpha=self._decay)
        adam(
            params=self._values,
            grads=gradients,
            exp_avgs=list(self._state["exp_avg"].values()),
            exp_avg_sqs=list(self._state["exp_avg_sq"].values()),
            max_exp_avg_sqs=[],
            state_steps=list(self._state["step"].values()),
            lr=self._rate,
            weight_decay=0,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
            fused=True,
        )

    def gradient_norm(self, names: Iterable[str]) -> float:
        """The norm of the last gradients of these weights together."""
        arrays = [self._gradients[name].numpy(force=True) for name in names]
        return math.sqrt(sum(np.vdot(each, each) for each in arrays))

    def moments(self) -> dict[str, Floats]:
        return {
            f"{kind}/{name}": to_array(value)
            for kind, values in self._state.items()
            for name, value in values.items()
        }

    def restore(self, moments: Mapping[str, Floats]) -> None:
        for key, moment in moments.items():
            kind, name = key.split("/", 1)
            self._state[kind][name].copy_(torch.tensor(moment))
