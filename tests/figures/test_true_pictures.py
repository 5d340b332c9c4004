"""What a picture shows, and what its caption says, against calculations of their own."""

import io
from collections import defaultdict
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.polynomial.chebyshev import chebval
from numpy.testing import assert_allclose

from gcnviz.analysis.demonstrations import worked_example
from gcnviz.analysis.embeddings.projection import Projector
from gcnviz.errors import UserError
from gcnviz.figures.numbers import rounded, shortened, told_apart
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.pooling.race import RaceScenes
from gcnviz.figures.pooling.trees import trees
from gcnviz.figures.scene import Drawing
from gcnviz.figures.spectral import matrices
from gcnviz.figures.spectral.approximation import ApproximationScenes
from gcnviz.figures.spectral.eigenvectors import Eigenvectors
from gcnviz.figures.spectral.fitting import FitScenes
from gcnviz.figures.training.curves import OtherRuns
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.figures.training.side_by_side import SideBySide
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.layout import laid_out
from gcnviz.project.exports import predictions_csv
from gcnviz.settings import Laplacian, Settings
from gcnviz.sources.source import Source
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.kernels import KERNELS
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.signals import Signal, noisy_copies, smooth_field
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.sweeps.contestants import contestant
from gcnviz.training.tasks.filter_fit import FilterFit
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.training.comparisons import Comparison, Plan

KARATE = Document.of(Source("karate"), None).data


def finished(name="karate", **choices):
    source = Source(name, choices=choices)
    data = source.load()
    return data, trainer_for(data, source.settings(data)).finish()


def exported(data, run, epoch):
    return pd.read_csv(io.BytesIO(predictions_csv(data, run.problem, run.snapshot_near(epoch))))


def test_an_eigenvectors_entries_stand_at_their_own_nodes_beside_a_lone_one():
    graph = laid_out(build_graph(node_table(6), [(1, 2), (2, 3), (3, 4), (3, 5)]))
    part = graph.subgraph(nodes := np.arange(1, 6))
    eigen = Eigenvectors(graph, nodes, part, Laplacian.NORMALIZED, lowest(part, 5))
    entries = eigen.scene(4, None).charts[1].series[0]
    # The roughest wave of a tree is ±√degree.
    assert_allclose(8 * entries.y**2, [np.nan, 1, 2, 3, 1, 1])
    assert entries.x.tolist() == list(range(6))


def test_the_reach_of_a_painted_signal_is_counted_from_all_that_is_painted():
    ring, response = laid_out(Source("ring").load()), KERNELS["heat"].response()
    series = ChebyshevFilter.approximating(response, 30, 2.0)

    def scene(values):
        signal = Signal(1.0 * values, "")
        return ApproximationScenes(
            ring, lowest(ring, 30), response, series, signal, show_terms=False
        )(3)

    painted = scene(np.arange(30) < 6)
    assert painted.readout.startswith("K = 3 reaches 12 of 30 nodes from the signal's 6 nodes")
    shown = np.flatnonzero(~np.isnan(painted.panels[2].paint.values))
    assert (shown.tolist(), painted.panels[0].rings) == ([*range(9), 27, 28, 29], None)
    assert "within 3 hops" in scene(np.ones(30)).readout
    assert "0 on every node" in scene(np.zeros(30)).readout


def test_a_fitted_filters_dots_are_at_true_eigenvalues_and_on_its_curve():
    values = np.linalg.eigvalsh(
        nx.normalized_laplacian_matrix(nx.karate_club_graph(), weight=None).toarray()
    )
    clean, top = smooth_field(KARATE), values[-1]
    noisy = noisy_copies(clean, 0.7)
    run = Trainer(
        lambda _: FilterFit(laplacian(KARATE), top, 30, noisy, clean), Settings(epochs=50)
    ).finish()
    scene = FitScenes(Drawing.of(KARATE), clean, "", noisy[:, 0], values, top)([run], 50)
    curve, dots = scene.charts[0].series
    (theta,) = run.snapshots[-1].weights.values()
    assert np.isin(dots.x, values).all()
    assert_allclose(dots.y, chebval(2 * dots.x / top - 1, theta), atol=1e-5)
    assert_allclose(np.interp(dots.x, curve.x, curve.y), dots.y, atol=1e-5)


def test_the_headline_is_of_the_epoch_on_the_screen_and_the_reported_one_is_beside_it():
    graph, run = finished("communities", size=60, epochs=40)
    scene = RunScenes(graph, run).training(run, run.snapshot_near(2))

    def accuracy(epoch):
        test = exported(graph, run, epoch).query("split == 'test'")
        return f"{(test['true'] == test['predicted']).mean():.1%}"

    best = run.chosen_epoch
    assert accuracy(2) != accuracy(best)
    assert scene.readout.startswith(f"Test accuracy {accuracy(2)} at epoch 2 ·")
    assert scene.jump.label == f"Reported: {accuracy(best)} at epoch {best}, validation's best"
    assert scene.jump.epoch == best


def test_the_page_and_the_export_find_the_same_links():
    graph, run = finished("communities", size=40, task="link-prediction", epochs=30)
    test = exported(graph, run, 10).query("split == 'test'")
    found = test.groupby("true")["predicted"].agg(lambda each: (each == "edge").sum())
    note = RunScenes(graph, run).training(run, run.snapshot_near(10)).panels[0].note
    assert note == f"{found['edge']} of {len(test) // 2} found"
    assert found["no edge"] == pytest.approx(len(test) / 20, abs=1)


def test_a_negative_r_squared_is_on_its_chart():
    graph, run = finished("sensor", task="node-regression", learning_rate=0.5, epochs=3)
    worst = min(range(4), key=lambda epoch: run.metrics[epoch].score["test"])
    chart = RunScenes(graph, run).training(run, run.snapshot_near(worst)).charts[1]
    assert chart.y.limits[0] < run.metrics[worst].score["test"] < -1


def test_earlier_runs_are_faint_lines_if_they_are_scored_alike():
    (_, first), (_, second), (_, links) = (
        finished(epochs=5, **each) for each in ({}, {"layers": 1}, {"task": "link-prediction"})
    )
    others = OtherRuns({"3 layers": first, "links": links})
    chart = RunScenes(KARATE, second).training(second, second.snapshots[0], others).charts[1]
    (faint,) = (series for series in chart.series if series.style == "faint")
    assert faint.name == "test of 3 layers"
    assert faint.y.tolist() == [each.score["test"] for each in first.metrics]


def test_side_by_side_marks_the_nodes_whose_exports_differ_and_names_a_run_that_has_ended():
    runs = [finished(epochs=20)[1], finished(epochs=8, model="mlp")[1]]
    draw = SideBySide(RunScenes.training, [RunScenes(KARATE, run) for run in runs], ["a", "b"])
    one, other = (exported(KARATE, run, 6)["predicted"] for run in runs)
    scene = draw(runs, 6)
    for side in (scene, scene.beside):
        assert side.panels[0].boxes.nodes.tolist() == np.flatnonzero(one != other).tolist() != []
    late = draw(runs, 15)
    assert (late.epoch, late.title, late.beside.title) == (15, "a", "b, at epoch 8")


def test_a_rewound_race_stands_as_one_that_had_stopped_there():
    source = Source("regions", choices={"graphs": 100, "side": 2})
    graphs = source.load()

    def scene(epochs, shown):
        settings = source.settings(graphs).updated({"epochs": epochs})
        racers = (contestant(graphs, settings, name) for name in ("sum", "diffpool"))
        runs = [trainer_for(graphs, each).finish() for each in racers]
        found = RaceScenes(graphs, Member(0, graphs.member(0)), defaultdict(Projector)).race(
            runs, shown
        )
        for run, row in zip(runs, found.tables[0].rows, strict=True):
            table = exported(graphs, run, run.as_of(shown).chosen_epoch)
            scores = (table["true"] == table["predicted"]).groupby(table["split"]).mean()
            assert row[1:3] == (f"{scores['validation']:.1%}", f"{scores['test']:.1%}")
        return [row[:4] for row in found.tables[0].rows], found.readout

    assert scene(25, 2) == scene(2, 2) != scene(25, 25)


def test_numbers_that_are_told_apart_read_differently_and_fit_their_nodes():
    digits = told_apart(1.00001, 1.00002)
    assert (rounded(1.00001, digits), rounded(1.00002, digits)) == ("1.00001", "1.00002")
    roots = [worked_example.pool_in_groups(((-123456.0, 0.000123456), (987654.0,)))] * 2
    nodes = trees(roots, 12).data[1]
    for text, font, diameter in zip(
        nodes.text, nodes.textfont.size, nodes.marker.size, strict=True
    ):
        assert 0.6 * font * max(map(len, text.split("<br>"))) < diameter


def test_a_shortened_name_keeps_the_number_that_tells_it_apart():
    assert [shortened(f"community {k}", 9) for k in (1, 12)] == ["communi…1", "commun…12"]


def test_the_matrices_of_ten_nodes_have_their_numbers():
    assert matrices.matrix(np.eye(10), list("abcdefghij"), "D").data[0].texttemplate == "%{text}"


def test_a_class_keeps_the_colour_of_its_button_when_it_is_painted_first():
    graph = edits.add_node(edits.blank(), "0", 0, 0)
    painted = edits.paint(graph, "0", "class 2", offered=["class 1", "class 2", "class 3"])
    classes = classes_of(painted.nodes, painted.target)
    assert (classes.names, classes.codes.tolist()) == (("class 1", "class 2"), [1])


def test_compare_leaves_out_the_labels_that_a_class_cannot_spare():
    document = Document.of(Source("karate"), None)
    smallest = KARATE.nodes[KARATE.target].value_counts().min()
    plan = Plan(document, ((document.defaults, (("labels_per_class", "1,2,5,10,20"),)),))
    comparison = Comparison(plan, {})
    assert [each.settings.labels_per_class for each in comparison.sweep.variants] == [1, 2]
    assert (
        f"5, 10, 20 labels are left out, as one class can spare only {smallest - 1}"
        in comparison.left_out
    )
    assert "--labels-per-class 1,2 " in comparison.commands[0]
    with pytest.raises(UserError, match="No row can be run"):
        Comparison(replace(plan, grids=((document.defaults, (("labels_per_class", "9"),)),)), {})


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("cora", {"Theory": 351, "Neural Networks": 818, "Case Based": 298, "Rule Learning": 180}),
        ("citeseer", {"AI": 249, "ML": 590, "IR": 668, "DB": 701, "Agents": 596, "HCI": 508}),
    ],
)
def test_the_citation_graphs_classes_have_their_own_names(data_dir, name, sizes):
    counts = Source(name).load(data_dir).nodes["topic"].value_counts()
    assert counts[list(sizes)].to_dict() == sizes
