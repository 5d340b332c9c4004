"""The contestants of a pooling race, made comparable."""

from bisect import bisect_left
from functools import lru_cache

from torch import Generator

from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import GraphSet
from gcnviz.nn.pooling import GraphNetwork
from gcnviz.settings import SETTINGS, Model, Pooling, Settings, Value
from gcnviz.training.tasks.graph_batches import input_widths

EDGE_BLIND = "no edges"
CONTESTANTS: dict[str, dict[str, Value]] = {
    **{str(pooling): {"pooling": pooling, "dense": pooling.is_global} for pooling in Pooling},
    EDGE_BLIND: {"pooling": Pooling.SUM, "dense": True, "model": Model.MLP},
}
"""A hierarchy has a ReLU layer after it sums, so a global pooling is given one too."""


@lru_cache(maxsize=32)
def contestant(graphs: GraphSet, settings: Settings, name: str) -> Settings:
    """Return the named contestant, widened until it has at least as many weights as DiffPool."""
    outputs = (
        1 if settings.task.is_regression else len(classes_of(graphs.table, graphs.target).names)
    )
    common = settings.updated({"model": Model.GCN, "embedding": 0})
    own, diffpool = (common.updated(CONTESTANTS[each]) for each in (name, Pooling.DIFFPOOL))
    inputs = {each: input_widths(graphs, each) for each in (own, diffpool)}

    def weights(of: Settings, width: int) -> int:
        network = GraphNetwork(inputs[of], outputs, of.updated({"hidden": width}), Generator())
        return sum(parameter.numel() for parameter in network.parameters())

    widths = range(settings.hidden, int(min(4 * settings.hidden, SETTINGS["hidden"].high)))
    wanted = weights(diffpool, settings.hidden)
    more = bisect_left(widths, wanted, key=lambda width: weights(own, width))
    return own.updated({"hidden": settings.hidden + more})


def contestant_name(settings: Settings) -> str:
    return EDGE_BLIND if settings.model is Model.MLP else str(settings.pooling)
