"""The results of a sweep: each seed, their mean and spread, and the paper's figure."""

from collections import defaultdict
from collections.abc import Sequence

import plotly.graph_objects as go

from gcnviz.analysis.comparison import shown, varied
from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.figures.numbers import METRIC_NAMES
from gcnviz.settings import Model
from gcnviz.sources.papers import published_accuracy
from gcnviz.training.scores import Summary


def comparison(graph: str, summaries: Sequence[Summary]) -> go.Figure:
    """The setting with the most values runs along the x axis, and the other picks the colour."""
    names = varied([each.settings for each in summaries])
    if {"model", "order"} <= set(names):
        names.remove("order")
    names.sort(key=lambda name: -len({shown(each.settings, name) for each in summaries}))

    def label(summary: Summary, name: str) -> str:
        has_order = name == "model" and summary.settings.model is Model.CHEBYSHEV
        return shown(summary.settings, name) + f", K = {summary.settings.order}" * has_order

    ticks = list(dict.fromkeys(label(each, names[0]) for each in summaries))
    groups: dict[str, list[Summary]] = defaultdict(list)
    for each in summaries:
        groups[
            "; ".join(f"{name}: {label(each, name)}" for name in names[1:]) or "mean ± std"
        ].append(each)

    traces, is_ordered = [], not isinstance(getattr(summaries[0].settings, names[0]), str | bool)
    for k, (name, colour) in enumerate(
        zip(groups, palette.class_colours(len(groups)), strict=True)
    ):
        done = [each for each in groups[name] if each.runs]
        x = [
            ticks.index(label(each, names[0])) + 0.3 * (k + 0.5) / len(groups) - 0.15
            for each in done
        ]
        seeds = [(at, score) for at, each in zip(x, done, strict=True) for score in each.runs]
        faint = {"color": colour, "opacity": 0.3, "size": 6}
        traces += [
            go.Scatter(
                x=[at for at, _ in seeds],
                y=[y for _, y in seeds],
                mode="markers",
                marker=faint,
                showlegend=False,
                name="one seed",
            ),
            go.Scatter(
                x=x,
                y=[each.mean for each in done],
                error_y={"array": [each.std for each in done], "thickness": 1.5},
                mode="lines+markers" if is_ordered else "markers",
                marker={"color": colour, "size": 11},
                name=name,
            ),
        ]
    papers = {
        ticks.index(label(each, names[0])): published_accuracy(graph, each.settings)
        for each in summaries
    }
    if any(papers.values()):
        star = {"symbol": "diamond", "size": 11, "color": palette.POSITIVE}
        traces.append(
            go.Scatter(
                x=[at + 0.15 for at in papers],
                y=[*papers.values()],
                mode="markers",
                marker=star,
                name="Kipf and Welling",
            )
        )
    scored = next((each for each in summaries if each.metric), None)
    figure = framed(
        *traces,
        x=names[0].replace("_", " "),
        y=f"test {METRIC_NAMES[scored.metric]}" if scored and scored.metric else "test score",
        xaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "range": [-0.5, len(ticks) - 0.5],
        },
        showlegend=True,
        margin_t=30,
    )
    for name, score in scored.baselines.items() if scored else ():
        line = {"color": palette.MUTED, "dash": "dot", "width": 1.5}
        figure.add_hline(score, line=line, annotation_text=f"{name.replace('_', ' ')} baseline")
    return figure if scored else figure.update_yaxes(range=[0, 1])
