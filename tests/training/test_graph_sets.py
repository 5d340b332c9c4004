from functools import partial

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import normalized_mutual_info_score

from gcnviz.analysis.layers.hierarchy import collapse_warning
from gcnviz.analysis.layers.members import SetInputs, passage
from gcnviz.graphs.columns import Classes
from gcnviz.nn.pool.hierarchy import Hierarchy
from gcnviz.settings import Settings
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.training.scores import score_seed
from gcnviz.training.splits import seeds_of, split_by_class
from gcnviz.training.sweeps.contestants import contestant, contestants
from gcnviz.training.tasks.coarsening import COARSENING, Coarsening
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer
from tests.examples import from_networkx

ENTRY = CATALOGUE["regions"]
REGIONS, FEW = ENTRY.load({}), ENTRY.load({"graphs": 20, "side": 3})
CLIQUES = from_networkx(nx.ring_of_cliques(4, 6))


def coarsened(settings):
    return Trainer(partial(Coarsening, CLIQUES, settings), settings).finish()


def test_mincut_learns_regions_with_clusters_that_follow_the_grids():
    """The lessons' tests hold DiffPool to the same."""
    run = trainer_for(REGIONS, ENTRY.settings.updated({"pooling": "mincut"})).finish()
    assert run.test_score >= 0.95
    (level,) = passage(
        SetInputs(REGIONS, run.settings), run.snapshot_near(run.chosen_epoch), 0
    ).levels
    found = level.assignment.argmax(axis=1)
    assert normalized_mutual_info_score(REGIONS.member(0).nodes["region"], found) > 0.6
    assert collapse_warning(run, run.epoch) == ""


def test_regression_on_regions_learns_untouched_and_its_mlp_stays_blind_to_edges():
    choices = {"task": "graph-regression"}
    score = score_seed(REGIONS, Source("regions", choices=choices).settings(REGIONS))
    assert score.test > 0.9
    assert score.baselines["mean"] <= 0
    assert Source("regions", choices=choices | {"model": "mlp"}).settings(REGIONS).pooling == "sum"


def test_diffpool_recovers_a_ring_of_cliques_in_nine_seeds_of_ten():
    outputs = (coarsened(each).snapshots[-1].output for each in seeds_of(COARSENING, 10))
    scores = [normalized_mutual_info_score(np.arange(24) // 6, c.argmax(axis=1)) for c in outputs]
    assert sum(score > 0.9 for score in scores) >= 9


def test_a_collapse_is_reported_with_its_kind():
    crushed = coarsened(COARSENING.updated({"link_weight": 0, "entropy_weight": 1, "epochs": 60}))
    assert "one cluster takes every node" in collapse_warning(crushed, 60)
    frozen = coarsened(COARSENING.updated({"learning_rate": 0, "epochs": 10}))
    assert "spread over the clusters alike" in collapse_warning(frozen, 10)


def test_each_level_pools_the_one_below_and_keeps_the_total_weight():
    settings = ENTRY.settings.updated({"pooling": "diffpool", "levels": 3, "epochs": 2})
    run = trainer_for(FEW, settings).finish()
    levels = passage(SetInputs(FEW, run.settings), run.snapshots[-1], 3).levels
    assert [level.assignment.shape for level in levels] == [(36, 8), (8, 4), (4, 2)]
    adjacency = FEW.member(3).adjacency
    for level in levels:
        assert_allclose(level.adjacency, level.membership.T @ adjacency @ level.membership, 1e-4)


def test_contestants_share_a_split_and_have_about_diffpools_weights():
    runs = {
        name: trainer_for(FEW, contestant(FEW, ENTRY.settings, name)).run for name in contestants()
    }
    for run in runs.values():
        assert 1 <= run.parameter_count / runs["diffpool"].parameter_count < 1.15
        assert run.problem.split.test.tolist() == runs["diffpool"].problem.split.test.tolist()


@pytest.mark.parametrize("name", contestants())
def test_every_contestant_has_one_relu_layer_between_its_pooling_and_its_head(name):
    model = trainer_for(FEW, contestant(FEW, ENTRY.settings, name)).objective.model
    on_clusters = model.pooling.layers if isinstance(model.pooling, Hierarchy) else []
    assert len(on_clusters) + len(model.dense) // 2 == 1


@pytest.mark.parametrize(("inputs", "width"), [("given", 1), ("eigenvectors", 4)])
def test_eigenvectors_go_to_what_assigns_clusters_and_only_if_asked_to_the_rest(inputs, width):
    settings = ENTRY.settings.updated({"inputs": inputs})
    models = {
        name: trainer_for(FEW, contestant(FEW, settings, name)).objective.model
        for name in contestants()
    }
    widths = {name: len(model.stack.layers[0].convolution.theta) for name, model in models.items()}
    assert widths == dict.fromkeys(contestants(), width) | {"no edges": 1}
    assert len(models["diffpool"].pooling.pools[0].gnn.layers[0].convolution.theta) == 4


def test_folds_are_stratified_and_test_each_graph_once():
    classes = Classes(np.repeat([0, 1], [120, 60]), ("a", "b"))
    splits = [split_by_class(classes, each) for each in seeds_of(Settings(folds=10), 1)]
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(180))
    for split in splits:
        assert np.bincount(classes.codes[split.test]).tolist() == [12, 6]
        assert np.bincount(classes.codes[split.validation]).tolist() == [12, 6]
        assert sorted(np.r_[split.train, split.validation, split.test]) == list(range(180))
