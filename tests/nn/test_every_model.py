"""The checks that every model has to pass. A new record in MODELS is put through them all."""

import numpy as np
import pytest
import torch
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.sparse import block_diag, csr_array
from torch.testing import assert_close
from torch_geometric import nn as geometric

from gcnviz.graphs.generators import sensor
from gcnviz.nn.fast.sparse import SparseMatrix
from gcnviz.nn.layer import Layer
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.settings import Settings
from gcnviz.settings.models import MODELS
from gcnviz.spectral.signals import hops_from
from tests.examples import KARATE, graph_of, graphs, path
from tests.nn import contract
from tests.nn.contract import seeded
from tests.nn.toys import TOY_MODEL

# It has a lone node, and is large enough for its matrices to be kept sparse.
PAIRS = sensor(120, 3, graph_seed=0).pairs.tolist()
WEIGHTED = graph_of(PAIRS, nodes=121, weights=np.linspace(0.5, 3, len(PAIRS)))
FEATURES = torch.randn(121, 5, generator=seeded())

every_model = pytest.mark.parametrize("model", [*MODELS, TOY_MODEL.name])


def convolution_of(model, inputs, outputs, order=3):
    settings = Settings(model=model, order=order)
    return settings.model_record.load()(inputs, outputs, settings, seeded()).eval()


def network_of(model, generator):
    return NodeNetwork(5, 3, Settings(model=model, hidden=8, activation="tanh"), generator).eval()


@every_model
@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_explained_steps_rebuild_the_output(model, is_sparse):
    graph, settings = MessageGraph(WEIGHTED.adjacency), Settings(model=model, order=3)
    layer = Layer(5, 5, settings, seeded(), bias=True, residual=True).eval().requires_grad_(False)
    layer.bias += torch.arange(5) / 10
    rows = csr_array(FEATURES.numpy()) if is_sparse else FEATURES.numpy()
    for node in (0, 60, 120):
        steps = layer.explain(rows, graph, node)
        assert_allclose(steps.output, layer(FEATURES, graph)[node], atol=1e-5)
        senders = np.concatenate([messages.senders for messages in steps.messages])
        assert (hops_from(WEIGHTED, node)[senders] <= settings.model_record.reach(settings)).all()


@every_model
def test_it_names_all_of_its_weights(model):
    convolution = convolution_of(model, 5, 3)
    assert {*convolution.named_weights().values()} == {*convolution.parameters()}


@every_model
@given(graphs())
def test_relabelling_the_nodes_permutes_the_output(model, graph):
    order = np.random.default_rng(0).permutation(graph.node_count)
    features, network = FEATURES[: graph.node_count], network_of(model, seeded())
    before, _ = network(features, MessageGraph(graph.adjacency))
    after, _ = network(features[order], MessageGraph(graph.subgraph(order).adjacency))
    assert_close(before[order], after, atol=1e-4, rtol=1e-4)


@every_model
def test_a_graph_s_output_ignores_the_rest_of_its_batch(model):
    network = network_of(model, seeded())
    alone, _ = network(FEATURES[:34], MessageGraph(KARATE.adjacency))
    both = csr_array(block_diag([KARATE.adjacency, path(87).adjacency]))
    assert_close(network(FEATURES, MessageGraph(both))[0][:34], alone)


@every_model
def test_sparse_features_give_what_dense_ones_do(model):
    convolution, graph = convolution_of(model, 5, 8), MessageGraph(WEIGHTED.adjacency)
    sparse = SparseMatrix.of(csr_array(FEATURES.numpy()))
    assert_close(convolution(sparse, graph), convolution(FEATURES, graph), atol=1e-5, rtol=1e-5)


@every_model
def test_its_gradients_pass_gradcheck(model):
    arguments = FEATURES.double(), MessageGraph(WEIGHTED.adjacency, dtype=torch.float64)
    contract.assert_gradients_pass_gradcheck(network_of(model, seeded()), arguments, lambda o: o[0])


@every_model
def test_it_behaves_as_a_torch_module(model):
    arguments = FEATURES, MessageGraph(WEIGHTED.adjacency)
    contract.assert_behaves_as_a_torch_module(lambda each: network_of(model, each), arguments)


@every_model
def test_a_saved_run_opens_and_trains_on(model):
    contract.assert_a_saved_run_trains_on(KARATE, Settings(model=model))


def _gcn(x, edges, weights, theta, **options):
    layer = geometric.GCNConv(*theta.shape, bias=False, **options)
    return torch.func.functional_call(layer, {"lin.weight": theta.T}, (x, edges, weights))


def _chebyshev(x, edges, weights, *thetas):
    layer = geometric.ChebConv(*thetas[0].shape, K=len(thetas), bias=False)
    copied = {f"lins.{k}.weight": theta.T for k, theta in enumerate(thetas)}
    return torch.func.functional_call(layer, copied, (x, edges, weights), {"lambda_max": 2.0})


def _mlp(x, edges, weights, theta):
    layer = geometric.Linear(*theta.shape, bias=False)
    return torch.func.functional_call(layer, {"weight": theta.T}, x)


# Each takes X, the edges, their weights and our matrices. With λmax = 2, T₁(L̃) is −S.
IN_PYTORCH_GEOMETRIC = {
    "gcn": _gcn,
    "chebyshev": _chebyshev,
    "first-order": lambda x, e, w, first, second: _chebyshev(x, e, w, first, -second),
    "single-parameter": lambda x, e, w, theta: _chebyshev(x, e, w, theta, -theta),
    "neighbors-only": lambda x, e, w, theta: _gcn(x, e, w, theta, add_self_loops=False),
    "mlp": _mlp,
}


@pytest.mark.parametrize("outputs", [3, 8])
@pytest.mark.parametrize(
    ("model", "order"), [*((name, 3) for name in MODELS), *(("chebyshev", k) for k in (0, 1, 5))]
)
def test_copied_weights_give_pytorch_geometric_s_output_and_gradients(model, order, outputs):
    convolution, graph = convolution_of(model, 5, outputs, order), MessageGraph(WEIGHTED.adjacency)
    features, thetas = FEATURES.clone().requires_grad_(), [*convolution.named_weights().values()]
    ours = convolution(features, graph)
    theirs = IN_PYTORCH_GEOMETRIC[model](features, graph.edges, graph.edge_weights, *thetas)
    assert_close(ours, theirs, atol=1e-5, rtol=1e-5)
    gradients = (torch.autograd.grad(z.square().sum(), [features, *thetas]) for z in (ours, theirs))
    assert_close(*gradients, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize(
    ("model", "output"),
    [
        ("gcn", [0.5, 0.4082, 0]),
        ("first-order", [1, 0.7071, 0]),
        ("single-parameter", [1, 0.7071, 0]),
        ("neighbors-only", [0, 0.7071, 0]),
        ("mlp", [1, 0, 0]),
    ],
)
def test_each_model_on_a_path_of_three_with_unit_weights(model, output):
    convolution = convolution_of(model, 1, 1).requires_grad_(False)
    for theta in convolution.parameters():
        theta.fill_(1)
    found = convolution(torch.eye(3, 1), MessageGraph(path(3).adjacency))
    assert found[:, 0].tolist() == pytest.approx(output, abs=5e-5)
