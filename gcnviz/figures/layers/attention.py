"""A node's attention on the graph, and whether the layer's attention has learned anything."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from gcnviz.analysis.layers.attention import Attention, attention_at, recorded_attention
from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.figures import palette
from gcnviz.figures.numbers import shortened
from gcnviz.figures.scene import Axis, ByClass, Chart, Drawing, Lines, Marks, Panel, Scene, Series
from gcnviz.figures.training.colouring import node_classes
from gcnviz.figures.training.curves import charted_snapshots
from gcnviz.graphs.graph import Floats
from gcnviz.training.details import Detail
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot

_UNTRAINED = "Untrained, this head is {:.1%} away from a plain mean."
_EVEN, _LEAST_LEAD = 0.05, 0.01
"""Attention within this much of a plain mean is said to have learned nothing."""


def attention_lines(attention: Attention, node: int, label: str = "attention") -> Lines:
    senders, coefficients = attention.into(node)
    lines = Lines.spokes(label, node, senders[senders != node], palette.AMOUNT)
    return replace(lines, values=coefficients[senders != node])


def attending_layers(run: Run) -> list[int]:
    """Their numbers, from 0."""
    names = list(run.snapshots[0].layers)
    if run.is_recorded:
        return [names.index(name) for kind, name in run.details if kind is Detail.ATTENTION]
    return list(range(len(names))) if run.settings.model_record.has_attention else []


def heads_of(inputs: NetworkInputs, run: Run, snapshot: Snapshot, layer: int) -> list[Attention]:
    if run.is_recorded:
        return recorded_attention(inputs.graph, snapshot, layer)
    return attention_at(inputs, snapshot, layer)


def with_attention(
    scene: Scene, inputs: NetworkInputs, run: Run, snapshot: Snapshot, node: int
) -> Scene:
    """Draw the last layer's attention into a node on the first panel, as the mean of its heads."""
    layer = attending_layers(run)[-1]
    if not (heads := heads_of(inputs, run, snapshot, layer)):
        return scene
    mean = replace(heads[0], coefficients=np.mean([each.coefficients for each in heads], axis=0))
    label = "its attention in the last layer"
    if run.is_recorded:
        label = f"its attention in {shortened(list(snapshot.layers)[layer])}"
    if len(heads) > 1:
        label += f", the mean of {len(heads)} heads"
    first, *others = scene.panels
    lines = (*first.lines, attention_lines(mean, node, label))
    return replace(scene, panels=(replace(first, lines=lines), *others))


class AttentionScenes:
    """Puts one head's attention into a scene of a node's arithmetic."""

    def __init__(self, inputs: NetworkInputs) -> None:
        self._inputs = inputs
        self._measured: WeakKeyDictionary[Snapshot, dict[tuple[int, int], Floats]]
        self._measured = WeakKeyDictionary()

    def __call__(
        self, scene: Scene, run: Run, snapshot: Snapshot, node: int, layer: int, head: int
    ) -> Scene:
        if not (heads := heads_of(self._inputs, run, snapshot, layer)):
            return replace(scene, readout="No attention was recorded here.")
        attention = heads[head := min(head, len(heads) - 1)]
        now = self._measures(run, snapshot, layer, head, attention)
        kept = charted_snapshots(run, snapshot)
        if run.is_recorded:
            key = (Detail.ATTENTION, list(snapshot.layers)[layer])
            kept = [each for each in kept if key in each.details]
        epochs = np.array([each.epoch for each in kept])
        uneven, own, plain = np.array([self._measures(run, each, layer, head) for each in kept]).T
        across = Axis("epoch", (0, max(int(epochs[-1]), 1)), "whole")

        def chart(title: str, up: Axis, *series: Series) -> Chart:
            return Chart(title, across, up, series, snapshot.epoch, shows_values=True)

        moved = Axis("attention moved", (0, max(0.25, 1.05 * float(uneven.max()))), "share")
        charts = [
            chart(
                "Distance from a mean", moved, Series("all nodes", palette.AMOUNT, epochs, uneven)
            )
        ]
        if not np.isnan(own).any():
            shares = np.r_[own, plain]
            limits = max(float(shares.min()) - 0.1, 0), min(float(shares.max()) + 0.1, 1)
            of_head = Series("attention", palette.AMOUNT, epochs, own)
            of_mean = Series("mean", palette.MUTED, epochs, plain, "dashed")
            charts.append(
                chart("To its own class", Axis("share", limits, "share"), of_head, of_mean)
            )
        names = ("unevenness", "own_class", "own_class_of_mean")
        facts = {
            name: "–" if np.isnan(v) else f"{v:.1%}" for name, v in zip(names, now, strict=True)
        }
        return replace(
            scene,
            panels=(self._panel(run, attention, node, head),),
            charts=tuple(charts),
            heatmaps=(),
            readout=_verdict(*now)
            if snapshot.epoch or run.is_recorded
            else _UNTRAINED.format(now[0]),
            facts=scene.facts | facts,
        )

    def _measures(
        self, run: Run, snapshot: Snapshot, layer: int, head: int, known: Attention | None = None
    ) -> Floats:
        measured = self._measured.setdefault(snapshot, {})
        if (layer, head) not in measured:
            attention = known or heads_of(self._inputs, run, snapshot, layer)[head]
            codes = node_classes(self._inputs.graph, run.problem).codes
            shares = (each.own_class_share(codes) for each in (attention, attention.plain))
            measured[layer, head] = np.array([attention.unevenness, *shares])
        return measured[layer, head]

    def _panel(self, run: Run, attention: Attention, node: int, head: int) -> Panel:
        graph, (senders, coefficients) = self._inputs.graph, attention.into(node)
        classes = node_classes(graph, run.problem)
        said = f"it keeps {coefficients[senders == node].sum():.2f} for itself"
        return Panel(
            f"Attention of {shortened(graph.names[node])}",
            Drawing.of(graph),
            ByClass.of("true class" if classes.names else "", classes),
            f"head {head + 1}; {said if len(senders) else 'it was not seen'}",
            rings=Marks("", np.array([node])),
            lines=(attention_lines(attention, node),),
        )


def _verdict(unevenness: float, own: float, plain: float) -> str:
    if unevenness < _EVEN:
        return (
            f"This head has learned next to nothing: it is within {unevenness:.1%} of a plain mean."
        )
    said = f"This head is {unevenness:.0%} away from a plain mean"
    if np.isnan(own):
        return f"{said}."
    shares = f"{own:.1%} against the mean's {plain:.1%}"
    if abs(own - plain) < _LEAST_LEAD:
        return f"{said}, but has not learned to tell a node's own class from others: {shares}."
    return f"{said}, and gives a node's own class {'more' if own > plain else 'less'}: {shares}."
