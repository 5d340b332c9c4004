"""The checks that every pooling has to pass. A new record in POOLINGS is put through them all."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from scipy.sparse import block_diag, csr_array
from torch.testing import assert_close
from torch_geometric import nn as geometric

from gcnviz.nn.batch import Batch, DenseBatch
from gcnviz.nn.networks import GraphNetwork, InputWidths
from gcnviz.nn.pool.diffpool import clusters_in_use, link_loss, mean_entropy
from gcnviz.nn.pool.pooling import coarsen
from gcnviz.settings import Settings
from gcnviz.settings.poolings import POOLINGS
from gcnviz.sources.source import Source
from tests.examples import KARATE, graphs, path
from tests.nn import contract
from tests.nn.contract import seeded
from tests.nn.toys import TOY_POOLING

RNG = np.random.default_rng(0)
# The long path makes a batch uneven, so that its graphs are cut into several blocks.
UNEVEN = [KARATE, path(2), path(200)]
FEATURES, CLUSTERS = RNG.normal(size=(250, 3)), RNG.integers(8, size=250)

every_pooling = pytest.mark.parametrize("pooling", [*POOLINGS, TOY_POOLING.name])


def batch_of(members, features=FEATURES, clusters=CLUSTERS, dtype=torch.float32):
    adjacency = csr_array(block_diag([graph.adjacency for graph in members]))
    count, sizes = adjacency.shape[0], np.array([graph.node_count for graph in members])
    features = csr_array(features[:count])
    return Batch(features, adjacency, sizes, dtype=dtype, clusters=clusters[:count])


def network_of(pooling, generator):
    settings = Settings(pooling=pooling, levels=2, hidden=6, activation="tanh")
    return GraphNetwork(InputWidths(3, 3), 2, settings, generator).eval()


def scores_and_losses(outputs):
    return outputs.scores, *(loss for level in outputs.levels for loss in level.losses.values())


@every_pooling
@given(graphs())
def test_a_graph_s_output_and_losses_depend_on_neither_its_node_order_nor_its_batch(pooling, graph):
    """Fixed clusters move with their nodes here. Drawn afresh, random ones would differ."""
    order = np.random.default_rng(0).permutation(graph.node_count)
    network = network_of(pooling, seeded())
    alone = network(batch_of([graph.subgraph(order)], FEATURES[order], CLUSTERS[order]))
    together = network(batch_of([graph, *UNEVEN]))
    first = [[each[0] for each in scores_and_losses(outputs)] for outputs in (alone, together)]
    assert_close(*first, atol=2e-3, rtol=1e-3)


@every_pooling
def test_the_assignments_rebuild_the_coarse_graphs(pooling):
    if pooling == "top-k":
        pytest.skip("It has no assignment. Both its levels are held against PyG's below.")
    network, batch = network_of(pooling, seeded()), batch_of([KARATE])
    levels, adjacency = network(batch).levels, batch.adjacency
    embeddings = network.stack(batch.features, batch)[-1]
    if POOLINGS[pooling].is_global:
        weights = network.pooling.node_weights(embeddings, batch)
        if pooling == "max":
            assert_close(weights[:, 0], embeddings.argmax(dim=0).bincount(minlength=34) / 6)
        else:
            assert_close(weights.T @ embeddings, network.pooling(embeddings, batch))
        return
    for level, layer in zip(levels, network.pooling.layers, strict=True):
        c = level.assignment.flatten(end_dim=-2)
        assert_close(c.sum(dim=1), torch.ones(len(c)))
        assert_close(level.coarse.features[0], c.T @ embeddings)
        if pooling != "mincut":  # Its coarse graph is normalised, as PyG's is below.
            assert_close(level.coarse.adjacency[0], adjacency := c.T @ adjacency @ c)
        embeddings = layer(level.coarse.features, level.coarse)[0]


@every_pooling
def test_its_gradients_pass_gradcheck(pooling):
    """Later levels take the link loss's scale as a constant, so their losses are left out."""

    def read(outputs):
        return scores_and_losses(outputs._replace(levels=outputs.levels[:1]))

    batch = batch_of([KARATE, path(9)], dtype=torch.float64)
    contract.assert_gradients_pass_gradcheck(network_of(pooling, seeded()), (batch,), read)


@every_pooling
def test_it_behaves_as_a_torch_module(pooling):
    arguments = (batch_of(UNEVEN),)
    contract.assert_behaves_as_a_torch_module(lambda each: network_of(pooling, each), arguments)


@every_pooling
def test_a_saved_run_opens_and_trains_on(pooling):
    source = Source("regions", choices={"graphs": 40, "side": 2, "pooling": pooling, "levels": 2})
    data = source.load()
    contract.assert_a_saved_run_trains_on(data, source.settings(data))


OWNERS = torch.repeat_interleave(torch.tensor([34, 2, 200]))


def agrees_globally(pool, oracle):
    batch = batch_of(UNEVEN)
    # Negative, so that a padding of zeros would show in the max.
    embeddings = torch.randn(236, 6, generator=seeded()) - 9
    assert_close(pool(embeddings, batch), oracle(embeddings, OWNERS))


def attention_agrees(pool):
    gate = torch.nn.Linear(6, 1)
    gate.weight.data = pool.gate.T
    agrees_globally(pool, geometric.AttentionalAggregation(gate))


def convolved(oracle, layer, *arguments):
    theta = layer.convolution.theta
    copied = {"lin.weight": theta.T, "bias": layer.bias}
    return torch.func.functional_call(oracle(*theta.shape), copied, arguments)


def top_k_agrees(hierarchy):
    batch, embeddings = batch_of(UNEVEN), torch.randn(236, 6, generator=seeded())
    ours, levels = hierarchy(embeddings, batch)
    edges, weights, owners, nodes = batch.edges, batch.edge_weights, OWNERS, torch.arange(236)
    for pool, layer, level in zip(hierarchy.pools, hierarchy.layers, levels, strict=True):
        copied, given = {"select.weight": pool.projection.T}, (embeddings, edges, weights, owners)
        found = torch.func.functional_call(geometric.TopKPooling(6, 0.5), copied, given)
        embeddings, edges, weights, owners, order, _ = found
        nodes = nodes[order]
        assert level.coarse.kept.nonzero()[:, 0].tolist() == sorted(nodes.tolist())
        assert_close(level.coarse.features[nodes], embeddings)
        embeddings = convolved(geometric.GCNConv, layer, embeddings, edges, weights).relu()
    assert_close(ours, geometric.global_max_pool(embeddings, owners))


def mincut_agrees(hierarchy):
    batch, embeddings = batch_of([KARATE]), torch.randn(34, 6, generator=seeded())
    adjacency, inputs = batch.normalized, batch.features
    _, levels = hierarchy(embeddings, batch)
    for pool, layer, level in zip(hierarchy.pools, hierarchy.layers, levels, strict=True):
        first = pool.hidden.weights
        if pool.of_eigenvectors is not None:
            first, inputs = (
                torch.cat([first, pool.of_eigenvectors]),
                torch.cat([embeddings, inputs], 1),
            )
        else:
            inputs = embeddings
        copied = {"lins.0.weight": first.T, "lins.0.bias": pool.hidden.bias}
        copied |= {"lins.1.weight": pool.output.weights.T, "lins.1.bias": pool.output.bias}
        mlp = geometric.MLP([len(first), 6, pool.clusters], norm=None)
        logits = torch.func.functional_call(mlp, copied, inputs)
        features, adjacency, *losses = geometric.dense_mincut_pool(embeddings, adjacency, logits)
        assert_close((level.coarse.features, level.coarse.adjacency), (features, adjacency))
        assert_close([each[0] for each in level.losses.values()], losses)
        embeddings = convolved(geometric.DenseGCNConv, layer, features, adjacency).relu()[0]


def clusters_agree(hierarchy):
    batch = batch_of([KARATE])
    level = hierarchy.pools[0](batch.features, batch)
    features, adjacency, link, entropy = geometric.dense_diff_pool(
        batch.features, batch.adjacency, level.assignment.log(), normalize=False
    )
    assert_close((level.coarse.features, level.coarse.adjacency), (features, adjacency))
    if level.losses:
        ours = level.losses["link"][0] * batch.adjacency.norm(), level.losses["entropy"][0]
        assert_close(ours, (link, entropy))


AGREES = {
    "mean": partial(agrees_globally, oracle=geometric.global_mean_pool),
    "max": partial(agrees_globally, oracle=geometric.global_max_pool),
    "sum": partial(agrees_globally, oracle=geometric.global_add_pool),
    "attention": attention_agrees,
    "top-k": top_k_agrees,
    "mincut": mincut_agrees,
    **dict.fromkeys(("spectral", "diffpool", "random"), clusters_agree),
}


@pytest.mark.parametrize("pooling", POOLINGS)
def test_copied_weights_give_pytorch_geometric_s_output(pooling):
    AGREES[pooling](network_of(pooling, seeded()).pooling)


@pytest.mark.parametrize(("share", "count"), [(0.3, 3), (0.31, 4), (0.01, 1), (1, 10)])
def test_top_k_keeps_the_share_rounded_up(share, count):
    settings = Settings(pooling="top-k", kept_share=share)
    (level,) = GraphNetwork(InputWidths(3, 3), 2, settings, seeded())(batch_of([path(10)])).levels
    assert level.coarse.kept.sum() == count


def test_diffpool_s_assignment_is_the_softmax_of_two_of_pytorch_geometric_s_gcn_layers():
    pool, batch = network_of("diffpool", seeded()).pooling.pools[0], batch_of([KARATE])

    first, second = pool.gnn.layers
    hidden = convolved(geometric.DenseGCNConv, first, batch.features, batch.adjacency).tanh()
    logits = convolved(geometric.DenseGCNConv, second, hidden, batch.adjacency)[0]
    assert_close(pool(batch.features, batch).assignment, logits.softmax(dim=1))


@pytest.mark.parametrize("others", [[], [KARATE]])
def test_one_diffpool_step_on_a_path_of_four_whatever_else_is_in_the_batch(others):
    batch = batch_of([path(4), *others], np.ones((38, 1)))
    assignment = torch.full((len(batch.features), 2), 0.5)
    assignment[:4] = torch.tensor([[0.9, 0.1], [0.9, 0.1], [0.1, 0.9], [0.1, 0.9]])
    coarse = coarsen(batch.features, assignment, batch)
    assert_close(coarse.features[0], torch.tensor([[2.0], [2.0]]))
    assert_close(coarse.adjacency[0], torch.tensor([[1.82, 1.18], [1.18, 1.82]]))
    link = link_loss(assignment, batch, coarse.adjacency)[0].item()
    assert link == pytest.approx(2.0877 / 6**0.5, abs=5e-5)
    assert mean_entropy(assignment, batch)[0].item() == pytest.approx(0.32508, abs=5e-6)


def test_the_identity_is_added_to_a_pooled_diagonal():
    pooled = DenseBatch(torch.ones(1, 2, 1), torch.tensor([[[6.0, 1], [1, 6]]]))
    assert_close(pooled.renormalized[0], torch.tensor([[0.875, 0.125], [0.125, 0.875]]))


@pytest.mark.parametrize(
    ("rows", "in_use"),
    [
        (torch.eye(4), 4),
        (torch.eye(4)[[0, 0, 3, 3]], 2),
        (torch.eye(4)[[1] * 4], 1),
        (torch.full((4, 4), 0.25), 1),
    ],
)
def test_clusters_in_use_is_one_for_both_kinds_of_collapse(rows, in_use):
    assert clusters_in_use(rows, batch_of([path(4)])).item() == pytest.approx(in_use, abs=1e-4)
