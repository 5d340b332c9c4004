"""Does the graph help? The best model with it against the best without, picked on validation."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gcnviz.settings import Metric
from gcnviz.training.metrics import IN_PERCENT, METRIC_NAMES, written
from gcnviz.training.scores import Summary
from gcnviz.training.tables.contenders import Contender, Reads

GRAPH_HELP = "Does the graph help?"
_STANDARD_ERRORS, _NEGLIGIBLE = 2, 0.01


def lead_and_margin(one: Summary, other: Summary) -> tuple[float, float]:
    """How much better the first is, give or take about 95 times in a hundred.

    Luck has two ways in: the seed, and which nodes there are to test on. More seeds do nothing
    about the second, least of all where they share one test, so the bootstrap's variance stays.
    That is 0 where the two agree on all n nodes, though they may differ on 3 in n of the others.
    """
    leads = np.subtract(one.runs, other.runs)
    of_seeds = leads.var(ddof=1) / len(leads) if len(leads) > 1 else 0
    of_nodes = np.nanvar(np.subtract(one.resampled, other.resampled), axis=1).mean()
    sign = -1 if one.metric == Metric.MAE else 1
    margin = _STANDARD_ERRORS * float(np.sqrt(of_seeds + of_nodes))
    return sign * float(leads.mean()), max(margin, 3 / one.tested * _unit(other))


def _unit(summary: Summary) -> float:
    """An error is in the target's units, and every other score is on a scale that ends at 1."""
    return fmean(summary.runs) if summary.metric == Metric.MAE else 1


def does_the_graph_help(
    contenders: Sequence[Contender], seeds: int, summaries: Sequence[Summary]
) -> str:
    """One sentence, once each contender has run with all the seeds."""
    if failed := [c.name for c, each in zip(contenders, summaries, strict=True) if each.failures]:
        return f"Cannot tell: a run of {failed[0]} failed."
    if any(len(each.runs) < seeds * (each.settings.folds or 1) for each in summaries):
        return ""

    def best(*reads: Reads) -> tuple[Contender, Summary]:
        side = [pair for pair in zip(contenders, summaries, strict=True) if pair[0].reads in reads]
        return max(side, key=lambda pair: pair[1].merit)

    (winner, with_it), (rival, without) = (
        best(Reads.GRAPH, Reads.BOTH),
        best(Reads.NOTHING, Reads.TABLE),
    )
    lead, margin = lead_and_margin(with_it, without)
    metric = with_it.metric or ""
    if lead + margin <= _NEGLIGIBLE * _unit(without):
        answer = "No"
    elif lead - margin > 0:
        answer = "Yes"
    else:
        answer = "Cannot tell"
    of_both = (
        f"{written(metric, fmean(with_it.runs))} with the graph ({winner.name}) and "
        f"{written(metric, fmean(without.runs))} without it ({rival.name})"
    )
    change = f"{'a gain' if lead >= 0 else 'a loss'} of {_spread(metric, abs(lead), margin)}"
    return f"{answer}: the test {METRIC_NAMES[metric]} is {of_both}, {change}."


def _spread(metric: str, size: float, margin: float) -> str:
    if metric in IN_PERCENT:
        return f"{100 * size:.1f} ± {100 * margin:.1f} points"
    return f"{written(metric, size)} ± {written(metric, margin)}"
