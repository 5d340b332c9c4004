"""The weights' names in older projects. Opening a project needs them, and does not need torch."""

import re

from gcnviz.settings.models import CHEBYSHEV, FIRST_ORDER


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
