"""The one training loop. It advances an epoch at a time and knows nothing of pages or threads."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import torch

from gcnviz.errors import UserError
from gcnviz.nn.weights import fits, load_weights
from gcnviz.settings import Settings
from gcnviz.training.adam import Adam
from gcnviz.training.devices import device_named, using
from gcnviz.training.objective import Objective, Sampling, to_array
from gcnviz.training.run import SNAPSHOT_BUDGET, Checkpoint, Metrics, Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.tasks.node_classification import NodeClassification
from gcnviz.training.tasks.node_objective import NodeObjective


class Trainer:
    """Trains one model, recording the untrained network as epoch 0 of `run`."""

    room: object = None
    """Its claim on the memory, which lasts as long as it does."""

    def __init__(
        self,
        build: Callable[[torch.Generator], Objective],
        settings: Settings,
        budget: int = SNAPSHOT_BUDGET,
    ) -> None:
        self.settings, self._device, self._start = settings, device_named(settings.device), 0
        with using(self._device):
            self._generator = torch.Generator(self._device).manual_seed(settings.seed)
            self.objective = build(self._generator)
            self.run = Run(settings, self.objective.problem, budget)
            model, first = self.objective.model, self.objective.layers[0]
            self._adam = Adam(model, model if settings.model_record.decays_all else first, settings)
            # Besides the weights, this has buffers such as a batch norm's running mean.
            self._state, self._modules = model.state_dict(), list(model.modules())
            names = {weights: name for name, weights in self._adam.weights.items()}
            self._names_by_layer = [
                [names[weights] for weights in layer.parameters()]
                for layer in self.objective.layers
            ]
            self._next_losses: list[torch.Tensor] = []
            self._shares_passes = False
            if self._adam.weights:
                self._shares_passes = self._trains_as_it_evaluates(self._probe_gradients())
            self._record(0)

    @property
    def is_finished(self) -> bool:
        return self.run.is_finished(self._start)

    def can_take_over(self, run: Run) -> bool:
        """Whether a run has these weights and classes, and the same parts of a split."""
        new, old = self.run.problem, run.problem
        return (
            self._fits(run)
            and new.classes.names == old.classes.names
            and new.split.parts().keys() == old.split.parts().keys()
        )

    def checkpoint(self) -> Checkpoint:
        sampler = None
        if isinstance(self.objective, Sampling):
            sampler = self.objective.rng.bit_generator.state
        with using(self._device):
            generator = self._generator.get_state().numpy()
            return Checkpoint(self._adam.moments(), generator, sampler, self._start)

    def resume(self, run: Run, checkpoint: Checkpoint) -> None:
        """Go on from the last epoch of `run`, and add to its history."""
        if not self._fits(run):
            raise UserError(
                "The saved weights do not fit the saved settings; change a setting to start afresh."
            )
        with using(self._device):
            load_weights(self.objective.model, run.snapshots[-1].weights)
            self._next_losses = []
            self._adam.restore(checkpoint.moments)
            self._restore_randomness(checkpoint)
            if isinstance(self.objective, NodeClassification):
                self.objective.continue_after(run)
        run.amend(self.settings, self.objective.problem)
        self.run, self._start = run, checkpoint.start

    def step(self) -> None:
        """Train for one epoch and record it. If the loss diverges, the history stays as it was."""
        with using(self._device):
            start = time.perf_counter()
            for loss in self._next_losses or self.objective.losses():
                self._adam.descend(loss)
            self._record(self.run.epoch + 1)
            self.run.seconds += time.perf_counter() - start

    def finish(self, on_epoch: Callable[[], None] = lambda: None) -> Run:
        while not self.is_finished:
            self.step()
            on_epoch()
        return self.run

    def _fits(self, run: Run) -> bool:
        return fits(self.objective.model, run.snapshots[-1].weights)

    def _probe_gradients(self) -> float:
        """Give epoch 0 gradients too, without using up random numbers. Return its loss."""
        before = self.checkpoint()
        loss = next(self.objective.losses())
        self._adam.differentiate(loss)
        self._restore_randomness(before)
        return loss.item()

    def _trains_as_it_evaluates(self, training_loss: float) -> bool:
        """If so, the pass that evaluates one epoch can also begin the next.

        The settings do not tell, as a layer may have dropout of its own.
        """
        if self.settings.dropout or not isinstance(self.objective, NodeObjective):
            return False
        with self._evaluating():
            return next(self.objective.losses()).item() == training_loss

    def _restore_randomness(self, checkpoint: Checkpoint) -> None:
        # Another kind of device has another kind of generator, which cannot take this state.
        if len(checkpoint.generator) == len(self._generator.get_state()):
            self._generator.set_state(torch.tensor(checkpoint.generator))
        if isinstance(self.objective, Sampling) and checkpoint.sampler:
            self.objective.rng.bit_generator.state = dict(checkpoint.sampler)

    @contextmanager
    def _evaluating(self) -> Iterator[None]:
        """As under `model.eval()`, whose walk through the modules would show in a small epoch."""
        for module in self._modules:
            vars(module)["training"] = False
        try:
            with torch.inference_mode():
                yield
        finally:
            for module in self._modules:
                vars(module)["training"] = True

    def _evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        if self._shares_passes and isinstance(self.objective, NodeObjective):
            metrics, snapshot, scores = self.objective.evaluate_with_scores(epoch)
            self._next_losses = [self.objective.loss(scores)]
            return metrics, snapshot
        with self._evaluating():
            return self.objective.evaluate(epoch)

    def _record(self, epoch: int) -> None:
        metrics, snapshot = self._evaluate(epoch)
        if not all(math.isfinite(loss) for loss in metrics.loss.values()):
            raise UserError(
                f"The loss became NaN or infinite at epoch {epoch}; lower the learning rate, or "
                "use fewer layers or smaller feature values."
            )
        weights = {name: to_array(value) for name, value in self._state.items()}
        gradients = [self._adam.gradient_norm(names) for names in self._names_by_layer]
        self.run.record(replace(metrics, gradients=gradients), replace(snapshot, weights=weights))
