"""The checks that every model has to pass. A new record in MODELS is put through them all."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.sparse import block_diag, csr_array
from torch.testing import assert_close
from torch_geometric import nn as geometric
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from gcnviz.graphs.generators import sensor
from gcnviz.nn.fast.sparse import SparseMatrix
from gcnviz.nn.layer import Layer
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.settings import Settings
from gcnviz.settings.models import MODELS
from gcnviz.spectral.signals import hops_from
from gcnviz.training.tasks.known import trainer_for
from tests.examples import KARATE, graph_of, graphs, path
from tests.nn import contract
from tests.nn.contract import seeded
from tests.nn.toys import TOY_MODEL

# It has a lone node, and is large enough for its matrices to be kept sparse.
PAIRS = sensor(120, 3, graph_seed=0).pairs.tolist()
WEIGHTED = graph_of(PAIRS, nodes=121, weights=np.linspace(0.5, 3, len(PAIRS)))
FEATURES = torch.randn(121, 5, generator=seeded())
HALF_ZERO = FEATURES * (torch.rand(121, 5, generator=seeded(1)) < 0.5)

# Each is a model's name, with any of its own settings that make another layer of it.
VARIANTS = [*MODELS, "sage aggregation=max", "sage aggregation=sum", "gat attention_heads=1"]
every_model = pytest.mark.parametrize("model", [*VARIANTS, TOY_MODEL.name])
# Label propagation has no weights to differentiate, to drop out or to optimise.
every_network = pytest.mark.parametrize(
    "model", [each for each in (*VARIANTS, TOY_MODEL.name) if each != "label-propagation"]
)


def settings_of(model, **more):
    name, *own = model.split()
    usual = {"model": name, "order": 3, "hops": 3, "attention_heads": 2}
    return Settings(**usual | more | dict(each.split("=") for each in own))


def stirred(module):
    """What starts at zero, such as ε or the labels to spread, would hide a mistake."""
    for name, values in module.state_dict().items():
        if name.endswith("steps"):
            values.fill_(1)
        elif not values.any():
            values.uniform_(0.1, 0.5, generator=seeded())
    return module.eval()


def convolution_of(model, inputs, outputs):
    settings = settings_of(model)
    return stirred(settings.model_record.load()(inputs, outputs, settings, seeded()))


def network_of(model, generator):
    return stirred(NodeNetwork(5, 3, settings_of(model, hidden=8, activation="tanh"), generator))


@every_model
@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_explained_steps_rebuild_the_output(model, is_sparse):
    graph, settings = MessageGraph(WEIGHTED.adjacency), settings_of(model)
    layer = stirred(Layer(4, 4, settings, seeded(), bias=True, residual=True)).requires_grad_(False)
    features = HALF_ZERO[:, :4]
    rows = csr_array(features.numpy()) if is_sparse else features.numpy()
    for node in (0, 60, 120):
        steps = layer.explain(rows, graph, node)
        assert_allclose(steps.output, layer(features, graph)[node], atol=1e-5)
        senders = np.concatenate([messages.senders for messages in steps.messages])
        assert (hops_from(WEIGHTED, node)[senders] <= settings.model_record.reach(settings)).all()


@every_model
def test_it_names_all_of_its_weights(model):
    convolution = convolution_of(model, 5, 4)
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
    assert_close(network(FEATURES, MessageGraph(both))[0][:34], alone, atol=1e-4, rtol=1e-4)


@every_model
def test_sparse_features_give_what_dense_ones_do(model):
    convolution, graph = convolution_of(model, 5, 8), MessageGraph(WEIGHTED.adjacency)
    for features in (FEATURES, HALF_ZERO, -HALF_ZERO.abs()):
        sparse = SparseMatrix.of(csr_array(features.numpy()))
        assert_close(convolution(sparse, graph), convolution(features, graph), atol=1e-5, rtol=1e-5)


@every_network
def test_its_gradients_pass_gradcheck(model):
    arguments = FEATURES.double(), MessageGraph(WEIGHTED.adjacency, dtype=torch.float64)
    contract.assert_gradients_pass_gradcheck(network_of(model, seeded()), arguments, lambda o: o[0])


@every_network
def test_it_behaves_as_a_torch_module(model):
    arguments = FEATURES, MessageGraph(WEIGHTED.adjacency)
    contract.assert_behaves_as_a_torch_module(lambda each: network_of(model, each), arguments)


@every_model
def test_a_saved_run_opens_and_trains_on(model):
    contract.assert_a_saved_run_trains_on(KARATE, settings_of(model))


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


def _sage(x, edges, weights, own, theirs, aggr="mean"):
    layer = geometric.SAGEConv(*own.shape, aggr=aggr, bias=False)
    copied = {"lin_r.weight": own.T, "lin_l.weight": theirs.T}
    return torch.func.functional_call(layer, copied, (x, edges))


def _gat(x, edges, weights, theta, a):
    heads, (of_receiver, of_sender) = a.shape[1], a.T[None].chunk(2, dim=-1)
    layer = geometric.GATConv(len(theta), theta.shape[1] // heads, heads, bias=False)
    copied = {"lin.weight": theta.T, "att_dst": of_receiver, "att_src": of_sender}
    return torch.func.functional_call(layer, copied, (x, edges))


def _gin(x, edges, weights, first, second, bias, epsilon):
    steps = torch.nn.Linear(*first.shape), torch.nn.ReLU(), torch.nn.Linear(*second.shape, False)
    layer = geometric.GINConv(torch.nn.Sequential(*steps), train_eps=True)
    copied = {"nn.0.weight": first.T, "nn.0.bias": bias, "nn.2.weight": second.T, "eps": epsilon}
    return torch.func.functional_call(layer, copied, (x, edges))


def _sgc(x, edges, weights, theta):
    layer = geometric.SGConv(*theta.shape, K=3, bias=False)
    return torch.func.functional_call(layer, {"lin.weight": theta.T}, (x, edges, weights))


# Each takes X, the edges, their weights and our matrices. With λmax = 2, T₁(L̃) is −S.
IN_PYTORCH_GEOMETRIC = {
    "gcn": _gcn,
    "chebyshev": _chebyshev,
    **{f"chebyshev order={order}": _chebyshev for order in (0, 1, 5)},
    "first-order": lambda x, e, w, first, second: _chebyshev(x, e, w, first, -second),
    "single-parameter": lambda x, e, w, theta: _chebyshev(x, e, w, theta, -theta),
    "neighbors-only": lambda x, e, w, theta: _gcn(x, e, w, theta, add_self_loops=False),
    "mlp": _mlp,
    "sage": _sage,
    "sage aggregation=max": partial(_sage, aggr="max"),
    "sage aggregation=sum": partial(_sage, aggr="sum"),
    "gat": _gat,
    "gat attention_heads=1": _gat,
    "gin": _gin,
    "sgc": _sgc,
    "appnp": lambda x, e, w, theta: geometric.APPNP(3, 0.1)(x @ theta, e, w),
}
# PyTorch Geometric's layers of these take no weights on edges.
UNWEIGHTED = ("sage", "gat", "gin")


@pytest.mark.parametrize("outputs", [4, 8])
@pytest.mark.parametrize(
    "model", sorted({*VARIANTS, *IN_PYTORCH_GEOMETRIC} - {"label-propagation"})
)
def test_copied_weights_give_pytorch_geometric_s_output_and_gradients(model, outputs):
    adjacency = WEIGHTED.adjacency.sign() if model.startswith(UNWEIGHTED) else WEIGHTED.adjacency
    convolution, graph = convolution_of(model, 5, outputs), MessageGraph(adjacency)
    features, thetas = FEATURES.clone().requires_grad_(), [*convolution.named_weights().values()]
    ours = convolution(features, graph)
    theirs = IN_PYTORCH_GEOMETRIC[model](features, graph.edges, graph.edge_weights, *thetas)
    assert_close(ours, theirs, atol=1e-5, rtol=1e-5)
    gradients = (torch.autograd.grad(z.square().sum(), [features, *thetas]) for z in (ours, theirs))
    assert_close(*gradients, atol=1e-3, rtol=1e-4)


def test_label_propagation_is_pytorch_geometric_s_at_every_epoch():
    labelled = graph_of(PAIRS, 121, WEIGHTED.weights, y=list("abc" * 40 + "a"))
    run = trainer_for(labelled, Settings(model="label-propagation", epochs=12)).finish()
    graph, known = MessageGraph(labelled.adjacency), torch.tensor(run.problem.split.train)
    _, normalised = gcn_norm(graph.edges, graph.edge_weights, 121, add_self_loops=False)
    for snapshot in run.snapshots:
        theirs = geometric.LabelPropagation(snapshot.epoch, 0.9)(
            torch.tensor(run.problem.classes.codes).long(),
            graph.edges,
            known,
            normalised,
            post_step=lambda spread: spread,
        )
        assert_allclose(snapshot.layers["Layer 1"], theirs, atol=1e-6)


@pytest.mark.parametrize("model", [each for each in VARIANTS if each.startswith(UNWEIGHTED)])
def test_an_edge_of_weight_two_counts_as_two_like_neighbours_but_not_in_a_max(model):
    """The max gives the same either way, as it ignores both the weight and the twin."""
    convolution = convolution_of(model, 5, 4)
    heavy, twins = graph_of([(0, 1), (0, 2)], weights=[1, 2]), graph_of([(0, 1), (0, 2), (0, 3)])
    one = convolution(FEATURES[:3], MessageGraph(heavy.adjacency))
    assert_close(one[0], convolution(FEATURES[[0, 1, 2, 2]], MessageGraph(twins.adjacency))[0])


def test_attention_stays_finite_on_a_hub_with_huge_features():
    star = MessageGraph(graph_of((0, leaf) for leaf in range(1, 121)).adjacency)
    alphas = convolution_of("gat", 5, 4).attention(1e6 * FEATURES, star)
    assert_close(alphas[star.looped.receivers == 0].sum(dim=0), torch.ones(2))


@pytest.mark.parametrize("model", ["gcn", "sgc", "appnp"])
def test_a_fixed_filter_multiplies_each_eigenvector_by_its_gain(model):
    convolution, graph = convolution_of(model, 1, 1), MessageGraph(KARATE.adjacency)
    convolution.requires_grad_(False).theta.fill_(1)
    frequencies, waves = torch.linalg.eigh(torch.eye(34) - graph.renormalized)
    filtered = torch.cat([convolution(wave[:, None], graph) for wave in waves.T], dim=1)
    assert_allclose(filtered, waves.numpy() * convolution.gain(frequencies.numpy()), atol=1e-5)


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
