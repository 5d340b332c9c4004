"""The one training loop. It advances an epoch at a time and knows nothing of pages or threads."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from gcnviz.errors import UserError
from gcnviz.nn.networks import ConvolutionStack
from gcnviz.settings import Settings
from gcnviz.training.objective import Objective, Sampling, gradient_norm, load_weights, to_array
from gcnviz.training.run import SNAPSHOT_BUDGET, Checkpoint, Run


class Trainer:
    """Trains one model, recording the untrained network as epoch 0 of `run`."""

    def __init__(
        self,
        build: Callable[[torch.Generator], Objective],
        settings: Settings,
        budget: int = SNAPSHOT_BUDGET,
    ) -> None:
        generator = torch.Generator(_available(settings.device)).manual_seed(settings.seed)
        self.settings, self._generator = settings, generator
        self.objective = build(generator)

        decayed = set(self.objective.first_layer.parameters())
        parameters = list(self.objective.model.parameters())
        groups: list[dict[str, Any]] = [
            {
                "params": [p for p in parameters if p in decayed],
                "weight_decay": settings.weight_decay,
            },
            {"params": [p for p in parameters if p not in decayed]},
        ]
        self._optimizer = torch.optim.Adam(groups, lr=settings.learning_rate)
        self.run = Run(settings, self.objective.problem, budget)
        self._start = 0
        stack = getattr(self.objective.model, "stack", None)
        self._layers = list(stack.convolutions) if isinstance(stack, ConvolutionStack) else []
        self._probe_gradients()
        self._record(0)

    @property
    def is_finished(self) -> bool:
        stalled = self.run.epoch - max(self.run.chosen_epoch, self._start)
        return (
            self.run.epoch >= self._start + self.settings.epochs
            or 0 < self.settings.patience <= stalled
        )

    def prolong(self) -> None:
        """Allow as many epochs again, counted from now."""
        self._start = self.run.epoch

    def can_take_over(self, earlier: "Trainer") -> bool:
        """Whether the earlier one has these classes, and curves for the same parts of a split."""
        new, old = self.run.problem, earlier.run.problem
        return (new.classes.names, [*new.split.parts()]) == (
            old.classes.names,
            [*old.split.parts()],
        )

    def take_over(self, earlier: "Trainer") -> None:
        """Continue a run of the same network, with this one's labels and learning rate."""
        self.resume(earlier.run, earlier.checkpoint())

    def checkpoint(self) -> Checkpoint:
        moments = {
            f"{kind}/{name}": to_array(value)
            for name, weights in self.objective.model.named_parameters()
            for kind, value in self._optimizer.state.get(weights, {}).items()
        }
        sampler = (
            self.objective.rng.bit_generator.state if isinstance(self.objective, Sampling) else None
        )
        return Checkpoint(moments, self._generator.get_state().numpy(), sampler, self._start)

    def resume(self, run: Run, checkpoint: Checkpoint) -> None:
        """Go on from the last epoch of `run`, and add to its history."""
        model = self.objective.model
        parameters, weights = dict(model.named_parameters()), run.snapshots[-1].weights
        if {k: tuple(v.shape) for k, v in parameters.items()} != {
            k: v.shape for k, v in weights.items()
        }:
            raise UserError(
                "The saved weights do not fit the saved settings; change a setting to start afresh."
            )
        load_weights(model, weights)
        for key, moment in checkpoint.moments.items():
            kind, name = key.split("/", 1)
            device = "cpu" if kind == "step" else parameters[name].device
            self._optimizer.state[parameters[name]][kind] = torch.tensor(moment, device=device)
        self._restore_randomness(checkpoint)
        run.amend(self.settings, self.objective.problem)
        self.run, self._start = run, checkpoint.start

    def step(self) -> None:
        """Train for one epoch and record it. If the loss diverges, the history stays as it was."""
        start = time.perf_counter()
        self.objective.model.train()
        for loss in self.objective.losses():
            self._optimizer.zero_grad()
            torch.autograd.backward(loss)
            self._optimizer.step()
        self._record(self.run.epoch + 1)
        self.run.seconds += time.perf_counter() - start

    def finish(self, on_epoch: Callable[[], None] = lambda: None) -> Run:
        while not self.is_finished:
            self.step()
            on_epoch()
        return self.run

    def _probe_gradients(self) -> None:
        """Give epoch 0 gradients too, leaving the random numbers as if none had been drawn."""
        before = self.checkpoint()
        torch.autograd.backward(next(self.objective.losses()))
        self._restore_randomness(before)

    def _restore_randomness(self, checkpoint: Checkpoint) -> None:
        # Another kind of device has another kind of generator, which cannot take this state.
        if len(checkpoint.generator) == len(self._generator.get_state()):
            self._generator.set_state(torch.tensor(checkpoint.generator))
        if isinstance(self.objective, Sampling) and checkpoint.sampler:
            self.objective.rng.bit_generator.state = dict(checkpoint.sampler)

    def _record(self, epoch: int) -> None:
        model = self.objective.model.eval()
        with torch.no_grad():
            metrics, snapshot = self.objective.evaluate(epoch)
        if not all(math.isfinite(loss) for loss in metrics.loss.values()):
            raise UserError(
                f"The loss became NaN or infinite at epoch {epoch}; lower the learning rate, or "
                "use fewer layers or smaller feature values."
            )
        weights = {name: to_array(value) for name, value in model.named_parameters()}
        gradients = [gradient_norm(layer) for layer in self._layers]
        self.run.record(replace(metrics, gradients=gradients), replace(snapshot, weights=weights))


def _available(name: str) -> torch.device:
    devices = ["cpu"]
    if accelerator := torch.accelerator.current_accelerator(check_available=True):
        numbered = (f"{accelerator.type}:{k}" for k in range(torch.accelerator.device_count()))
        devices += [accelerator.type, *numbered]
    if name.lower() not in devices:
        raise UserError(f"There is no device {name!r} here; choose from {', '.join(devices)}.")
    return torch.device(name.lower())
