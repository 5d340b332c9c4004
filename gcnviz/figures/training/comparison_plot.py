"""The results of a sweep: each seed, their mean and spread, and the paper's figure."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from gcnviz.analysis.outcomes.comparison import Labels
from gcnviz.figures import palette
from gcnviz.figures.layout import framed
from gcnviz.sources.catalogue.papers import published_accuracy
from gcnviz.training.metrics import METRIC_NAMES
from gcnviz.training.scores import Summary


def comparison(graph: str, summaries: Sequence[Summary], labels: Labels) -> go.Figure:
    """The setting with the most values runs along the x axis, and the others pick the colour."""
    labels = [_with_order_in_model(label) for label in labels]
    across, *others = sorted(labels[0], key=lambda name: -len({each[name] for each in labels}))
    ticks = list(dict.fromkeys(label[across] for label in labels))
    groups: dict[str, list[tuple[int, Summary]]] = defaultdict(list)
    for summary, label in zip(summaries, labels, strict=True):
        name = ", ".join(f"{other}: {label[other]}" for other in others) or "mean ± std"
        groups[name].append((ticks.index(label[across]), summary))

    traces, is_ordered = [], all(tick[:1].isdigit() for tick in ticks)
    for k, (name, colour) in enumerate(
        zip(groups, palette.class_colours(len(groups)), strict=True)
    ):
        nudge = 0.3 * (k + 0.5) / len(groups) - 0.15
        done = [(at + nudge, each) for at, each in groups[name] if each.runs]
        traces += [
            go.Scatter(
                x=[at for at, each in done for _ in each.runs],
                y=[score for _, each in done for score in each.runs],
                mode="markers",
                marker={"color": colour, "opacity": 0.3, "size": 6},
                showlegend=False,
                name="one run",
            ),
            go.Scatter(
                x=[at for at, _ in done],
                y=[each.mean for _, each in done],
                error_y={"array": [each.std for _, each in done], "thickness": 1.5},
                mode="lines+markers" if is_ordered else "markers",
                marker={"color": colour, "size": 11},
                name=name,
            ),
        ]
    papers = {
        at + 0.15: published_accuracy(graph, each.settings)
        for group in groups.values()
        for at, each in group
    }
    if any(papers.values()):
        star = {"symbol": "diamond", "size": 11, "color": palette.POSITIVE}
        traces.append(
            go.Scatter(
                x=[*papers],
                y=[*papers.values()],
                mode="markers",
                marker=star,
                name="Kipf and Welling",
            )
        )
    scored = next((each for each in summaries if each.metric), None)
    figure = framed(
        *traces,
        x=across.replace("_", " "),
        y=f"test {METRIC_NAMES[scored.metric]}" if scored and scored.metric else "test score",
        xaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "tickangle": -35 if len("".join(ticks)) > 60 else None,
            "range": [-0.5, len(ticks) - 0.5],
        },
        showlegend=True,
        margin_t=30,
    )
    for name, score in scored.baselines.items() if scored else ():
        line = {"color": palette.MUTED, "dash": "dot", "width": 1.5}
        figure.add_hline(score, line=line, annotation_text=f"{name.replace('_', ' ')} baseline")
    return figure if scored else figure.update_yaxes(range=[0, 1])


def _with_order_in_model(label: Mapping[str, str]) -> Mapping[str, str]:
    if not {"model", "order"} <= set(label):
        return label
    model = f"{label['model']}, K = {label['order']}" if label["order"] else label["model"]
    return {name: value for name, value in label.items() if name != "order"} | {"model": model}
