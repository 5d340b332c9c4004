import numpy as np
import pytest
import torch
from scipy.sparse import csr_array, random_array
from torch.testing import assert_close

from gcnviz.nn.fast.masks import dropped
from gcnviz.nn.fast.sparse import SparseMatrix, with_rows_scaled
from tests.nn.contract import seeded

ARRAY = csr_array(random_array((7, 5), density=0.3, rng=np.random.default_rng(0)))


def test_a_sparse_product_has_the_dense_one_s_value_and_gradients():
    matrix, whole = SparseMatrix.of(ARRAY), torch.tensor(ARRAY.toarray()).float().requires_grad_()
    values = matrix.values.clone().requires_grad_()
    dense = torch.randn(5, 2, generator=seeded(), requires_grad=True)
    ours, expected = matrix.with_values(values) @ dense, whole @ dense
    assert_close(ours, expected)
    of_whole, of_dense = torch.autograd.grad(expected.square().sum(), [whole, dense])
    found = torch.autograd.grad(ours.square().sum(), [values, dense])
    assert_close(found, (of_whole[ARRAY.tocoo().coords], of_dense))


def test_the_gradient_follows_values_that_an_optimiser_has_changed():
    constant = SparseMatrix.of(ARRAY)
    matrix = constant.with_values(torch.nn.Parameter(constant.values))
    dense = torch.ones(5, 1, requires_grad=True)
    for scale in (1, 2):
        with torch.no_grad():
            matrix.values.mul_(scale)
        (gradient,) = torch.autograd.grad((matrix @ dense).sum(), dense)
        assert gradient.numpy().ravel() == pytest.approx(scale * ARRAY.sum(axis=0))


def test_scaling_the_rows_of_a_sparse_matrix():
    scaled = with_rows_scaled(SparseMatrix.of(ARRAY), torch.arange(7.0)) @ torch.eye(5)
    assert scaled.numpy() == pytest.approx(np.arange(7)[:, None] * ARRAY.toarray())


def test_dropout_keeps_the_mean():
    values = dropped(torch.ones(40_000), 0.25, seeded())
    assert (values == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert values.mean().item() == pytest.approx(1, abs=0.02)
