"""A network's weights as plain arrays by name, which is how snapshots and projects keep them."""

from collections.abc import Mapping
from typing import TypeVar

import torch
from torch import nn

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats

Network = TypeVar("Network", bound=nn.Module)


def fits(network: nn.Module, weights: Mapping[str, Floats]) -> bool:
    shapes = {name: tuple(each.shape) for name, each in network.state_dict().items()}
    return shapes == {name: each.shape for name, each in weights.items()}


def load_weights(network: nn.Module, weights: Mapping[str, Floats]) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def frozen_with(network: Network, weights: Mapping[str, Floats]) -> Network:
    """Give a network that was just built these weights, to be asked and not trained."""
    if not fits(network, weights):
        raise UserError("The saved weights do not fit the saved data; train the model again.")
    load_weights(network, weights)
    return network.eval().requires_grad_(False)
