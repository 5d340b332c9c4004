"""Layers in a row, which is the body of every network."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from torch import Generator, Tensor, nn

from gcnviz.errors import UserError
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.layer import Layer
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.settings import Activation, Settings

# With gradients, Adam's two moments and three snapshots, this many take about 2 GB.
_MOST_WEIGHTS = 64_000_000


def hidden_widths(settings: Settings, count: int) -> list[int]:
    """The widths of `count` hidden layers, of which the last is the embedding."""
    widths = [settings.hidden] * count
    if widths and settings.embedding:
        widths[-1] = settings.embedding
    return widths


def output_widths(widths: list[int], settings: Settings) -> list[int]:
    """What layers of these widths give out, with each of their heads."""
    of_layers = zip(widths, settings.of_each_layer(len(widths)), strict=True)
    return [width * own.model_record.heads(own) for width, own in of_layers]


class Stack(nn.Module):
    """H⁽ˡ⁺¹⁾ = layer(H⁽ˡ⁾), from H⁽⁰⁾ = X.

    `widths` starts with that of X. With `linear_output` the last layer has no activation.
    """

    def __init__(
        self,
        widths: list[int],
        settings: Settings,
        generator: Generator,
        *,
        linear_output: bool = False,
        bias: bool = False,
    ) -> None:
        super().__init__()
        of_layers = settings.of_each_layer(len(widths) - 1)
        widths = [widths[0], *output_widths(widths[1:], settings)]
        _check_size(widths, settings)
        bias = bias or settings.model_record.has_bias
        layers: list[Layer] = []
        for (inputs, outputs), own in zip(pairwise(widths), of_layers, strict=True):
            is_output = linear_output and len(layers) == len(widths) - 2
            if is_output:
                own = replace(own, activation=Activation.NONE)
            # An input can be added to an output only between hidden layers of one width.
            residual = settings.residual and bool(layers) and inputs == outputs and not is_output
            layers.append(Layer(inputs, outputs, own, generator, bias=bias, residual=residual))
        self.layers = cast(list[Layer], nn.ModuleList(layers))

    def forward(self, features: Matrix, graph: MessageGraph) -> list[Tensor]:
        """Return the output of every layer."""
        outputs: list[Tensor] = []
        for layer in self.layers:
            outputs.append(layer(features, graph))
            features = outputs[-1]
        return outputs


def _check_size(widths: list[int], settings: Settings) -> None:
    entries = sum(inputs * outputs for inputs, outputs in pairwise(widths))
    if (count := settings.model_record.matrices(settings) * entries) > _MOST_WEIGHTS:
        raise UserError(
            f"This network would have {count:,} weights, past the limit of {_MOST_WEIGHTS:,}; "
            "make it narrower or shallower."
        )
