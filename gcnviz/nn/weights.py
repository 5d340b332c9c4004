"""A network's weights as plain arrays by name, which is how snapshots and projects keep them."""

import re
from collections.abc import Mapping
from typing import TypeVar

import torch
from torch import nn

from gcnviz.graphs.graph import Floats
from gcnviz.settings.models import CHEBYSHEV, FIRST_ORDER

Network = TypeVar("Network", bound=nn.Module)


def load_weights(network: nn.Module, weights: Mapping[str, Floats]) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def frozen_with(network: Network, weights: Mapping[str, Floats]) -> Network:
    """Give a network that was just built these weights, to be asked and not trained."""
    load_weights(network, weights)
    return network.eval().requires_grad_(False)


def renamed_from_version_1(name: str, model: str) -> str:
    """Today's name for a weight in a project of format version 1, whose model is `model`."""
    # Only the layers on the given graph were of that model. Those on clusters were GCNs.
    is_of_model = name.startswith(("stack.", "hierarchy.assigners.0."))
    if is_of_model and model == CHEBYSHEV.name:
        theta = r"convolution.thetas.\1"
    elif is_of_model and model == FIRST_ORDER.name:
        theta = r"convolution.theta_\1"
    else:
        theta = "convolution.theta"
    name = re.sub(r"thetas\.(\d+)$", theta, name)
    name = re.sub(r"assigners\.(\d+)\.stack", r"pools.\1.gnn", name)
    return name.replace("hierarchy.", "pooling.").replace(".convolutions.", ".layers.")
