import numpy as np
import pytest
import torch
from scipy.sparse import csr_array, random_array
from torch.testing import assert_close

from gcnviz.graphs.generators import sensor
from gcnviz.nn.fast.sparse import as_matrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.nn.receptive_field import ReceptiveField
from gcnviz.settings import Head, Settings
from tests.nn.contract import seeded

GRAPH = sensor(600, 4, 0)


def features_of(density):
    return as_matrix(csr_array(random_array((600, 40), density=density, rng=0)))


@pytest.mark.parametrize("density", [0.05, 0.9])
@pytest.mark.parametrize("labelled", [3, 60, 600])
@pytest.mark.parametrize(
    "settings", [Settings(), Settings(layers=1), Settings(layers=5, head=Head.LINEAR)]
)
def test_the_field_gives_the_scores_and_gradients_of_the_whole_under_dropout(
    density, labelled, settings
):
    features, graph, generator = features_of(density), MessageGraph(GRAPH.adjacency), seeded()
    nodes = np.random.default_rng(0).permutation(600)[:labelled]
    network = NodeNetwork(40, 3, settings, generator)
    assert ReceptiveField.suits(network, features)
    field, outcomes = ReceptiveField(network, features, graph, nodes), []
    weights = list(network.parameters())
    for scores_of in (field.scores, lambda: network(features, graph)[0][nodes]):
        generator.manual_seed(1)
        scores = scores_of()
        outcomes.append((scores, torch.autograd.grad(scores.square().sum(), weights)))
    assert outcomes[0][0].any()
    assert_close(*outcomes, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("settings", [Settings(model="sage"), Settings(layers=3, residual=True)])
def test_a_layer_that_also_reads_its_own_rows_is_given_the_whole_graph(settings):
    assert not ReceptiveField.suits(NodeNetwork(40, 3, settings, seeded()), features_of(0.05))
