"""The contestants of a pooling race, made comparable."""

from bisect import bisect_left
from functools import lru_cache

from torch import Generator

from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import GraphSet
from gcnviz.nn.networks import GraphNetwork
from gcnviz.settings import SETTINGS, Settings
from gcnviz.settings.models import GCN, MLP
from gcnviz.settings.option import Value
from gcnviz.settings.poolings import DIFFPOOL, POOLINGS, SUM
from gcnviz.training.tasks.graph_batches import input_widths

EDGE_BLIND = "no edges"


def contestants() -> dict[str, dict[str, Value]]:
    """The settings that make each contestant, by its name.

    A hierarchy has a ReLU layer after it pools, so a global pooling is given one too.
    """
    found: dict[str, dict[str, Value]] = {
        name: {"pooling": name, "dense": pooling.is_global} for name, pooling in POOLINGS.items()
    }
    return found | {EDGE_BLIND: {"pooling": SUM.name, "dense": True, "model": MLP.name}}


@lru_cache(maxsize=32)
def contestant(graphs: GraphSet, settings: Settings, name: str) -> Settings:
    """Return the named contestant, just wide enough to have as many weights as DiffPool."""
    outputs = (
        1 if settings.task.is_regression else len(classes_of(graphs.table, graphs.target).names)
    )
    common = settings.updated({"model": GCN.name, "embedding": 0})
    own, diffpool = (common.updated(contestants()[each]) for each in (name, DIFFPOOL.name))
    inputs = {each: input_widths(graphs, each) for each in (own, diffpool)}

    def weights(of: Settings, width: int) -> int:
        network = GraphNetwork(inputs[of], outputs, of.updated({"hidden": width}), Generator())
        return sum(parameter.numel() for parameter in network.parameters())

    widths = range(1, int(min(4 * settings.hidden, SETTINGS["hidden"].high)))
    wanted = weights(diffpool, settings.hidden)
    place = bisect_left(widths, wanted, key=lambda width: weights(own, width))
    return own.updated({"hidden": widths.start + place})


def contestant_name(settings: Settings) -> str:
    return settings.pooling if settings.model_record.reads_edges else EDGE_BLIND
