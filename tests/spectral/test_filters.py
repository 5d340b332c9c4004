import numpy as np
import pygsp
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gcnviz.graphs.generators import sensor
from gcnviz.spectral import signals
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.filtering import (
    errors_by_order,
    exact_filter,
    filter_interval,
    spectral_filter,
)
from gcnviz.spectral.kernels import KERNELS, drawn
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import both_ends, lambda_max, lowest
from tests.examples import KARATE, graph_of, graphs

HEAT = KERNELS["heat"].response(scale=3)
SPECTRUM = lowest(KARATE, 34)
IMPULSE = signals.impulse(KARATE, 16)


def heat_series(order, interval=SPECTRUM.values[-1]):
    return ChebyshevFilter.approximating(HEAT, order, interval)


def test_heat_on_karate():
    exact = spectral_filter(SPECTRUM, HEAT, IMPULSE)
    assert exact[16] == pytest.approx(0.1488, abs=5e-5)
    assert_allclose(heat_series(3).coefficients, [0.2656, -0.4104, 0.2121, -0.0806], atol=5e-5)
    errors = errors_by_order(laplacian(KARATE), heat_series(5), IMPULSE, exact)
    assert_allclose(errors[1:], [0.48, 0.179, 0.080, 0.0143, 0.00259], rtol=0.01)


@pytest.mark.parametrize(("order", "reach"), [*enumerate([1, 3, 6, 18, 26, 34])])
def test_order_k_reaches_k_hops_on_karate(order, reach):
    assert np.count_nonzero(heat_series(order).apply(laplacian(KARATE), IMPULSE)) == reach
    assert np.sum(signals.hops_from(KARATE, 16) <= order) == reach


@given(graphs(), st.lists(st.floats(-2, 2), min_size=1, max_size=6))
def test_a_chebyshev_filter_is_the_spectral_filter_of_its_own_polynomial(graph, thetas):
    series = ChebyshevFilter(np.array(thetas), filter_interval(lambda_max(graph)))
    signal = signals.impulse(graph, 0)
    output = series.apply(laplacian(graph), signal)
    assert_allclose(output, spectral_filter(lowest(graph, 99), series, signal), atol=1e-9)
    assert not output[signals.hops_from(graph, 0) >= len(thetas)].any()


def test_a_lambda_max_of_two_is_safe_and_one_too_small_diverges():
    response = KERNELS["high-pass"].response()
    exact = spectral_filter(SPECTRUM, response, IMPULSE)
    safe, small = (
        errors_by_order(
            laplacian(KARATE), ChebyshevFilter.approximating(response, 30, top), IMPULSE, exact
        )
        for top in (2, 1.2)
    )
    assert safe[-1] < 1e-3
    assert small[-1] > 1e3


def test_with_no_edges_a_filter_scales_by_its_gain_at_zero():
    graph = graph_of([], nodes=3)
    series = ChebyshevFilter.approximating(
        lambda f: 0.5 * HEAT(f), 20, filter_interval(lambda_max(graph))
    )
    assert series.lambda_max == 2
    assert_allclose(series.apply(laplacian(graph), np.array([2.0, 4, 6])), [1, 2, 3])


@pytest.fixture(scope="module")
def twins():
    ours = sensor(80, 5, graph_seed=1)
    weights = np.random.default_rng(0).uniform(0.5, 2, ours.edge_count)
    ours = graph_of(ours.pairs.tolist(), weights=weights)
    theirs = pygsp.graphs.Graph(ours.adjacency.toarray(), lap_type="normalized")
    theirs.compute_fourier_basis()
    return ours, theirs, signals.noise(ours)


@pytest.mark.parametrize("name", KERNELS)
def test_exact_and_approximate_filters_agree_with_pygsp(twins, name):
    ours, theirs, signal = twins
    response = KERNELS[name].response()
    oracle = pygsp.filters.Filter(theirs, response)
    assert_allclose(
        spectral_filter(lowest(ours, 80), response, signal),
        oracle.filter(signal, method="exact"),
        atol=1e-10,
    )
    coefficients = pygsp.filters.compute_cheby_coeff(oracle, m=6, N=500)
    assert_allclose(
        ChebyshevFilter.approximating(response, 6, lambda_max(ours)).apply(laplacian(ours), signal),
        pygsp.filters.cheby_op(theirs, coefficients, signal),
        atol=1e-10,
    )


def test_heat_and_the_mexican_hat_are_pygsps(twins):
    _, theirs, _ = twins
    heat = pygsp.filters.Heat(theirs, scale=3 * theirs.lmax)
    assert_allclose(HEAT(theirs.e), heat.evaluate(theirs.e)[0])
    hat = pygsp.filters.MexicanHat(theirs, Nf=2, scales=[3.0])
    assert_allclose(KERNELS["Mexican hat"].response(scale=3)(theirs.e), hat.evaluate(theirs.e)[1])


@pytest.mark.parametrize(
    ("name", "gains"), [("low-pass", [1, 0, 0]), ("band-pass", [0, 1, 0]), ("high-pass", [0, 0, 1])]
)
def test_a_pass_filter_passes_its_band(name, gains):
    assert_allclose(KERNELS[name].response()(np.array([0, 0.8, 2])), gains, atol=0.09)


def test_a_drawn_response_joins_its_heights():
    assert_allclose(drawn([1, 0, 0.5])(np.array([0, 0.5, 1, 2])), [1, 0.5, 0, 0.5])


@pytest.mark.parametrize("response", [HEAT, drawn([1, 1, 0, 1, 0])])
def test_without_the_whole_spectrum_the_stated_slack_bounds_the_error(response):
    nearly = exact_filter(laplacian(KARATE), both_ends(KARATE, 3), response, IMPULSE)
    error = np.linalg.norm(nearly.output - spectral_filter(SPECTRUM, response, IMPULSE))
    assert error <= nearly.slack + 1e-12 < 0.02
