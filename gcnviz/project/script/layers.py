"""One of our networks in PyTorch Geometric's terms: its modules, their weights, and its data."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gcnviz.analysis.layers.explanations import NetworkInputs, network_at
from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.nn.layer import Layer
from gcnviz.nn.linear import Linear
from gcnviz.project.predicting import TrainedModel
from gcnviz.settings import Activation, Aggregation
from gcnviz.settings.models import CHEBYSHEV, GAT, GCN, MLP, SAGE
from gcnviz.sources.spreadsheets import csv_encoding
from gcnviz.training.metrics import METRIC_NAMES, weighs_classes
from gcnviz.training.problem import Problem

_EXPORTED = (GCN.name, CHEBYSHEV.name, SAGE.name, GAT.name, MLP.name)
_MOST_DENSE, _MOST_MESSAGES = 20_000_000, 500_000_000


@dataclass(frozen=True, eq=False)
class Module:
    """The Python that builds a layer, and its weights under that module's own names."""

    code: str
    weights: dict[str, Floats]
    is_activated: bool
    is_residual: bool


def _titles(problem: Problem) -> list[str]:
    return list(problem.classes.names if problem.targets is None else problem.targets)


class GeometricNetwork:
    """What the template of the script asks about.

    Attributes:
        is_sparse: whether X stays sparse, which only a layer that multiplies first can take.
        has_own_layer: whether the library's layer lacks something, so the script has its own.
    """

    def __init__(self, model: TrainedModel) -> None:
        self.run, self.settings, self.problem = model.run, model.run.settings, model.run.problem
        settings = self.settings
        if not (isinstance(model.data, Graph) and settings.task.is_on_nodes):
            raise UserError(f"There is code only for the tasks on nodes, not for {settings.task}.")
        if settings.model not in _EXPORTED:
            raise UserError(
                f"There is no code for {settings.model}; choose from {', '.join(_EXPORTED)}."
            )
        self.graph = model.data
        inputs = NetworkInputs(self.graph, settings)
        self._features: csr_array = inputs.features
        self._network = network_at(inputs, self.run.chosen)

        rows, width = self._features.shape
        is_by_max = settings.model == SAGE.name and settings.aggregation is Aggregation.MAX
        gathers_first = is_by_max or settings.model == CHEBYSHEV.name
        messages = 2 * self.graph.edge_count * width
        if gathers_first and max(messages, rows * width) > _MOST_MESSAGES:
            raise UserError(
                f"PyTorch Geometric's layer would send {width:,} features along every edge, which "
                "takes too much memory; export a gcn or a gat, or a model with fewer inputs."
            )
        self.is_stored_sparse = self._features.nnz < rows * width / 4
        is_large = max(rows * width, messages) > _MOST_DENSE
        self.is_sparse = self.is_stored_sparse and is_large and not gathers_first
        is_weighted = not (self.graph.ties.weights == 1).all()
        self.has_own_layer = is_weighted and settings.model == GAT.name
        if settings.model == SAGE.name and not is_by_max:
            self.has_own_layer = is_weighted or self.is_sparse
        self.takes_weights = self.has_own_layer or settings.model in (GCN.name, CHEBYSHEV.name)

        self.modules = [self._module(layer) for layer in self._network.stack.layers]
        head = self._network.head
        self.head = head if isinstance(head, Linear) else None
        self.is_regression = self.problem.targets is not None
        self.weighs_classes = weighs_classes(self.problem.metric)
        self.encoding = csv_encoding([*self.graph.names, *_titles(self.problem)])
        self.metric_name = METRIC_NAMES[self.problem.metric]

    def weights(self) -> dict[str, Floats]:
        found = {
            f"conv{k}.{name}": each
            for k, module in enumerate(self.modules, start=1)
            for name, each in module.weights.items()
        }
        if self.head:
            found |= {
                "head.weight": self.head.weights.numpy().T,
                "head.bias": self.head.bias.numpy(),
            }
        return found

    def data(self) -> dict[str, np.ndarray]:
        edges, features = self.graph.adjacency.tocoo(), self._features.tocoo()
        found: dict[str, np.ndarray] = {
            "edge_index": np.array(edges.coords, np.int64),
            "edge_weight": edges.data.astype(np.float32),
            **{part: rows.astype(np.int64) for part, rows in self.problem.split.parts().items()},
        }
        if self.is_stored_sparse:
            found |= {"x_indices": np.array(features.coords, np.int64), "x_values": features.data}
        else:
            found["x"] = features.toarray()
        if self.problem.targets is None:
            return found | {"y": self.problem.classes.codes.astype(np.int64)}
        mean, spread = self.problem.target_scales
        standardized = ((self.problem.targets.to_numpy() - mean) / spread).astype(np.float32)
        return found | {"y": standardized, "y_mean": mean, "y_spread": spread}

    @property
    def shape(self) -> tuple[int, int]:
        rows, width = self._features.shape
        return int(rows), int(width)

    def _module(self, layer: Layer) -> Module:
        """torch keeps a weight matrix as outputs × inputs, so each of ours is transposed."""
        ours = [each.numpy().T for each in layer.convolution.named_weights().values()]
        outputs, inputs = ours[0].shape
        bias = "" if layer.bias is not None else ", bias=False"
        sizes, model = f"{inputs}, {outputs}", self.settings.model
        if model == GCN.name:
            code, weights = f"GCNConv({sizes}{bias})", {"lin.weight": ours[0]}
        elif model == MLP.name:
            code, weights = f"torch.nn.Linear({sizes}{bias})", {"weight": ours[0]}
        elif model == CHEBYSHEV.name:
            code = f"ChebConv({sizes}, K={len(ours)}{bias})"
            weights = {f"lins.{k}.weight": each for k, each in enumerate(ours)}
        elif model == SAGE.name:
            code = f'SAGEConv({sizes}, aggr="{self.settings.aggregation}"{bias})'
            code = f"SAGELayer({sizes})" if self.has_own_layer else code
            weights = {"lin_r.weight": ours[0], "lin_l.weight": ours[1]}
        else:
            heads, name = len(ours[1]), "WeightedGATConv" if self.has_own_layer else "GATConv"
            code = f"{name}({inputs}, {outputs // heads}, heads={heads}, dropout=DROPOUT{bias})"
            of_receiver, of_sender = np.split(ours[1][None], 2, axis=2)
            weights = {"lin.weight": ours[0], "att_dst": of_receiver, "att_src": of_sender}
        if layer.bias is not None:
            weights["bias"] = layer.bias.numpy()
        return Module(code, weights, layer.activation is not Activation.NONE, layer.is_residual)
