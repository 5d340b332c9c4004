"""Link prediction: tell held-out edges from pairs that are not linked."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Generator, Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.networks import EdgeNetwork
from gcnviz.settings import Metric, Settings
from gcnviz.spectral.propagation import renormalized
from gcnviz.training.inputs import model_input, named_layers, network_inputs
from gcnviz.training.metrics import auc, average_precision, score
from gcnviz.training.objective import to_array
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.tasks.link_split import oriented_at_random, split_links

_PAIRS_AT_ONCE = 2000


def untrained_scores(graph: Graph, features: csr_array, pairs: Integers) -> dict[str, Floats]:
    """Two rules that need no training: count common neighbours, or take the cosine of Â²X."""
    linked, a_hat = csr_array(graph.adjacency > 0, dtype=float), renormalized(graph.adjacency)
    common, cosine = [], []
    for ends in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1):
        common.append(linked[ends[:, 0]].multiply(linked[ends[:, 1]]).sum(axis=1))
        one, other = (a_hat[nodes] @ a_hat @ features for nodes in ends.T)
        lengths = np.sqrt(one.power(2).sum(axis=1) * other.power(2).sum(axis=1))
        cosine.append(one.multiply(other).sum(axis=1) / np.where(lengths > 0, lengths, 1))
    return {"common_neighbors": np.concatenate(common), "cosine": np.concatenate(cosine)}


class LinkPrediction:
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        self._links = links = split_links(graph, settings.seed)
        self.rng, self._device = np.random.default_rng([settings.seed, 1]), generator.device
        self._inputs = network_inputs(links.visible, settings, generator.device)
        self._pairs = torch.tensor(links.pairs, device=generator.device)

        test = links.split.test
        features = model_input(links.visible, settings)
        rules = untrained_scores(links.visible, features, links.pairs[test])
        truth = links.is_edge[test] == 1
        metric = settings.metric_or_usual
        measure = auc if metric is Metric.AUC else average_precision
        self.problem = Problem(
            metric,
            links.split,
            Classes(links.is_edge, ("no edge", "edge")),
            pairs=links.pairs,
            baselines={name: measure(truth, scores) for name, scores in rules.items()},
            baseline_precisions={name: average_precision(truth, s) for name, s in rules.items()},
        )
        self.model = EdgeNetwork(self._inputs[0].shape[1], 1, settings, generator)
        self.layers = self.model.stack.layers

    def training_pairs(self) -> tuple[Integers, int]:
        """Return the training edges followed by fresh non-edges, and how many are edges."""
        edges = self._links.visible.pairs
        pairs = np.r_[edges, self._links.negatives.draw(len(edges), self.rng)]
        return oriented_at_random(pairs, self.rng), len(edges)

    def losses(self) -> Iterator[Tensor]:
        pairs, edges = self.training_pairs()
        scores, _ = self.model(*self._inputs, torch.tensor(pairs, device=self._device))
        is_edge = torch.arange(len(pairs), device=self._device) < edges
        yield binary_cross_entropy_with_logits(scores[:, 0], is_edge.float())

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scores, layers = self.model(*self._inputs, self._pairs)
        output, loss, by_part = to_array(scores), {}, {}
        for part, rows in self.problem.split.parts().items():
            logits, truth = output[rows, 0], self._links.is_edge[rows]
            loss[part] = binary_cross_entropy_with_logits(
                torch.tensor(logits), torch.tensor(truth).float()
            ).item()
            by_part[part] = score(self.problem, output, rows, self.problem.metric)
        return Metrics(loss, by_part), Snapshot(epoch, output, named_layers(layers))
