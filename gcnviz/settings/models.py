"""The models. The sidebar, links and the command line all read this list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from gcnviz.settings.option import Value

if TYPE_CHECKING:
    from gcnviz.settings import Settings


class Family(StrEnum):
    """The groups of the picker, in its order."""

    COMBINING = "Ways to combine the neighbours"
    SPREADING = "Spreading further, with no more weights"
    BASELINE = "Baselines"
    SPECTRAL = "On the way to the GCN"


@dataclass(frozen=True)
class Model:
    """What is known of a model without importing torch.

    Attributes:
        title: what its paper calls it.
        formula: one layer before its activation, in LaTeX.
        convolution: where its class is, as "module:Class".
        reach, matrices: the hops that one layer reaches, and how many weight matrices it has.
        heads: how many times the width a layer gives out.
        own_settings: the settings that other models may not have.
        recipe: its paper's settings, which come after the user's choices and the graph's recipe.
        for_node_classes: more of them, chosen on the validation scores of Cora and CiteSeer.
        fixed: the settings that it leaves no choice in.
        in_last_layer, in_other_layers: the settings in which those layers differ from the rest.
        reads_edges: False for a model that is to show what can be done without the graph.
        has_weights: False for one that spreads the training labels, a step in each epoch.
        has_bias: whether its layers have one on every task, and not only on sets of graphs.
        decays_all: whether the weight decay acts on all weights, and not on the first layer's.
    """

    name: str
    title: str
    paper: str
    formula: str
    convolution: str
    family: Family = Family.COMBINING
    reach: Callable[["Settings"], int] = lambda _: 1
    matrices: Callable[["Settings"], int] = lambda _: 1
    heads: Callable[["Settings"], int] = lambda _: 1
    own_settings: tuple[str, ...] = ()
    recipe: Mapping[str, Value] = field(default_factory=dict)
    for_node_classes: Mapping[str, Value] = field(default_factory=dict)
    fixed: Mapping[str, Value] = field(default_factory=dict)
    in_last_layer: Mapping[str, Value] = field(default_factory=dict)
    in_other_layers: Mapping[str, Value] = field(default_factory=dict)
    reads_edges: bool = True
    has_weights: bool = True
    has_bias: bool = False
    decays_all: bool = False

    @property
    def has_attention(self) -> bool:
        return "attention_heads" in self.own_settings

    def load(self) -> Any:
        return resolve_name(self.convolution)


_KIPF = "Kipf and Welling 2017"
GCN = Model("gcn", "GCN", _KIPF, r"\hat A H \Theta", "gcnviz.nn.conv.gcn:GCNConv")
SAGE = Model(
    "sage",
    "GraphSAGE",
    "Hamilton et al. 2017",
    r"h_v \Theta_0 + \mathrm{agg}_u(h_u)\, \Theta_1",
    "gcnviz.nn.conv.sage:SAGEConv",
    matrices=lambda _: 2,
    own_settings=("aggregation",),
)
GAT = Model(
    "gat",
    "GAT",
    "Veličković et al. 2018",
    r"\textstyle\sum_u \alpha_{vu} h_u \Theta",
    "gcnviz.nn.conv.gat:GATConv",
    heads=lambda settings: settings.attention_heads,
    own_settings=("attention_heads",),
    recipe={"hidden": 8, "activation": "elu", "dropout": 0.6, "learning_rate": 0.005},
    for_node_classes={"epochs": 500},
    in_last_layer={"attention_heads": 1},
    has_bias=True,
    decays_all=True,
)
GIN = Model(
    "gin",
    "GIN",
    "Xu et al. 2019",
    r"\mathrm{MLP}((1 + \epsilon) h_v + \textstyle\sum_u h_u)",
    "gcnviz.nn.conv.gin:GINConv",
    matrices=lambda _: 2,
    recipe={"hidden": 32},
)
SGC = Model(
    "sgc",
    "SGC",
    "Wu et al. 2019",
    r"\hat A^K H \Theta",
    "gcnviz.nn.conv.sgc:SGConv",
    Family.SPREADING,
    reach=lambda settings: settings.hops,
    own_settings=("hops",),
    recipe={"learning_rate": 0.2, "dropout": 0},
    for_node_classes={"weight_decay": 3e-5},
    fixed={"layers": 1, "activation": "none", "residual": False},
    has_bias=True,
)
MLP = Model(
    "mlp",
    "MLP",
    "without the graph",
    r"H \Theta",
    "gcnviz.nn.conv.table_3:Perceptron",
    Family.BASELINE,
    reach=lambda _: 0,
    reads_edges=False,
)
APPNP = Model(
    "appnp",
    "APPNP",
    "Gasteiger et al. 2019",
    r"\Pi_K H \Theta",
    "gcnviz.nn.conv.appnp:APPNPConv",
    Family.SPREADING,
    reach=lambda settings: settings.hops,
    own_settings=("hops", "teleport"),
    recipe={"hidden": 64, "hops": 10, "dropout": 0.5},
    for_node_classes={"weight_decay": 5e-3, "epochs": 500},
    in_other_layers={"model": MLP.name},
)
LABEL_PROPAGATION = Model(
    "label-propagation",
    "Label propagation",
    "Zhou et al. 2004",
    r"(1 - t)\, S F + t\, Y",
    "gcnviz.nn.conv.label_propagation:LabelPropagation",
    Family.BASELINE,
    own_settings=("teleport",),
    recipe={"epochs": 50},
    fixed={
        "layers": 1,
        "head": "convolution",
        "activation": "none",
        "residual": False,
        "dropout": 0,
        "learning_rate": 0,
        "weight_decay": 0,
        "inputs": "identity",
        "normalize_features": False,
    },
    has_weights=False,
)
CHEBYSHEV = Model(
    "chebyshev",
    "ChebNet",
    "Defferrard et al. 2016",
    r"\textstyle\sum_k T_k(\tilde L) H \Theta_k",
    "gcnviz.nn.conv.chebyshev:ChebyshevConv",
    Family.SPECTRAL,
    reach=lambda settings: settings.order,
    matrices=lambda settings: settings.order + 1,
    own_settings=("order",),
)
FIRST_ORDER = Model(
    "first-order",
    "First order",
    _KIPF,
    r"H\Theta_0 + S H \Theta_1",
    "gcnviz.nn.conv.table_3:FirstOrderConv",
    Family.SPECTRAL,
    matrices=lambda _: 2,
)
SINGLE_PARAMETER = Model(
    "single-parameter",
    "Single parameter",
    _KIPF,
    r"(I + S) H \Theta",
    "gcnviz.nn.conv.table_3:SingleParameterConv",
    Family.SPECTRAL,
)
NEIGHBORS_ONLY = Model(
    "neighbors-only",
    "Neighbours only",
    _KIPF,
    r"S H \Theta",
    "gcnviz.nn.conv.table_3:NeighborsOnlyConv",
    Family.SPECTRAL,
)

TABLE_3 = (GCN, CHEBYSHEV, FIRST_ORDER, SINGLE_PARAMETER, NEIGHBORS_ONLY, MLP)
"""The rows of that table in Kipf and Welling (2017)."""

MODELS = {
    model.name: model
    for model in (
        *(GCN, SAGE, GAT, GIN, SGC, APPNP, MLP, LABEL_PROPAGATION),
        *(CHEBYSHEV, FIRST_ORDER, SINGLE_PARAMETER, NEIGHBORS_ONLY),
    )
}
