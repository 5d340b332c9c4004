"""The graph convolution, and the two ordinary layers that go with it.

All of them draw from a generator of their own, never from torch's global one, so that runs in one
process cannot disturb each other.
"""

import numpy as np
import torch
from torch import Generator, Tensor, nn

from gcnviz.nn.sparse import Matrix, SparseMatrix
from gcnviz.settings import Activation

ACTIVATIONS = {Activation.RELU: nn.ReLU, Activation.TANH: nn.Tanh, Activation.NONE: nn.Identity}


def glorot(inputs: int, outputs: int, generator: Generator) -> nn.Parameter:
    weights = torch.empty(inputs, outputs, device=generator.device)
    return nn.Parameter(nn.init.xavier_uniform_(weights, generator=generator))


class GraphConvolution(nn.Module):
    """Z = Σ Tₖ(P) X Θₖ over the given degrees k (Kipf and Welling 2017, equations 5 to 8).

    With the single degree 1 and P = Â this is the GCN layer ÂXΘ. X is n × inputs, P is n × n and
    Z is n × outputs; dense X and P may have a batch dimension in front.
    """

    def __init__(
        self, inputs: int, outputs: int, degrees: range, generator: Generator, *, bias: bool = False
    ) -> None:
        super().__init__()
        self.thetas = nn.ParameterList(glorot(inputs, outputs, generator) for _ in degrees)
        # On a small graph, going through a ParameterList takes longer than the products. So the
        # weights may be changed in place, but not replaced.
        self._theta_of = dict(zip(degrees, self.thetas, strict=True))
        self.bias = nn.Parameter(torch.zeros(outputs, device=generator.device)) if bias else None

    def forward(self, features: Matrix, propagation: Matrix) -> Tensor:
        # XΘ comes first because it is narrow and dense, however wide and sparse X is.
        terms = {k: features @ theta for k, theta in self._theta_of.items()}
        output = chebyshev_sum(propagation, terms)
        return output if self.bias is None else output + self.bias


def chebyshev_sum(matrix: Matrix, terms: dict[int, Tensor]) -> Tensor:
    """Return Σ Tₖ(P) Yₖ in one product for each degree (Clenshaw 1955).

    Tₖ = 2P Tₖ₋₁ − Tₖ₋₂ folds the highest term into the two beneath it, until T₁ = P and T₀ = I.
    """
    terms = dict(terms)
    for k in range(max(terms), 1, -1):
        terms[k - 1] = terms.get(k - 1, 0) + 2 * (matrix @ terms[k])
        terms[k - 2] = terms.get(k - 2, 0) - terms[k]
    if 1 not in terms:
        return terms[0]
    return matrix @ terms[1] + terms[0] if 0 in terms else matrix @ terms[1]


class Linear(nn.Module):
    """y = hW + b."""

    def __init__(self, inputs: int, outputs: int, generator: Generator) -> None:
        super().__init__()
        self.weights = glorot(inputs, outputs, generator)
        self.bias = nn.Parameter(torch.zeros(outputs, device=generator.device))

    def forward(self, features: Tensor) -> Tensor:
        return features @ self.weights + self.bias


class Dropout(nn.Module):
    """Dropout that keeps a sparse matrix sparse, by dropping among its non-zeros only."""

    def __init__(self, rate: float, generator: Generator) -> None:
        super().__init__()
        self.rate, self.generator = rate, generator

    def forward(self, features: Matrix) -> Matrix:
        if not (self.training and self.rate):
            return features
        if isinstance(features, SparseMatrix):
            return features.with_values(self._drop(features.values))
        return self._drop(features)

    def _drop(self, values: Tensor) -> Tensor:
        mask = _random_mask(values.shape, self.rate, self.generator).div_(1 - self.rate)
        return values * mask if values.requires_grad else mask.mul_(values)


def _random_mask(shape: torch.Size, rate: float, generator: Generator) -> Tensor:
    """Ones, with a share `rate` of zeros.

    On a CPU torch takes longer to draw a mask than to convolve with it, so it only seeds NumPy,
    whose every draw is cut into four numbers of 16 bits.
    """
    if generator.device.type != "cpu":
        return torch.rand(shape, generator=generator, device=generator.device).ge_(rate)
    seed, count = int(torch.randint(2**62, (), generator=generator)), shape.numel()
    chances = np.random.SFC64(seed).random_raw(-(-count // 4)).view(np.uint16)[:count]
    mask = np.greater_equal(chances, round(rate * 2**16), out=np.empty(count, np.float32))
    return torch.from_numpy(mask).view(shape)
