import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from gcnviz.spectral import signals
from gcnviz.spectral.derivation import (
    CHEBYSHEV,
    EXACT,
    FIRST_ORDER,
    RENORMALIZED,
    SINGLE_PARAMETER,
    derivation,
    norms_by_layer,
)
from gcnviz.spectral.filtering import spectral_filter
from gcnviz.spectral.kernels import KERNELS
from gcnviz.spectral.propagation import identity_plus_normalized, renormalized
from gcnviz.spectral.spectrum import lowest
from tests.examples import KARATE, graph_of, path

SPECTRUM = lowest(KARATE, 34)
STEPS = derivation(KARATE, SPECTRUM, KERNELS["heat"].response(), 3)
SIGNAL = signals.noise(KARATE)


def test_a_lone_node_keeps_its_own_features():
    a_hat = renormalized(graph_of([(0, 1)], nodes=3).adjacency).toarray()
    assert_allclose(a_hat, [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]])


def test_the_renormalised_path_of_three_is_symmetric():
    a_hat = renormalized(path(3).adjacency).toarray()
    assert_allclose(
        a_hat, [[1 / 2, 0.4082, 0], [0.4082, 1 / 3, 0.4082], [0, 0.4082, 1 / 2]], atol=5e-5
    )
    assert_allclose(np.linalg.eigvalsh(a_hat), [-1 / 6, 1 / 2, 1])


def test_the_first_order_step_has_the_papers_sign():
    # 2 − λ is θ₀ + θ₁(λ − 1) with θ₀ = 1 and θ₁ = −1.
    step = derivation(path(3), lowest(path(3), 3), lambda f: 2 - f, 1)[FIRST_ORDER]
    assert_allclose(step.apply(np.array([1.0, 0, 0])), [1, 0.7071, 0], atol=5e-5)


@pytest.mark.parametrize(("build", "norm"), [(identity_plus_normalized, 1024), (renormalized, 1)])
def test_ten_layers_on_karate(build, norm):
    stacked = np.linalg.matrix_power(build(KARATE.adjacency).toarray(), 10)
    assert np.linalg.norm(stacked, 2) == pytest.approx(norm)


@pytest.mark.parametrize("name", [EXACT, CHEBYSHEV, FIRST_ORDER, SINGLE_PARAMETER])
def test_a_step_does_what_its_response_says(name):
    step = STEPS[name]
    assert_allclose(
        step.apply(SIGNAL), spectral_filter(SPECTRUM, step.response, SIGNAL), atol=1e-10
    )


def test_the_renormalised_response_belongs_on_the_looped_graphs_eigenvalues():
    step = derivation(path(3), lowest(path(3), 3), np.exp, 1)[RENORMALIZED]
    assert_allclose(step.response(step.frequencies()), [1, 1 / 2, -1 / 6])


def test_the_steps_shed_parameters():
    assert [step.parameters for step in STEPS.values()] == [34, 4, 2, 1, 1]


@pytest.mark.parametrize(
    ("name", "build"), [(SINGLE_PARAMETER, identity_plus_normalized), (RENORMALIZED, renormalized)]
)
def test_the_norms_by_layer_are_autograds(name, build):
    matrix = torch.tensor(build(KARATE.adjacency).toarray())
    layers = [torch.tensor(SIGNAL, requires_grad=True)]
    for _ in range(6):
        layers.append(matrix @ layers[-1])
    gradients = torch.autograd.grad(layers[-1].square().sum() / 2, layers)
    expected = [[each.detach().norm() for each in group] for group in (layers, gradients)]
    assert_allclose(norms_by_layer(STEPS[name].apply, SIGNAL, 6), expected)
