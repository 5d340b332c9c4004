import numpy as np
import pytest
import torch
from hypothesis import given
from scipy.sparse import csr_array, random_array
from torch.testing import assert_close
from torch_geometric.nn import ChebConv, GCNConv

from gcnviz.graphs.generators import sensor
from gcnviz.nn.layers import Dropout, GraphConvolution
from gcnviz.nn.networks import NodeNetwork
from gcnviz.nn.sparse import SparseMatrix
from gcnviz.settings import Model, Settings
from gcnviz.spectral.propagation import RULES
from tests.examples import graph_of, graphs, path

PAIRS = sensor(30, 3, graph_seed=0).pairs.tolist()
WEIGHTED = graph_of(PAIRS, nodes=31, weights=np.linspace(0.5, 3, len(PAIRS)))


def seeded():
    return torch.Generator().manual_seed(0)


def layer_on(graph, model, inputs, outputs, order=0):
    layer = GraphConvolution(inputs, outputs, RULES[model].degrees(order), seeded())
    return layer, SparseMatrix.of(RULES[model].matrix(graph.adjacency))


def assert_same_output_and_gradients(layer, matrix, theirs, weights, **keywords):
    arcs = WEIGHTED.adjacency.tocoo()
    features = torch.randn(31, 5, generator=seeded(), requires_grad=True)
    for weight, theta in zip(weights, layer.thetas, strict=True):
        weight.data = theta.data.T.clone()
    ours = layer(features, matrix)
    index = torch.tensor(np.array([arcs.row, arcs.col])).long()
    expected = theirs(features, index, torch.tensor(arcs.data).float(), **keywords)
    assert_close(ours, expected)
    found = torch.autograd.grad(ours.square().sum(), [features, layer.thetas[-1]])
    wanted = torch.autograd.grad(expected.square().sum(), [features, weights[-1]])
    assert_close(found, (wanted[0], wanted[1].T), atol=1e-4, rtol=1e-4)


def test_the_gcn_layer_agrees_with_pytorch_geometric():
    theirs = GCNConv(5, 3, bias=False)
    assert_same_output_and_gradients(
        *layer_on(WEIGHTED, Model.GCN, 5, 3), theirs, [theirs.lin.weight]
    )


@pytest.mark.parametrize("order", [0, 1, 2, 3, 5])
def test_a_chebyshev_layer_of_order_k_agrees_with_pytorch_geometrics_k_plus_one_terms(order):
    theirs = ChebConv(5, 3, K=order + 1, bias=False)
    ours = layer_on(WEIGHTED, Model.CHEBYSHEV, 5, 3, order)
    assert_same_output_and_gradients(
        *ours, theirs, [each.weight for each in theirs.lins], lambda_max=2.0
    )


@pytest.mark.parametrize(
    ("model", "output"),
    [
        (Model.GCN, [0.5, 0.4082, 0]),
        (Model.FIRST_ORDER, [1, 0.7071, 0]),
        (Model.SINGLE_PARAMETER, [1, 0.7071, 0]),
        (Model.NEIGHBORS_ONLY, [0, 0.7071, 0]),
        (Model.MLP, [1, 0, 0]),
    ],
)
def test_each_model_on_a_path_of_three_with_unit_weights(model, output):
    layer, matrix = layer_on(path(3), model, 1, 1)
    for theta in layer.thetas:
        theta.data.fill_(1)
    assert layer(torch.eye(3, 1), matrix)[:, 0].tolist() == pytest.approx(output, abs=5e-5)


def test_a_sparse_product_has_the_dense_ones_value_and_gradient():
    array = csr_array(random_array((7, 5), density=0.3, rng=0))
    dense = torch.randn(5, 2, generator=seeded(), requires_grad=True)
    products = [
        matrix @ dense for matrix in (SparseMatrix.of(array), torch.tensor(array.toarray()).float())
    ]
    assert_close(*products)
    assert_close(*(torch.autograd.grad(each.square().sum(), dense) for each in products))


def test_dropout_keeps_the_mean_and_is_off_in_evaluation():
    dropout, ones = Dropout(0.25, seeded()), SparseMatrix.of(csr_array(np.ones((200, 200))))
    values = dropout(ones).values
    assert (values == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert values.mean().item() == pytest.approx(1, abs=0.02)
    assert dropout.eval()(ones) is ones


@pytest.mark.parametrize("model", Model)
@given(graphs())
def test_relabelling_the_nodes_permutes_the_output(model, graph):
    order = np.random.default_rng(0).permutation(graph.node_count)
    features = torch.randn(graph.node_count, 4, generator=seeded())
    network = NodeNetwork(4, 3, Settings(model=model), seeded()).eval()
    before, after = (
        network(rows, SparseMatrix.of(RULES[model].matrix(each.adjacency)))[0]
        for each, rows in ((graph, features), (graph.subgraph(order), features[order]))
    )
    assert_close(before[order], after, atol=1e-4, rtol=1e-4)
