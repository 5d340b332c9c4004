"""The threshold between two classes, and the columns behind an answer."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, precision_recall_curve

from gcnviz.analysis.layers.explanations import NetworkInputs, influence_by_feature, influence_on
from gcnviz.analysis.outcomes.thresholds import precision_recall
from gcnviz.figures.layers.by_column import by_column
from gcnviz.figures.layers.units import units
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.training.scores import train_to_the_end
from tests.tables import CALLS, CUSTOMERS, opened


def trained(nodes=CUSTOMERS, **choices):
    graph, settings = opened(CALLS, nodes, target="churned", **{"epochs": 40, **choices})
    return graph, train_to_the_end(graph, settings).run


def test_the_curve_is_scikit_learns_and_each_threshold_gives_its_point():
    rng = np.random.default_rng(0)
    chances = rng.integers(1, 21, 200) / 20
    is_positive = rng.random(200) < chances
    curve, (precision, recall, _) = (
        precision_recall(is_positive, chances),
        precision_recall_curve(is_positive, chances),
    )
    assert curve.precision == pytest.approx(precision[-2::-1])
    assert curve.recall == pytest.approx(recall[-2::-1])
    assert [is_positive[chances > each].mean() for each in curve.thresholds] == pytest.approx(
        curve.precision
    )


@pytest.mark.parametrize("rare", ["yes", "away"])
@pytest.mark.parametrize("threshold", [0.3, 0.5, 0.7])
def test_the_picture_the_matrix_and_the_sentence_follow_the_threshold(rare, threshold):
    graph, run = trained(CUSTOMERS.replace({"churned": {"yes": rare}}), model="gcn")
    scene = RunScenes(graph, run).training(run, run.chosen, threshold=threshold)
    code, test = run.problem.classes.names.index(rare), run.problem.split.test
    flagged, truth = (
        softmax(run.chosen.output, axis=1)[:, code] > threshold,
        graph.nodes["churned"].to_numpy() == rare,
    )
    assert ((scene.panels[0].paint.codes == code) == flagged).all()
    (_, in_vain), (missed, found) = confusion_matrix(truth[test], flagged[test])
    assert (scene.heatmaps[0].values[code, code], scene.heatmaps[0].values[1 - code, code]) == (
        found,
        in_vain,
    )
    assert f"p({rare}) over {threshold:.2f} flags {found + in_vain} test nodes" in scene.footnote
    assert f"finds {found} of the {found + missed}" in scene.footnote
    (dot,) = (each for each in scene.charts[-1].series if each.style == "dots")
    assert (dot.x[0], dot.y[0]) == pytest.approx(
        (found / (found + missed), found / (found + in_vain))
    )


@pytest.mark.parametrize(
    "columns", [list(CUSTOMERS), ["id", "city", "churned"]], ids=["dense", "sparse"]
)
def test_the_features_effects_add_up_to_the_nodes(columns):
    graph, run = trained(CUSTOMERS[columns], model="sage")
    inputs = NetworkInputs(graph, run.settings)
    of_nodes = influence_on(inputs, run.chosen, 7)
    own, others = influence_by_feature(inputs, run.chosen, 7).sum(axis=1)
    assert (own, own + others) == pytest.approx((of_nodes[7], of_nodes.sum()), abs=1e-4)


def test_the_column_that_decides_leads_the_table_and_names_its_weights():
    is_late = (CUSTOMERS["churned"] == "yes") + np.random.default_rng(0).normal(
        0, 0.1, len(CUSTOMERS)
    )
    graph, run = trained(CUSTOMERS.assign(late=is_late.round(2)), model="mlp", epochs=100)
    scenes, node = RunScenes(graph, run), int(np.argmax(graph.nodes["late"]))
    name, value, own, others = by_column(scenes.inputs, run.snapshots[-1], node, 1).rows[0]
    assert (name, float(value), float(others)) == ("late", is_late.round(2).max(), 0)
    assert float(own) > 1
    assert "late" in units(run, run.snapshots[-1], scenes, 0, 0).heatmaps[0].row_names
