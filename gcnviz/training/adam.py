"""Adam, through torch's fused kernel.

`torch.optim.Adam` spends longer on its bookkeeping than a small network does on its gradients, and
on first use imports torch's compiler, which takes over a second.
"""

from collections.abc import Mapping

import torch
from torch import nn
from torch.optim.adam import adam

from gcnviz.graphs.graph import Floats
from gcnviz.settings import Settings
from gcnviz.training.objective import to_array


class Adam:
    """The weight decay is an L2 penalty on the layer `decayed` alone, as in the GCN paper."""

    def __init__(self, model: nn.Module, decayed: nn.Module, settings: Settings) -> None:
        self.weights, self._rate = dict(model.named_parameters()), settings.learning_rate
        self._state = {
            kind: {
                name: each.new_zeros(() if kind == "step" else each.shape)
                for name, each in self.weights.items()
            }
            for kind in ("step", "exp_avg", "exp_avg_sq")
        }
        self._by_decay: dict[float, list[str]] = {}
        for name, each in self.weights.items():
            decay = settings.weight_decay if each in set(decayed.parameters()) else 0.0
            self._by_decay.setdefault(decay, []).append(name)

    def descend(self, loss: torch.Tensor) -> None:
        """Take one step against the gradient of `loss`, and leave that gradient on the weights."""
        for each in self.weights.values():
            each.grad = None
        torch.autograd.backward(loss)
        for decay, group in self._by_decay.items():
            gradients = {n: found for n in group if (found := self.weights[n].grad) is not None}
            weights = [self.weights[name].detach() for name in gradients]
            steps, means, squares = ([each[n] for n in gradients] for each in self._state.values())
            adam(
                *(weights, list(gradients.values()), means, squares, [], steps),
                fused=True,
                lr=self._rate,
                weight_decay=decay,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )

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
