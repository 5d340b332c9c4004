"""Columns that predict the target almost alone. They may be news, or a leak that we cannot see."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from gcnviz.graphs.features import column_encodings
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.settings import Metric, Settings
from gcnviz.settings.option import Value
from gcnviz.training.metrics import METRIC_NAMES, score, written
from gcnviz.training.tables.validation import problem_of, with_validation

_TELLING = {Metric.AUC: 0.95, Metric.BALANCED_ACCURACY: 0.9, Metric.R2: 0.9}
_MOST_COLUMNS, _MOST_ROWS, _MOST_NAMED = 200, 5000, 3


def note_on_telltales(data: Dataset, settings: Settings) -> str:
    """Blank if there is none."""
    if not (isinstance(data, Graph) and data.feature_columns) or data.follows_papers:
        return ""
    if not (settings.task.is_on_nodes and settings.inputs.has_features):
        return ""
    metric, found = _telltales(data, tuple(settings.problem.items()))
    if not found:
        return ""
    strongest = sorted(found, key=found.__getitem__, reverse=True)
    named = [
        f"{name!r} ({METRIC_NAMES[metric]} {written(metric, found[name])})"
        for name in strongest[:_MOST_NAMED]
    ]
    if len(found) == 1:
        return (
            f"Column {named[0]} predicts the target almost alone. It stays in; check that it is "
            "known before the answer is."
        )
    more = f" and {len(found) - len(named)} more" if len(found) > len(named) else ""
    return (
        f"Columns {', '.join(named)}{more} each predict the target almost alone. They stay in; "
        "check that they are known before the answer is."
    )


@lru_cache(maxsize=4)
def _telltales(graph: Graph, posed: tuple[tuple[str, Value], ...]) -> tuple[str, dict[str, float]]:
    """Fit a linear model to each column by itself, and score that on the validation nodes."""
    from gcnviz.training.tables.baselines import linear_with

    graph, settings = with_validation(graph, Settings().updated(dict(posed)))
    problem = problem_of(graph, settings)
    split = problem.split
    if problem.targets is not None:
        metric = Metric.R2
    else:
        metric = Metric.AUC if len(problem.classes.names) == 2 else Metric.BALANCED_ACCURACY
    if not len(split.validation):
        return metric, {}
    some = np.random.default_rng(0).permutation(split.train)[:_MOST_ROWS]
    problem = replace(problem, metric=metric, split=replace(split, train=some))
    scores = {}
    for name, encoding in list(column_encodings(graph, settings).items())[:_MOST_COLUMNS]:
        if encoding.names:
            output = linear_with(0.1, problem, csr_array(encoding.encode(graph.nodes[name])))
            scores[name] = score(problem, output, split.validation, metric)
    return metric, {name: value for name, value in scores.items() if value >= _TELLING[metric]}
