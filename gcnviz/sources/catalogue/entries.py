"""The built-in data, each entry with settings that work for it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from gcnviz.graphs import generators
from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.graphs.targets import with_natural_targets
from gcnviz.long_work import apart
from gcnviz.settings import Activation, Head, Settings
from gcnviz.settings.option import Option, Value
from gcnviz.sources.catalogue import bundled, tu, web_graphs
from gcnviz.sources.catalogue.minnesota import minnesota
from gcnviz.sources.catalogue.planetoid import planetoid
from gcnviz.sources.recipes import EDGE_CLASSES, FEATURELESS, GRAPH_SETS, PAPER, REGIONS, REGRESSION

_QUICK_SIZE = 50_000
"""A graph's size goes roughly as the product of its counts, such as rows times columns."""


@dataclass(frozen=True)
class Entry:
    """`build` takes the parameters by name, or for a download the data folder."""

    about: str
    build: Callable[..., Dataset]
    settings: Settings
    parameters: Mapping[str, Option] = field(default_factory=dict)
    is_download: bool = False

    @property
    def is_set(self) -> bool:
        return self.settings.task.is_on_graphs

    def load(self, given: Mapping[str, Value], data_dir: Path | None = None) -> Dataset:
        if self.is_download:
            return self.build(data_dir)
        options = self.parameters.items()
        chosen = {k: each.parse(k, given.get(k, each.default)) for k, each in options}
        counts = [n for name, n in chosen.items() if isinstance(n, int) and name != "graph_seed"]
        return apart(_generated, self.build, chosen, is_long=math.prod(counts) > _QUICK_SIZE)


def _generated(build: Callable[..., Dataset], parameters: Mapping[str, Value]) -> Dataset:
    data = build(**parameters)
    return with_natural_targets(data) if isinstance(data, Graph) else data


# The network behind the GCN paper's picture of the karate club: widths 4, 4 and 2 under tanh.
# Without the decay, tanh saturates before it fits the four labels in one seed out of six.
_KARATE = Settings(
    layers=3,
    hidden=4,
    embedding=2,
    head=Head.LINEAR,
    activation=Activation.TANH,
    dropout=0,
    weight_decay=5e-3,
    labels_per_class=1,
    epochs=300,
)
# Chosen on validation for the GCN and the MLP together, so that comparing them is fair.
_CHAMELEON = REGRESSION.updated(
    {"head": Head.LINEAR, "hidden": 64, "dropout": 0.1, "weight_decay": 0.01, "epochs": 400}
)

_SEED = Option("Graph seed", 0, 0, 2**31 - 1)


def _nodes(default: int, fewest: int = 1) -> Option:
    return Option("Nodes", default, fewest, MAX_NODES)


CATALOGUE = {
    "karate": Entry("Zachary's karate club, in its four communities.", bundled.karate, _KARATE),
    "les-miserables": Entry(
        "Characters of the novel, weighted by shared chapters (Knuth 1993).",
        bundled.les_miserables,
        FEATURELESS,
    ),
    "florentine": Entry(
        "Marriages among the families of Renaissance Florence.", bundled.florentine, FEATURELESS
    ),
    "digits": Entry(
        "1,797 handwritten digits, each joined to those most like it.",
        bundled.digits,
        Settings(labels_per_class=5, normalize_features=False),
        {"neighbors": Option("Neighbours", 10, 1, 50)},
    ),
    "image": Entry(
        "A picture as a signal on a grid of pixels.",
        bundled.image,
        Settings(head=Head.LINEAR, dropout=0),
        {"side": Option("Side", 24, 8, 1000)},
    ),
    "tiny": Entry("Two triangles and a bridge, to follow by hand.", generators.tiny, FEATURELESS),
    "path": Entry("Nodes in a line.", generators.path, FEATURELESS, {"nodes": _nodes(24)}),
    "ring": Entry("Nodes in a circle.", generators.ring, FEATURELESS, {"nodes": _nodes(30)}),
    "grid": Entry(
        "A lattice with four neighbours to a node.",
        generators.grid,
        FEATURELESS,
        {"rows": Option("Rows", 10, 1, 1000), "columns": Option("Columns", 14, 1, 1000)},
    ),
    "star": Entry(
        "A hub with arms.",
        generators.star,
        FEATURELESS,
        {"arms": Option("Arms", 6, 1, 100_000), "length": Option("Arm length", 4, 1, 100_000)},
    ),
    "tree": Entry(
        "A balanced tree.",
        generators.tree,
        FEATURELESS,
        {"branching": Option("Branching", 3, 2, 10), "depth": Option("Depth", 3, 1, 18)},
    ),
    "barbell": Entry(
        "Two cliques and a bridge.",
        generators.barbell,
        FEATURELESS,
        {"clique": Option("Clique size", 8, 2, 500), "bridge": Option("Bridge nodes", 2, 0, 1000)},
    ),
    "communities": Entry(
        "Random groups, denser inside than between.",
        generators.communities,
        FEATURELESS,
        {
            "groups": Option("Groups", 4, 2, 50),
            "size": Option("Group size", 25, 2, 100_000),
            "inside": Option("Links inside", 6.0, 0, 100, "A node's expected links in its group."),
            "between": Option("Links between", 0.6, 0, 100, "Its expected links to other groups."),
            "graph_seed": _SEED,
        },
    ),
    "homophily": Entry(
        "Five classes with noisy features. Neighbours are as alike as you choose.",
        generators.homophily,
        Settings(normalize_features=False, dropout=0.1),
        {
            "homophily": Option("Homophily", 0.2, 0, 1),
            "size": Option("Class size", 100, 2, 100_000),
            "links": Option("Links a node", 6.0, 0.1, 100),
            "signal": Option(
                "Feature strength", 2.0, 0, 10, "How far features give the class away."
            ),
            "graph_seed": _SEED,
        },
    ),
    "hexagon": Entry(
        "A hexagon and two triangles, which look alike to message passing.",
        generators.hexagon,
        FEATURELESS.updated({"labels_per_class": 4}),
    ),
    "sensor": Entry(
        "Random points, each joined to its nearest.",
        generators.sensor,
        FEATURELESS,
        {"nodes": _nodes(150, 2), "neighbors": Option("Neighbours", 6, 1, 50), "graph_seed": _SEED},
    ),
    "scale-free": Entry(
        "Growth by preferential attachment, which makes hubs.",
        generators.scale_free,
        FEATURELESS,
        {"nodes": _nodes(100, 3), "links": Option("Links a node", 1, 1, 50), "graph_seed": _SEED},
    ),
    "regions": Entry(
        "Chains of four noisy grids: do whole grids lean above and below zero?",
        generators.regions,
        REGIONS,
        {
            "graphs": Option("Graphs", 600, 10, 5000),
            "side": Option("Grid side", 6, 2, 20),
            "shift": Option("Shift", 0.2, 0, 5, "How far a grid leans, in standard deviations."),
            "spread": Option("Spread", 0.0, 0, 1, "How much the shift varies, as a share of it."),
            "graph_seed": _SEED,
        },
    ),
    "motifs": Entry(
        "Random trees, half of them with a house of five nodes planted on them.",
        generators.motifs,
        # Under ReLU, one seed in eight fails to learn.
        GRAPH_SETS.updated({"layers": 3, "activation": Activation.ELU}),
        {
            "graphs": Option("Graphs", 400, 10, 5000),
            "nodes": Option("Nodes of a tree", 20, 2, 200),
            "graph_seed": _SEED,
        },
    ),
    "digit-graphs": Entry(
        "Each handwritten digit as a graph of its inked pixels.",
        bundled.digit_graphs,
        GRAPH_SETS,
    ),
    "cora": Entry(
        "2,708 papers, their words and their citations (Sen et al. 2008).",
        partial(planetoid, "cora"),
        PAPER,
        is_download=True,
    ),
    "citeseer": Entry(
        "3,327 papers, their words and their citations (Sen et al. 2008).",
        partial(planetoid, "citeseer"),
        PAPER,
        is_download=True,
    ),
    "pubmed": Entry(
        "19,717 papers on diabetes and their citations (Namata et al. 2012).",
        partial(planetoid, "pubmed"),
        PAPER,
        is_download=True,
    ),
    **{
        name: Entry(
            "Web pages, mostly linked to other kinds (Craven et al. 1998).",
            partial(web_graphs.webkb, name),
            PAPER,
            is_download=True,
        )
        for name in ("texas", "wisconsin")
    },
    "chameleon": Entry(
        "Wikipedia articles and their traffic (Rozemberczki et al. 2021).",
        web_graphs.chameleon,
        _CHAMELEON,
        is_download=True,
    ),
    **{
        f"bitcoin-{market}": Entry(
            "Traders who trust or distrust one another (Kumar et al. 2016).",
            partial(web_graphs.bitcoin, market),
            EDGE_CLASSES,
            is_download=True,
        )
        for market in ("alpha", "otc")
    },
    "minnesota": Entry(
        "Minnesota's roads, at their own coordinates (Gleich; PyGSP).",
        minnesota,
        FEATURELESS.updated({"layers": 6}),
        is_download=True,
    ),
    "mutag": Entry(
        "188 molecules, mutagenic or not (Debnath et al. 1991).",
        tu.MUTAG.load,
        GRAPH_SETS.updated({"clusters": 4, "epochs": 150}),
        is_download=True,
    ),
    "enzymes": Entry(
        "600 enzymes of six classes (Borgwardt et al. 2005).",
        tu.ENZYMES.load,
        GRAPH_SETS.updated({"hidden": 64, "epochs": 150}),
        is_download=True,
    ),
    "proteins": Entry(
        "1,113 proteins, enzymes or not (Borgwardt et al. 2005).",
        tu.PROTEINS.load,
        GRAPH_SETS,
        is_download=True,
    ),
    "imdb-binary": Entry(
        "1,000 circles of actors in two genres (Yanardag and Vishwanathan 2015).",
        tu.IMDB_BINARY.load,
        GRAPH_SETS,
        is_download=True,
    ),
    "dd": Entry(
        "1,178 large proteins, enzymes or not (Dobson and Doig 2003).",
        tu.DD.load,
        GRAPH_SETS.updated({"epochs": 30}),
        is_download=True,
    ),
}
