"""The one training loop. It advances an epoch at a time and knows nothing of pages or threads."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from gcnviz.errors import UserError
from gcnviz.settings import Settings
from gcnviz.training.objective import Objective, to_array
from gcnviz.training.run import SNAPSHOT_BUDGET, Run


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
        self.objective.model.load_state_dict(earlier.objective.model.state_dict())
        self._optimizer.load_state_dict(earlier._optimizer.state_dict())
        for group in self._optimizer.param_groups:
            group["lr"] = self.settings.learning_rate
        self._generator.set_state(earlier._generator.get_state())
        earlier.run.amend(self.settings, self.objective.problem)
        self.run, self._start = earlier.run, earlier._start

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

    def finish(self) -> Run:
        while not self.is_finished:
            self.step()
        return self.run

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
        self.run.record(metrics, replace(snapshot, weights=weights))


def _available(name: str) -> torch.device:
    devices = ["cpu"]
    if accelerator := torch.accelerator.current_accelerator(check_available=True):
        numbered = (f"{accelerator.type}:{k}" for k in range(torch.accelerator.device_count()))
        devices += [accelerator.type, *numbered]
    if name.lower() not in devices:
        raise UserError(f"There is no device {name!r} here; choose from {', '.join(devices)}.")
    return torch.device(name.lower())
