"""Published test accuracies, to show beside our own: Table 3 of Kipf and Welling (2017)."""

from gcnviz.settings import Settings
from gcnviz.sources.recipes import PAPER

TABLE_3_GRAPHS = ("cora", "citeseer", "pubmed")
_TABLE_3 = {
    PAPER.updated({"model": "chebyshev", "order": 3}): (79.5, 69.8, 74.4),
    PAPER.updated({"model": "chebyshev", "order": 2}): (81.2, 69.6, 73.8),
    PAPER.updated({"model": "first-order"}): (80.0, 68.3, 77.5),
    PAPER.updated({"model": "single-parameter"}): (79.2, 69.3, 77.4),
    PAPER.updated({"model": "gcn"}): (81.5, 70.3, 79.0),
    PAPER.updated({"model": "neighbors-only"}): (80.5, 68.7, 77.8),
    PAPER.updated({"model": "mlp"}): (55.1, 46.5, 71.4),
}


def published_accuracy(graph: str, settings: Settings) -> float | None:
    """Return the paper's figure, if these are its data and its settings."""
    row = _TABLE_3.get(settings.updated({"seed": PAPER.seed, "device": PAPER.device}))
    return row[TABLE_3_GRAPHS.index(graph)] / 100 if row and graph in TABLE_3_GRAPHS else None
