"""What the tasks on nodes share: every epoch is one pass over the same inputs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import torch
from torch import Generator, Tensor

from gcnviz.graphs.graph import Floats
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.nn.receptive_field import ReceptiveField
from gcnviz.settings import Settings
from gcnviz.training.inputs import named_layers
from gcnviz.training.objective import to_array
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot


class NodeObjective(ABC):
    problem: Problem

    def __init__(
        self,
        inputs: tuple[Matrix, MessageGraph],
        outputs: int,
        settings: Settings,
        generator: Generator,
    ) -> None:
        self._inputs = inputs
        self.model = NodeNetwork(inputs[0].shape[1], outputs, settings, generator)
        self.layers = self.model.stack.layers
        taught = self.problem.split.train
        self._taught = torch.tensor(taught, device=generator.device)
        self._field = None
        # Without dropout, the pass that evaluates all nodes is also the one that trains.
        if settings.dropout and ReceptiveField.suits(self.model, inputs[0]):
            self._field = ReceptiveField(self.model, *inputs, taught)

    @abstractmethod
    def loss_of_taught(self, scores: Tensor) -> Tensor:
        """`scores` has a row for each training node."""

    @abstractmethod
    def judge(self, scores: Floats) -> tuple[Metrics, Floats]:
        """Return the metrics, and the output to record."""

    def loss(self, scores: Tensor) -> Tensor:
        return self.loss_of_taught(scores.index_select(0, self._taught))

    def losses(self) -> Iterator[Tensor]:
        if self._field:
            yield self.loss_of_taught(self._field.scores())
        else:
            scores, _ = self.model(*self._inputs)
            yield self.loss(scores)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        return self.evaluate_with_scores(epoch)[:2]

    def evaluate_with_scores(self, epoch: int) -> tuple[Metrics, Snapshot, Tensor]:
        scores, layers = self.model(*self._inputs)
        named = named_layers(layers)
        is_last_layer = scores is layers[-1]
        metrics, output = self.judge([*named.values()][-1] if is_last_layer else to_array(scores))
        return metrics, Snapshot(epoch, output, named), scores
