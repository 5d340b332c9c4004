import numpy as np
import pytest
import torch
from hypothesis import given
from scipy.sparse import block_diag, csr_array
from torch.testing import assert_close
from torch_geometric.nn import dense_diff_pool

from gcnviz.nn.batch import Batch, DenseBatch
from gcnviz.nn.pooling import GLOBAL_POOLINGS, GraphNetwork, InputWidths, coarsen
from gcnviz.settings import Pooling, Settings
from gcnviz.spectral import propagation
from tests.examples import KARATE, graphs, path

RNG = np.random.default_rng(0)


def batch_of(members, features=None, clusters=None):
    adjacency = block_diag([graph.adjacency for graph in members], format="csr")
    count, sizes = adjacency.shape[0], np.array([graph.node_count for graph in members])
    features = np.ones((count, 1)) if features is None else features
    clusters = np.zeros(count) if clusters is None else clusters
    return Batch.of(
        csr_array(features), adjacency, propagation.renormalized(adjacency), sizes, clusters
    )


@pytest.mark.parametrize("others", [[], [KARATE]])
def test_one_diffpool_step_on_a_path_of_four_whatever_else_is_in_the_batch(others):
    batch = batch_of([path(4), *others])
    assignment = torch.full((len(batch.features), 2), 0.5)
    assignment[:4] = torch.tensor([[0.9, 0.1], [0.9, 0.1], [0.1, 0.9], [0.1, 0.9]])
    level = coarsen(batch.features, assignment, batch)
    assert_close(level.coarse.features[0], torch.tensor([[2.0], [2.0]]))
    assert_close(level.coarse.adjacency[0], torch.tensor([[1.82, 1.18], [1.18, 1.82]]))
    assert level.link_loss()[0].item() == pytest.approx(0.8523, abs=5e-5)
    assert level.link_loss()[0].item() * 6**0.5 == pytest.approx(2.0877, abs=5e-5)
    assert level.entropy()[0].item() == pytest.approx(0.32508, abs=5e-6)


def test_a_diffpool_step_agrees_with_pytorch_geometric():
    embeddings, logits = (torch.tensor(RNG.normal(size=(34, k))).float() for k in (5, 4))
    adjacency = torch.tensor(KARATE.adjacency.toarray()).float()
    features, coarse, link, entropy = dense_diff_pool(
        embeddings, adjacency, logits, normalize=False
    )
    ours = coarsen(embeddings, logits.softmax(dim=1), batch_of([KARATE]))
    assert_close((ours.coarse.features, ours.coarse.adjacency), (features, coarse))
    assert_close((ours.link_loss()[0] * adjacency.norm(), ours.entropy()[0]), (link, entropy))


def test_the_identity_is_added_to_a_pooled_diagonal():
    pooled = DenseBatch(torch.ones(1, 2, 1), torch.tensor([[[6.0, 1], [1, 6]]]))
    assert_close(pooled.propagation[0], torch.tensor([[0.875, 0.125], [0.125, 0.875]]))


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
    level = coarsen(rows, rows, batch_of([path(4)]))
    assert level.clusters_in_use().item() == pytest.approx(in_use, abs=1e-4)


@pytest.mark.parametrize(
    ("pooling", "expected"), [("mean", [-3, 2]), ("max", [-2, 3]), ("sum", [-6, 6])]
)
def test_global_pooling_ignores_padding(pooling, expected):
    batch = batch_of([path(2), path(3)], np.array([[-4.0], [-2], [1], [2], [3]]))
    assert GLOBAL_POOLINGS[pooling](batch.features, batch)[:, 0].tolist() == expected


@pytest.mark.parametrize("pooling", Pooling)
@given(graphs())
def test_a_graphs_output_and_losses_depend_on_neither_its_node_order_nor_its_batch(pooling, graph):
    # The long path makes the batch uneven, so that its graphs are cut into several blocks.
    others, count, rng = [KARATE, path(2), path(200)], graph.node_count, np.random.default_rng(0)
    features, clusters = rng.normal(size=(count + 236, 3)), rng.integers(8, size=count + 236)
    order, settings = rng.permutation(count), Settings(pooling=pooling, levels=2)
    network = GraphNetwork(InputWidths(3, 3), 2, settings, torch.Generator().manual_seed(0)).eval()

    def first_graphs(batch):
        scores, _, levels = network(batch)
        return scores[0], [(each.link_loss()[0], each.entropy()[0]) for each in levels]

    alone = first_graphs(batch_of([graph.subgraph(order)], features[order], clusters[order]))
    together = first_graphs(batch_of([graph, *others], features, clusters))
    assert_close(alone, together, atol=2e-3, rtol=1e-3)
