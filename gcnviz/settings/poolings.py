"""The poolings. The sidebar, the race, links and the command line all read this list."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Pooling:
    """What is known of a pooling without importing torch.

    Attributes:
        pool: where its class is, as "module:Class".
        about: what it does to a graph, to follow its name in a sentence.
        is_global: whether it takes all of a graph's nodes at once, and not through levels.
        is_control: whether it is only there for the others to beat.
        is_learned: whether it has weights of its own.
        has_levels: whether it can pool its own result again.
        reads_features, reads_eigenvectors: what it finds its clusters by, besides the embeddings.
        losses: the names of its own losses.
        own_settings: the settings that only some poolings heed.
    """

    name: str
    paper: str
    pool: str
    formula: str = ""
    about: str = ""
    is_global: bool = False
    is_control: bool = False
    is_learned: bool = False
    has_levels: bool = True
    reads_features: bool = False
    reads_eigenvectors: bool = False
    losses: tuple[str, ...] = ()
    own_settings: tuple[str, ...] = ()

    def load(self) -> Any:
        return resolve_name(self.pool)


MEAN = Pooling(
    "mean",
    "",
    "gcnviz.nn.pool.readouts:MeanPool",
    r"h = \textstyle\sum_v z_v \,/\, n",
    "averages all its nodes",
    is_global=True,
)
MAX = Pooling(
    "max",
    "",
    "gcnviz.nn.pool.readouts:MaxPool",
    r"h = \max_v z_v",
    "takes each unit from the node in which it is largest",
    is_global=True,
)
SUM = Pooling(
    "sum",
    "",
    "gcnviz.nn.pool.readouts:SumPool",
    r"h = \textstyle\sum_v z_v",
    "adds up all its nodes",
    is_global=True,
)
ATTENTION = Pooling(
    "attention",
    "Li et al. 2016",
    "gcnviz.nn.pool.attention:AttentionPool",
    r"h = \textstyle\sum_v \mathrm{softmax}_v(z_v^\top g)\, z_v",
    "learns how much each node counts, and adds them up",
    is_global=True,
    is_learned=True,
)
TOP_K = Pooling(
    "top-k",
    "Gao and Ji 2019",
    "gcnviz.nn.pool.top_k:TopKPool",
    r"y = Zp / \|p\|,\; X' = (Z \odot \tanh y)_\text{highest}",
    "learns a score for each node, and drops the lowest with their edges",
    is_learned=True,
    own_settings=("kept_share", "levels"),
)
_IN_CLUSTERS = r"X' = C^\top Z,\; A' = C^\top A C"
SPECTRAL = Pooling(
    "spectral",
    "Shi and Malik 2000",
    "gcnviz.nn.pool.fixed:SpectralPool",
    _IN_CLUSTERS,
    "gathers its nodes in their spectral clusters",
    has_levels=False,
    own_settings=("clusters",),
)
DIFFPOOL = Pooling(
    "diffpool",
    "Ying et al. 2018",
    "gcnviz.nn.pool.diffpool:DiffPool",
    rf"C = \mathrm{{softmax}}(\mathrm{{GNN}}(A, X)),\; {_IN_CLUSTERS}",
    "gathers its nodes in clusters, which a second network learns",
    is_learned=True,
    reads_features=True,
    reads_eigenvectors=True,
    losses=("link", "entropy"),
    own_settings=("clusters", "levels", "link_weight", "entropy_weight"),
)
MINCUT = Pooling(
    "mincut",
    "Bianchi et al. 2020",
    "gcnviz.nn.pool.mincut:MinCutPool",
    r"C = \mathrm{softmax}(\mathrm{MLP}(Z)),\; X' = C^\top Z",
    "gathers its nodes in clusters that learn to cut few edges, as spectral clusters do",
    is_learned=True,
    reads_eigenvectors=True,
    losses=("cut", "orthogonality"),
    own_settings=("clusters", "levels"),
)
RANDOM = Pooling(
    "random",
    "",
    "gcnviz.nn.pool.fixed:RandomPool",
    _IN_CLUSTERS,
    "gathers its nodes in random clusters",
    is_control=True,
    own_settings=("clusters", "levels"),
)

POOLINGS = {
    pooling.name: pooling
    for pooling in (MEAN, MAX, SUM, ATTENTION, TOP_K, SPECTRAL, DIFFPOOL, MINCUT, RANDOM)
}
