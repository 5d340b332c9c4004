"""Stacks of graph convolutions, and the network that predicts something for every node."""

from itertools import pairwise

from torch import Generator, Tensor, nn

from gcnviz.errors import UserError
from gcnviz.nn.layers import ACTIVATIONS, Dropout, GraphConvolution, Linear
from gcnviz.nn.sparse import Matrix
from gcnviz.settings import Head, Settings
from gcnviz.spectral.propagation import RULES

# With gradients, Adam's two moments and three snapshots, this many take about 2 GB.
_MOST_WEIGHTS = 64_000_000


def hidden_widths(settings: Settings, count: int) -> list[int]:
    return [settings.hidden] * (count - 1) + [settings.embedding or settings.hidden] * (count > 0)


class ConvolutionStack(nn.Module):
    """H⁽ˡ⁺¹⁾ = σ(Â H⁽ˡ⁾ Θ⁽ˡ⁾) from H⁽⁰⁾ = X, or the like for another model.

    `widths` starts with that of X. With `linear_output` the last layer has no σ.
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
        degrees = RULES[settings.model].degrees(settings.order)
        count = len(degrees) * sum(inputs * outputs for inputs, outputs in pairwise(widths))
        if count > _MOST_WEIGHTS:
            raise UserError(
                f"This network would have {count:,} weights, past the limit of {_MOST_WEIGHTS:,}; "
                "make it narrower or shallower."
            )
        self.convolutions = nn.ModuleList(
            GraphConvolution(inputs, outputs, degrees, generator, bias=bias)
            for inputs, outputs in pairwise(widths)
        )
        self.activations = nn.ModuleList(ACTIVATIONS[settings.activation]() for _ in widths[1:])
        if linear_output:
            self.activations[-1] = nn.Identity()
        self.dropout = Dropout(settings.dropout, generator)
        # A layer's input can be added to its output only between hidden layers of one width.
        hidden = range(1, len(widths) - 1 - linear_output) if settings.residual else ()
        self.residual = {depth for depth in hidden if widths[depth] == widths[depth + 1]}

    def forward(self, features: Matrix, propagation: Matrix) -> list[Tensor]:
        """Return the output of every layer."""
        outputs: list[Tensor] = []
        for convolution, activation in zip(self.convolutions, self.activations, strict=True):
            hidden = activation(convolution(self.dropout(features), propagation))
            features = hidden = hidden + outputs[-1] if len(outputs) in self.residual else hidden
            outputs.append(hidden)
        return outputs


class NodeNetwork(nn.Module):
    """Scores for each node, from the last convolution as in the paper or from a linear head."""

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        if settings.head is Head.LINEAR:
            widths = [inputs, *hidden_widths(settings, settings.layers)]
            self.stack = ConvolutionStack(widths, settings, generator)
            self.head: nn.Module = Linear(widths[-1], outputs, generator)
        else:
            widths = [inputs, *hidden_widths(settings, settings.layers - 1), outputs]
            self.stack = ConvolutionStack(widths, settings, generator, linear_output=True)
            self.head = nn.Identity()

    def forward(self, features: Matrix, propagation: Matrix) -> tuple[Tensor, list[Tensor]]:
        """Return the scores, and the output of every convolution."""
        layers = self.stack(features, propagation)
        return self.head(layers[-1]), layers
