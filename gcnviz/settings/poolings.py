"""The poolings. The sidebar, the race, links and the command line all read this list."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Pooling:
    """What is known of a pooling without importing torch.

    Attributes:
        pool: where its class is, as "module:Class".
        is_global: whether it takes all of a graph's nodes at once, and not through clusters.
        is_control: whether it is only there for the others to beat.
        has_levels: whether it can pool its own clusters again.
        reads_eigenvectors: whether it is given them as features, to find its clusters by.
    """

    name: str
    paper: str
    pool: str
    is_global: bool = False
    is_control: bool = False
    has_levels: bool = True
    reads_eigenvectors: bool = False

    def load(self) -> Any:
        return resolve_name(self.pool)


MEAN = Pooling("mean", "", "gcnviz.nn.pool.readouts:MeanPool", is_global=True)
MAX = Pooling("max", "", "gcnviz.nn.pool.readouts:MaxPool", is_global=True)
SUM = Pooling("sum", "", "gcnviz.nn.pool.readouts:SumPool", is_global=True)
SPECTRAL = Pooling(
    "spectral", "Shi and Malik 2000", "gcnviz.nn.pool.fixed:SpectralPool", has_levels=False
)
DIFFPOOL = Pooling(
    "diffpool", "Ying et al. 2018", "gcnviz.nn.pool.diffpool:DiffPool", reads_eigenvectors=True
)
RANDOM = Pooling("random", "", "gcnviz.nn.pool.fixed:RandomPool", is_control=True)

POOLINGS = {pooling.name: pooling for pooling in (MEAN, MAX, SUM, SPECTRAL, DIFFPOOL, RANDOM)}
