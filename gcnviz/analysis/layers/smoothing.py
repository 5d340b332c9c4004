"""Measures of how far a layer has blurred the nodes together."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Floats, Integers


class Smoothness(NamedTuple):
    energy: float
    rank: float
    separation: float

    @classmethod
    def of(cls, embedding: Floats, a_hat: csr_array, codes: Integers) -> "Smoothness":
        """A layer that is all zero has none of these. It has died, and is not smooth."""
        if not embedding.any():
            return cls(np.nan, np.nan, np.nan)
        h = embedding.astype(float)
        return cls(dirichlet_energy(h, a_hat), effective_rank(h), class_separation(h, codes))


def dead_layers_warning(layers: Mapping[str, Floats]) -> str:
    dead = [name for name, layer in layers.items() if not layer.any()]
    if not dead:
        return ""
    who = f"{dead[0]} is" if len(dead) == 1 else f"{len(dead)} layers, from {dead[0]} on, are"
    return f"{who} all zero: dead, not smooth. Narrow ReLU layers can die; try wider ones, or tanh."


def dirichlet_energy(embedding: Floats, a_hat: csr_array) -> float:
    """tr(Hᵀ(I − Â)H) / tr(HᵀH), which repeated products with Â drive to 0 (Cai and Wang 2020)."""
    kept = np.vdot(embedding, a_hat @ embedding) / np.vdot(embedding, embedding)
    return max(float(1 - kept), 0.0)


def effective_rank(embedding: Floats) -> float:
    """e to the entropy of the singular values (Roy and Vetterli 2007): 1 if all rows are alike."""
    singular = np.sqrt(np.linalg.eigvalsh(embedding.T @ embedding).clip(0))
    return float(np.exp(entr(singular / singular.sum()).sum()))


def class_separation(embedding: Floats, codes: Integers) -> float:
    """The share of the labelled nodes' variance that lies between the classes' means."""
    known = np.flatnonzero(codes != UNLABELLED)
    if len(known) < 2:
        return np.nan
    centred = embedding[known] - embedding[known].mean(axis=0)
    members = csr_array((np.ones(len(known)), (codes[known], np.arange(len(known)))))
    between = ((members @ centred) ** 2).sum(axis=1) / members.sum(axis=1).clip(1)
    return float(between.sum() / (np.vdot(centred, centred) or 1))
