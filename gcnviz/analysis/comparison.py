"""The results of a sweep as a table."""

from collections.abc import Sequence

import pandas as pd

from gcnviz.settings import SETTINGS, Model, Settings
from gcnviz.sources.papers import published_accuracy
from gcnviz.training.scores import Summary


def varied(variants: Sequence[Settings]) -> list[str]:
    """Return the settings in which the variants differ, or else just the model."""
    differing = [name for name in SETTINGS if len({getattr(each, name) for each in variants}) > 1]
    return differing or ["model"]


def shown(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    if name == "order" and settings.model is not Model.CHEBYSHEV:
        return ""
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def results_table(graph: str, summaries: Sequence[Summary]) -> pd.DataFrame:
    """One row for each variant. A column with nothing in it is left out."""
    names = varied([summary.settings for summary in summaries])
    rows = [
        {
            **{name: shown(each.settings, name) for name in names},
            "runs": len(each.runs),
            "mean": each.mean,
            "std": each.std,
            "paper": published_accuracy(graph, each.settings),
            "average_precision": each.average_precision.get("model"),
            **{f"{name}_baseline": score for name, score in each.baselines.items()},
            "failed": len(each.failures) or None,
        }
        for each in summaries
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all")
