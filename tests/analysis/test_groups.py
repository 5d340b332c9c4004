import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from gcnviz.analysis.embeddings.groups import traits
from gcnviz.graphs.conventions import build_graph, node_table

RNG = np.random.default_rng(0)
IS_IN = np.arange(400) < 50


def graph_with(features=None, **columns):
    return build_graph(
        node_table(400, **columns), [(k, (k + 1) % 400) for k in range(400)], features=features
    )


def test_the_features_that_differ_are_found_with_their_means_and_the_target_is_not_one():
    words = RNG.random((400, 90)) < 0.1
    words[:40, 17] = True
    age = np.where(np.arange(400) % 10 == 0, np.nan, RNG.normal(40, 5, 400) - 6 * IS_IN)
    city = pd.Categorical(
        np.where(np.arange(400) < 60, "Busan", RNG.choice(["Seoul", "Ulsan"], 400))
    )
    graph = graph_with(
        csr_array(words, dtype=float), age=age, city=city, team=np.where(IS_IN, "a", "b")
    )
    found = traits(graph, np.flatnonzero(IS_IN), ["TEAM"], 3)
    assert [(each.name, each.is_share) for each in found] == [
        ("city: Busan", True),
        ("feature 17", True),
        ("age", False),
    ]
    assert [(each.inside, each.outside) for each in found] == [
        pytest.approx((1, 10 / 350)),
        pytest.approx((words[:50, 17].mean(), words[50:, 17].mean())),
        pytest.approx((np.nanmean(age[:50]), np.nanmean(age[50:]))),
    ]


@pytest.mark.parametrize("size", [2, 5, 50, 400])
def test_a_group_drawn_at_random_has_nothing_that_sets_it_apart(size):
    rng = np.random.default_rng(size)
    graph = graph_with(
        csr_array(rng.random((400, 1000)) < 0.01, dtype=float), age=rng.normal(size=400)
    )
    assert traits(graph, rng.permutation(400)[:size], [], 4) == []
