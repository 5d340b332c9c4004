"""Learning a Chebyshev filter's coefficients from a noisy and a clean signal."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from gcnviz.graphs.graph import Floats
from gcnviz.spectral.chebyshev import chebyshev_terms, rescale
from gcnviz.training.objective import to_array
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.splits import Split


class FilterFit:
    """Minimises the mean of (Σ θₖ Tₖ(L̃) noisy − clean)², from the filter that does nothing.

    Each column of `noisy` has its own noise. The first is the test, and the others train. A
    snapshot's only weights are the θₖ.
    """

    def __init__(
        self, laplacian: csr_array, lambda_max: float, order: int, noisy: Floats, clean: Floats
    ) -> None:
        # The terms do not depend on θ, so the sparse products are done once.
        terms = islice(chebyshev_terms(rescale(laplacian, lambda_max), noisy), order + 1)
        self._terms = torch.stack([torch.tensor(term, dtype=torch.float32) for term in terms], -1)
        self._clean = torch.tensor(clean, dtype=torch.float32)[:, None]
        self._thetas = nn.Parameter(torch.eye(1, order + 1)[0])
        self.model = nn.ParameterList([self._thetas])
        self.layers = [self.model]
        nodes = np.arange(len(clean))
        self.problem = Problem("error", Split(nodes, nodes[:0], nodes))

    def losses(self) -> Iterator[Tensor]:
        yield (self._terms[:, 1:] @ self._thetas - self._clean).square().mean()

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        outputs = self._terms @ self._thetas
        squares = (outputs - self._clean).square()
        errors = {"train": squares[:, 1:].mean().item(), "test": squares[:, 0].mean().item()}
        return Metrics(errors, errors), Snapshot(epoch, to_array(outputs[:, 0]), {})
