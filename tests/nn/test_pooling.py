import numpy as np
import pytest
import torch
from hypothesis import given
from scipy.sparse import block_diag
from torch.testing import assert_close
from torch_geometric.nn import dense_diff_pool

from gcnviz.nn.batch import Batch
from gcnviz.nn.pooling import GLOBAL_POOLINGS, GraphNetwork, coarsen, renormalized
from gcnviz.settings import Pooling, Settings
from gcnviz.spectral import propagation
from tests.examples import KARATE, graphs, path

RNG = np.random.default_rng(0)


def batch_of(members, features=None, clusters=None):
    adjacency = block_diag([graph.adjacency for graph in members], format="csr")
    count, sizes = adjacency.shape[0], np.array([graph.node_count for graph in members])
    features = np.ones((count, 1)) if features is None else features
    clusters = np.zeros(count) if clusters is None else clusters
    return Batch.of(features, adjacency, propagation.renormalized(adjacency), sizes, clusters)


@pytest.mark.parametrize("others", [[], [KARATE]])
def test_one_diffpool_step_on_a_path_of_four_whatever_else_is_in_the_batch(others):
    batch = batch_of([path(4), *others])
    assignment = torch.full((len(batch.features), 2), 0.5)
    assignment[:4] = torch.tensor([[0.9, 0.1], [0.9, 0.1], [0.1, 0.9], [0.1, 0.9]])
    coarse = coarsen(batch.features, assignment, batch)
    assert_close(coarse.features[0], torch.tensor([[2.0], [2.0]]))
    assert_close(coarse.adjacency[0], torch.tensor([[1.82, 1.18], [1.18, 1.82]]))
    assert coarse.link_loss[0].item() == pytest.approx(0.8523, abs=5e-5)
    assert coarse.link_loss[0].item() * 6**0.5 == pytest.approx(2.0877, abs=5e-5)
    assert coarse.entropy[0].item() == pytest.approx(0.32508, abs=5e-6)


def test_a_diffpool_step_agrees_with_pytorch_geometric():
    embeddings, logits = (torch.tensor(RNG.normal(size=(34, k))).float() for k in (5, 4))
    adjacency = torch.tensor(KARATE.adjacency.toarray()).float()
    features, coarse, link, entropy = dense_diff_pool(
        embeddings, adjacency, logits, normalize=False
    )
    ours = coarsen(embeddings, logits.softmax(dim=1), batch_of([KARATE]))
    assert_close((ours.features, ours.adjacency), (features, coarse))
    assert_close((ours.link_loss[0] * adjacency.norm(), ours.entropy[0]), (link, entropy))


def test_the_identity_is_added_to_a_pooled_diagonal():
    pooled = torch.tensor([[6.0, 1], [1, 6]])
    assert_close(renormalized(pooled), torch.tensor([[0.875, 0.125], [0.125, 0.875]]))


@pytest.mark.parametrize(
    ("pooling", "expected"), [("mean", [-3, 2]), ("max", [-2, 3]), ("sum", [-6, 6])]
)
def test_global_pooling_ignores_padding(pooling, expected):
    batch = batch_of([path(2), path(3)], np.array([[-4.0], [-2], [1], [2], [3]]))
    assert GLOBAL_POOLINGS[pooling](batch.features, batch)[:, 0].tolist() == expected


@pytest.mark.parametrize("pooling", Pooling)
@given(graphs())
def test_a_graphs_output_depends_on_neither_its_node_order_nor_its_batch(pooling, graph):
    count, rng = graph.node_count, np.random.default_rng(0)
    features, clusters = rng.normal(size=(count + 34, 3)), rng.integers(8, size=count + 34)
    order = rng.permutation(count)
    network = GraphNetwork(3, 2, Settings(pooling=pooling), torch.Generator().manual_seed(0)).eval()
    alone, _ = network(batch_of([graph.subgraph(order)], features[order], clusters[order]))
    together, _ = network(batch_of([graph, KARATE], features, clusters))
    assert_close(alone[0], together[0], atol=1e-4, rtol=1e-4)
