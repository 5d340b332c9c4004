"""The contestants of a pooling race, made comparable."""

from bisect import bisect_left
from functools import lru_cache

from torch import Generator

from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import GraphSet
from gcnviz.nn.pooling import GraphNetwork
from gcnviz.settings import SETTINGS, Model, Pooling, Settings, Value
from gcnviz.training.graph_batches import node_inputs

EDGE_BLIND, SUM_AND_DENSE = "no edges", "sum + dense"
CONTESTANTS: dict[str, dict[str, Value]] = {
    **{str(pooling): {"pooling": pooling} for pooling in Pooling},
    SUM_AND_DENSE: {"pooling": Pooling.SUM, "dense": True},
    EDGE_BLIND: {"pooling": Pooling.SUM, "model": Model.MLP},
}


@lru_cache(maxsize=32)
def contestant(graphs: GraphSet, settings: Settings, name: str) -> Settings:
    """Return the named contestant, widened until it has at least as many weights as DiffPool."""
    outputs = (
        1 if settings.task.is_regression else len(classes_of(graphs.table, graphs.target).names)
    )
    common = settings.updated({"model": Model.GCN, "dense": False, "embedding": 0})
    own, diffpool = (common.updated(CONTESTANTS[each]) for each in (name, Pooling.DIFFPOOL))
    inputs = {each: node_inputs(graphs, each).shape[1] for each in (own, diffpool)}

    def weights(of: Settings, width: int) -> int:
        network = GraphNetwork(inputs[of], outputs, of.updated({"hidden": width}), Generator())
        return sum(parameter.numel() for parameter in network.parameters())

    widths = range(settings.hidden, int(min(4 * settings.hidden, SETTINGS["hidden"].high)))
    wanted = weights(diffpool, settings.hidden)
    more = bisect_left(widths, wanted, key=lambda width: weights(own, width))
    return own.updated({"hidden": settings.hidden + more})


def contestant_name(settings: Settings) -> str:
    if settings.model is Model.MLP:
        return EDGE_BLIND
    return SUM_AND_DENSE if settings.dense else str(settings.pooling)
