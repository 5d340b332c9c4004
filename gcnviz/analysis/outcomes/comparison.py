"""The results of a sweep as a table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gcnviz.settings import SETTINGS, Settings
from gcnviz.settings.models import MLP
from gcnviz.sources.catalogue.papers import published_accuracy
from gcnviz.training.scores import Summary
from gcnviz.wording import yes_or_no

Labels = Sequence[Mapping[str, str]]
"""For each variant, what sets it apart, by the name of the setting."""


def labels_of(summaries: Sequence[Summary]) -> Labels:
    """Label variants with the parameters and settings in which they differ, or else the model.

    A setting that only differs from one model to another comes from their recipes.
    """
    first_of = {each.settings.model: each.settings for each in summaries}
    varied = {"model"} if len(first_of) > 1 else set()
    for each in summaries:
        varied.update(each.settings.changes_from(first_of[each.settings.model]))
    differing = [name for name in SETTINGS if name in varied]
    names = differing if differing or summaries[0].parameters else ["model"]
    return [each.parameters | {n: _shown(each.settings, n) for n in names} for each in summaries]


def _shown(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    if name == "model" and settings.is_left_to_validation:
        return "validation's choice"
    if name in settings.idle:
        return ""
    return yes_or_no(value) if isinstance(value, bool) else str(value)


def results_table(graph: str, summaries: Sequence[Summary], labels: Labels = ()) -> pd.DataFrame:
    """One row for each variant. A column with nothing in it is left out."""
    rows = [
        {
            **label,
            "runs": len(each.runs),
            "mean": each.mean,
            "std": each.std,
            "paper": published_accuracy(graph, each.settings),
            "average_precision": each.average_precision.get("model"),
            **{f"{name}_baseline": score for name, score in each.baselines.items()},
            "failed": len(each.failures) or None,
        }
        for each, label in zip(summaries, labels or labels_of(summaries), strict=True)
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def behind_the_mlp(summaries: Sequence[Summary]) -> str:
    """For each model, the homophilies at which its mean is over two points under the MLP's."""
    if any(each.mean is None for each in summaries):
        return ""
    means = {
        (each.settings.model, each.parameters["homophily"]): each.mean or 0 for each in summaries
    }
    gaps: dict[str, dict[str, float]] = {model: {} for model, _ in means if model != MLP.name}
    for (model, homophily), mean in means.items():
        if (gap := 100 * (means[MLP.name, homophily] - mean)) > 2:
            gaps[model][homophily] = gap
    sentences = [
        f"{model} is behind the MLP at {', '.join(at)}, by up to {max(at.values()):.0f} points."
        for model, at in gaps.items()
        if at
    ]
    if never := [model for model, at in gaps.items() if not at]:
        sentences.append(f"Never over 2 points behind it: {', '.join(never)}.")
    return " ".join(sentences)
