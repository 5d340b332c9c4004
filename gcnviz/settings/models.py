"""The models. The sidebar, links and the command line all read this list."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gcnviz.settings import Settings


@dataclass(frozen=True)
class Model:
    """What is known of a model without importing torch.

    Attributes:
        formula: one layer before its activation, in LaTeX.
        convolution: where its class is, as "module:Class".
        reach, matrices: the hops that one layer reaches, and how many weight matrices it has.
        own_settings: the settings that other models may not have.
        reads_edges: False for a model that is to show what can be done without the graph.
    """

    name: str
    paper: str
    formula: str
    convolution: str
    reach: Callable[["Settings"], int] = lambda _: 1
    matrices: Callable[["Settings"], int] = lambda _: 1
    own_settings: tuple[str, ...] = ()
    reads_edges: bool = True

    def load(self) -> Any:
        return resolve_name(self.convolution)


_KIPF = "Kipf and Welling 2017"
GCN = Model("gcn", _KIPF, r"\hat A H \Theta", "gcnviz.nn.conv.gcn:GCNConv")
CHEBYSHEV = Model(
    "chebyshev",
    "Defferrard et al. 2016",
    r"\textstyle\sum_k T_k(\tilde L) H \Theta_k",
    "gcnviz.nn.conv.chebyshev:ChebyshevConv",
    reach=lambda settings: settings.order,
    matrices=lambda settings: settings.order + 1,
    own_settings=("order",),
)
FIRST_ORDER = Model(
    "first-order",
    _KIPF,
    r"H\Theta_0 + S H \Theta_1",
    "gcnviz.nn.conv.table_3:FirstOrderConv",
    matrices=lambda _: 2,
)
SINGLE_PARAMETER = Model(
    "single-parameter", _KIPF, r"(I + S) H \Theta", "gcnviz.nn.conv.table_3:SingleParameterConv"
)
NEIGHBORS_ONLY = Model(
    "neighbors-only", _KIPF, r"S H \Theta", "gcnviz.nn.conv.table_3:NeighborsOnlyConv"
)
MLP = Model(
    "mlp",
    _KIPF,
    r"H \Theta",
    "gcnviz.nn.conv.table_3:Perceptron",
    reach=lambda _: 0,
    reads_edges=False,
)

TABLE_3 = (GCN, CHEBYSHEV, FIRST_ORDER, SINGLE_PARAMETER, NEIGHBORS_ONLY, MLP)
"""The rows of that table in Kipf and Welling (2017)."""

MODELS = {
    model.name: model
    for model in (GCN, CHEBYSHEV, FIRST_ORDER, SINGLE_PARAMETER, NEIGHBORS_ONLY, MLP)
}
