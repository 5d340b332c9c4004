"""What a model's layers do to each frequency: filters that it learns, or the one that it is."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from torch import Generator

from gcnviz.analysis.layers.explanations import NetworkInputs, network_at
from gcnviz.figures import palette
from gcnviz.figures.scene import Axis, Chart, Series
from gcnviz.settings import Settings, Task
from gcnviz.settings.models import MODELS
from gcnviz.sources.recipes import of_model
from gcnviz.training.snapshot import Snapshot

_RESPONSES = 12
_GRID = np.linspace(0, 2, 81)


def learned_filters(inputs: NetworkInputs, snapshot: Snapshot, layer: int) -> tuple[Chart, ...]:
    """One chart if the layer learns the shape of its filters, and otherwise none."""
    convolution = network_at(inputs, snapshot).stack.layers[layer].convolution
    responses = convolution.frequency_responses(_GRID, _RESPONSES)
    if responses is None:
        return ()
    lines = [Series("", palette.THIRD, _GRID, each, "thin") for each in responses]
    lines[0] = replace(lines[0], name=f"{len(responses)} strongest")
    axes = Axis("frequency λ", (0, 2)), Axis("gain")
    return (Chart(f"Filters of layer {layer + 1}", *axes, tuple(lines)),)


@lru_cache(maxsize=16)
def fixed_filters(settings: Settings) -> tuple[Chart, ...]:
    """If the model is a fixed filter, one chart of it beside the others that are, as published."""
    gains = {}
    for name, model in MODELS.items():
        own = settings if name == settings.model else of_model(name, Task.NODE_CLASSIFICATION)
        layer = model.load()(1, model.heads(own), own, Generator())
        if (gain := layer.gain(_GRID)) is not None:
            hops = f", K = {own.hops}" if "hops" in model.own_settings else " layer"
            gains[name] = model.title + hops, gain
    if settings.model not in gains:
        return ()
    lines = [
        Series(title, colour, _GRID, gain, "line" if name == settings.model else "dashed")
        for (name, (title, gain)), colour in zip(
            gains.items(), palette.class_colours(len(gains)), strict=True
        )
    ]
    return (Chart("Response", Axis("eigenvalue of I − Â", (0, 2)), Axis("gain"), tuple(lines)),)
