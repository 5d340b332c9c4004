"""The lesson files, and what each lesson claims, against the engine."""

import re

import numpy as np
import pytest
from sklearn.metrics import homogeneity_score, normalized_mutual_info_score

from gcnviz.analysis.demonstrations import worked_example
from gcnviz.analysis.demonstrations.message_passing import Passing, Rule
from gcnviz.analysis.demonstrations.shuffling import shuffle
from gcnviz.analysis.demonstrations.stencil import stencil_fits
from gcnviz.analysis.layers.attention import attention_at
from gcnviz.analysis.layers.explanations import NetworkInputs, explain_nodes
from gcnviz.analysis.layers.hierarchy import collapse_warning
from gcnviz.analysis.layers.members import SetInputs, passage, recovery
from gcnviz.analysis.layers.smoothing import dirichlet_energy, effective_rank
from gcnviz.analysis.outcomes.verdict import verdict
from gcnviz.figures.layers.why import why
from gcnviz.graphs.columns import classes_of
from gcnviz.settings import Laplacian
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source
from gcnviz.spectral import signals
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.clusters import spectral_clusters
from gcnviz.spectral.derivation import derivation, norms_by_layer
from gcnviz.spectral.filtering import errors_by_order, spectral_filter
from gcnviz.spectral.kernels import KERNELS
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.propagation import renormalized
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.sweeps.contestants import contestant
from gcnviz.training.tasks.coarsening import COARSENING, Coarsening
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.files import read_lessons
from gcnviz.ui.lessons.format import PLACEHOLDER, query_of
from gcnviz.ui.session.controls import PendingControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace

LESSONS = read_lessons()
STEPS = [(name, k + 1) for name, lesson in LESSONS.items() for k in range(len(lesson.steps))]


def new_course(lessons=LESSONS):
    return Course(lessons, Workspace(Document.of(Source("karate"), None)))


def at(lesson, step):
    course = new_course()
    course.go(list(LESSONS)[lesson], step)
    assert course.pending.refusals == []
    return course.workspace


def trained(workspace, **changes):
    return trainer_for(workspace.data, workspace.settings.updated(changes)).finish()


def raced(workspace, names):
    data, settings = workspace.data, workspace.settings
    return [trainer_for(data, contestant(data, settings, name)).finish() for name in names]


def whole(graph, kind=Laplacian.NORMALIZED):
    return lowest(graph, graph.node_count, kind)


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_korean_quotes_the_same_numbers_and_controls_and_nothing_is_downloaded(name, number):
    step = LESSONS[name].steps[number - 1]
    for text in filter(None, (step.ask, step.hint, step.notice)):
        for pattern in (PLACEHOLDER, r"\*\*(.+?)\*\*"):
            assert set(re.findall(pattern, text["en"])) == set(re.findall(pattern, text["ko"]))
    assert not CATALOGUE[query_of(step.link)["graph"]].is_download


def test_an_answer_sets_up_what_it_speaks_of_or_else_leaves_the_view_alone():
    course = new_course()
    for number, values in (
        (2, {}),
        (3, {"View": "Convolution theorem", "Signal": "picture", "Kernel": "high-pass"}),
    ):
        course.go("03-fourier", number)
        course.pending = PendingControls()
        course.reveal()
        assert course.pending.values == values


def test_a_lecturers_lesson_comes_first_and_a_copied_address_is_its_step(tmp_path):
    link = "http://10.0.0.5:8501/layers?lesson=x&graph=ring&nodes=7&View=Units"
    text = f'title = "Mine"\r\n[[steps]]\r\nlink = "{link}"\r\nask = "?"\r\nnotice = "!"'
    (tmp_path / "week 1.TOML").write_text(text, encoding="utf-8-sig")
    course = new_course(read_lessons(tmp_path))
    course.follow("train", {"lesson": next(iter(course.lessons))})
    assert (course.name, course.destination, len(course.lessons)) == ("week 1", "layers", 16)
    assert (course.workspace.graph.node_count, course.pending.values) == (7, {"View": "Units"})


def test_0_news_takes_three_rounds_means_close_in_and_four_labels_reach_80_percent():
    graph = at(0, 2).graph
    assert signals.hops_from(graph, 0).tolist() == [0, 1, 1, 2, 3, 3]
    start, *_, last = Passing.on(graph, Rule.MEAN).history(np.array([3.0, 1, 4, 2, 5, 9]), 10)
    assert np.ptp(last) < np.ptp(start) / 5
    assert renormalized(graph.adjacency).toarray()[0, 1:3].round(2).tolist() == [0.33, 0.29]
    assert trained(at(0, 5)).test_score >= 0.8


def test_1_no_stencil_fits_and_a_shuffle_changes_only_the_matrix():
    assert len(stencil_fits(at(1, 1).graph)) == 0
    assert not laplacian(at(1, 2).graph, Laplacian.COMBINATORIAL).sum(axis=1).any()
    graph = at(1, 3).graph
    shuffled = shuffle(graph, 2, 0)
    assert (shuffled.graph.adjacency != graph.adjacency).nnz
    assert shuffled.largest_change < 1e-6
    assert whole(shuffled.graph).values == pytest.approx(whole(graph).values)


def test_2_waves_quicken_with_lambda_and_the_smoothest_cuts_the_bridge():
    path = at(2, 1).graph
    for k, vector in enumerate(whole(path, Laplacian.COMBINATORIAL).vectors.T):
        cosine = np.cos(np.pi * k * (np.arange(24) + 0.5) / 24)
        assert abs(vector @ cosine) == pytest.approx(np.linalg.norm(cosine))
    club, barbell = at(2, 2).graph, at(2, 3).graph
    smooth, rough = (signals.sign_changes(club, whole(club).vectors[:, k]) for k in (1, -1))
    assert smooth < club.edge_count / 2 < rough
    assert signals.sign_changes(barbell, whole(barbell).vectors[:, 1]) == 1


def test_3_low_frequencies_hold_a_picture_but_not_noise_and_high_ones_its_outlines():
    graph = at(3, 2).graph
    spectrum, picture = whole(graph), graph.nodes["brightness"].to_numpy()
    kept = [
        np.sum(signals.rebuild(spectrum, x, 60) ** 2) / (x @ x)
        for x in (picture, signals.noise(graph))
    ]
    noisy = graph.nodes["noisy_brightness"].to_numpy()
    ten, hundred = (np.sum(signals.rebuild(spectrum, noisy, m) ** 2) for m in (10, 100))
    assert ten < noisy @ noisy / 2 < hundred
    assert kept[0] > 0.6
    assert kept[1] < 0.2
    output = np.abs(spectral_filter(spectrum, KERNELS["high-pass"].response(), picture))
    on_outline = np.isin(np.arange(len(picture)), signals.crossing_edges(graph, picture))
    assert output[on_outline].mean() > 2 * output[~on_outline].mean()


def test_4_order_is_reach_sharp_kernels_cost_more_and_only_a_low_lambda_max_is_unsafe():
    workspace = at(4, 1)
    graph, spectrum = workspace.graph, whole(workspace.graph)
    x, top = signals.impulse(graph, workspace.selected_node), spectrum.values[-1]

    def error(kernel, order, lambda_max=top):
        response = KERNELS[kernel].response()
        series = ChebyshevFilter.approximating(response, order, lambda_max)
        assert not series.apply(laplacian(graph), x)[signals.hops_from(graph, 16) > order].any()
        return errors_by_order(laplacian(graph), series, x, spectral_filter(spectrum, response, x))[
            -1
        ]

    assert (
        error("heat", 1) > error("heat", 2) > error("heat", 5) < 0.01 < 0.1 < error("band-pass", 5)
    )
    assert error("band-pass", 12, 2) < 0.05 < 0.5 < error("band-pass", 12, 0.7 * top)


def test_5_parameters_fall_to_one_and_only_the_renormalised_layer_can_be_stacked():
    graph = at(5, 2).graph
    steps = derivation(graph, whole(graph), KERNELS["heat"].response(), 3)
    assert [step.parameters for step in steps.values()] == [34, 4, 2, 1, 1]
    x = signals.impulse(graph, 16)
    norms, gradients = norms_by_layer(steps["Single parameter"].apply, x, 10)
    gains = np.linalg.norm(steps["Single parameter"].apply(whole(graph).vectors), axis=0)
    assert (gains[0], gains[-1] < 1) == (pytest.approx(2), True)
    assert 1.8 < norms[-1] / norms[-2] <= 2
    assert 1.8 < gradients[0] / gradients[1] <= 2
    assert (np.diff(norms_by_layer(steps["Renormalised"].apply, x, 20)[0]) <= 0).all()


def test_6_four_labels_are_enough_with_edges_and_useless_without():
    workspace = at(6, 2)
    run = trained(workspace)
    assert sorted(run.problem.classes.codes[run.problem.split.train]) == [0, 1, 2, 3]
    assert run.test_score > 0.8 > 0.4 > trained(workspace, model="mlp").test_score
    (steps,) = explain_nodes(
        NetworkInputs(workspace.graph, run.settings), run.snapshots[-1], 2, [0]
    )
    (messages,), degrees = steps.messages, workspace.graph.degrees
    assert messages.coefficients == pytest.approx(
        ((degrees[messages.senders] + 1) * (degrees[0] + 1)) ** -0.5
    )


def test_7_depth_reaches_everyone_blurs_them_and_loses():
    first, second, third = (at(7, step) for step in (1, 2, 3))
    assert signals.hops_from(first.graph, first.selected_node).max() == 5
    top, *_, bottom = second.training().runs[0].snapshots[0].layers.values()
    a_hat = renormalized(second.graph.adjacency)
    assert dirichlet_energy(bottom, a_hat) < dirichlet_energy(top, a_hat) / 5
    assert effective_rank(bottom) < effective_rank(top) / 4
    assert trained(third, layers=2).test_score > trained(third).test_score + 0.3


def test_8_each_head_learns_but_concat_cannot_find_links():
    assert trained(at(8, 1)).test_score > 0.9
    assert trained(at(8, 2)).test_score > 0.9 > 0.65 > trained(at(8, 2), head="concat").test_score
    assert trained(at(8, 3)).test_score > 0.7


def test_9_each_global_pooling_collides_the_grouping_matters_and_only_true_clusters_win():
    pairs = [list(map(worked_example.parse, pair)) for pair in worked_example.PRESETS.values()]
    for rule in worked_example.GLOBAL_RULES:
        assert any(
            len({worked_example.pool_globally(s, rule).value for s in p}) == 1 for p in pairs
        )
    text = worked_example.PRESETS["The worked example"][0]
    one, other = (worked_example.parse(each) for each in (text, worked_example.regrouped(text)))
    assert worked_example.pool_in_groups(one).value != worked_example.pool_in_groups(other).value
    total, spectral, random = raced(at(9, 3), ["sum", "spectral", "random"])
    assert spectral.test_score > max(total.test_score, random.test_score) + 0.1


def test_9_on_motifs_a_sum_is_level_with_clusters_and_its_influence_finds_the_house():
    assert verdict(raced(at(9, 4), ["sum", "spectral"])).startswith("Level")
    workspace = at(9, 5)
    run = trained(workspace)
    inputs = SetInputs(workspace.data, run.settings)
    assert recovery(inputs, run.snapshots[-1], run.problem.split.test).by_influence > 0.9
    assert workspace.graph.nodes["planted"].sum() == 5


def test_10_diffpool_finds_groups_and_collapses_under_entropy_alone():
    graph = at(10, 1).graph
    run = Trainer(lambda generator: Coarsening(graph, COARSENING, generator), COARSENING).finish()
    truth = classes_of(graph.nodes, graph.target).codes
    assert normalized_mutual_info_score(truth, run.snapshots[-1].output.argmax(axis=1)) > 0.9
    assert 1 < run.metrics[-1].levels[0][2] < 3
    (run,) = raced(at(10, 3), ["diffpool"])
    assert "one cluster takes every node" in collapse_warning(run, run.epoch)


def test_10_diffpools_clusters_are_pieces_of_regions_and_beat_random_ones():
    workspace = at(10, 4)
    assert workspace.settings == at(10, 2).settings
    total, learned, random = raced(workspace, ["sum", "diffpool", "random"])
    (level,) = passage(SetInputs(workspace.data, learned.settings), learned.snapshots[-1], 0).levels
    regions = workspace.graph.nodes["region"]
    assert homogeneity_score(regions, level.membership.argmax(axis=1)) > 0.8
    assert verdict([total, learned, random]).startswith("Ahead: diffpool")
    assert learned.test_score >= max(0.95, total.test_score + 0.15, random.test_score + 0.15)
    assert random.test_score == pytest.approx(total.test_score, abs=0.1)


def test_10_with_eigenvectors_as_inputs_random_clusters_catch_up():
    learned, random = raced(at(10, 5), ["diffpool", "random"])
    assert verdict([learned, random]).startswith(("No clear difference", "Level"))
    assert random.test_score > 0.9


def test_10_mincut_ends_at_the_spectral_clusters_and_top_k_cuts_a_graph_apart():
    graph, settings = at(10, 6).graph, COARSENING.updated({"pooling": "mincut"})
    run = Trainer(lambda generator: Coarsening(graph, settings, generator), settings).finish()
    learned = run.snapshots[-1].output.argmax(axis=1)
    assert normalized_mutual_info_score(spectral_clusters(graph, 4), learned) == pytest.approx(1)
    workspace = at(10, 7)
    settings = contestant(workspace.data, workspace.settings, "top-k")
    untrained = trainer_for(workspace.data, settings).run.snapshots[0]
    (level,) = passage(SetInputs(workspace.data, settings), untrained, 0).levels
    assert len(workspace.graph.subgraph(np.flatnonzero(level.kept)).components) > 1


def with_model(workspace, model):
    settings = workspace.document.changed(workspace.settings, {"model": model})
    return trainer_for(workspace.data, settings).finish().test_score


def test_11_labels_spread_a_hop_a_step_and_keep_up_only_where_like_links_to_like():
    grid, digits, mixed = (at(11, step) for step in (1, 2, 3))
    run = trained(grid)
    hops = np.min([signals.hops_from(grid.graph, node) for node in run.problem.split.train], axis=0)
    for snapshot in run.snapshots[:4]:
        assert (snapshot.layers["Layer 1"].any(axis=1) == (hops <= snapshot.epoch)).all()
    assert with_model(digits, "label-propagation") == pytest.approx(
        with_model(digits, "gcn"), abs=0.04
    )
    assert with_model(mixed, "gcn") > with_model(mixed, "label-propagation") + 0.2


def test_12_attention_starts_as_a_mean_and_only_the_last_layers_leaves_it():
    workspace = at(12, 2)
    run, inputs = trained(workspace), NetworkInputs(workspace.graph, workspace.settings)
    (first,), (last,) = (attention_at(inputs, run.snapshots[k], 2) for k in (0, -1))
    assert first.into(16)[1].sum() == pytest.approx(1)
    assert first.unevenness < 0.05 < last.unevenness
    heads = attention_at(inputs, run.snapshots[-1], 0)
    assert (len(heads), max(head.unevenness for head in heads) < 0.05) == (8, True)


def test_13_a_constant_scores_a_half_at_any_depth_and_the_identity_all():
    assert [trained(at(13, 3), layers=depth).test_score for depth in (1, 3, 8)] == [0.5] * 3
    assert trained(at(13, 4)).test_score == 1


def test_14_the_gcn_loses_to_the_mlp_sage_does_not_and_an_edge_relieves_a_bottleneck():
    gcn, mlp, sage = (with_model(at(14, 1), model) for model in ("gcn", "mlp", "sage"))
    assert gcn < 0.55 < 0.65 < min(mlp, sage)
    workspace = at(14, 3)
    run, inputs = trained(workspace, epochs=1), NetworkInputs(workspace.graph, workspace.settings)
    before, _, after, _ = why(run, run.snapshots[0], inputs, 0, 11).charts[0].series
    assert 10 * before.y[5] < min(after.y[5], before.y[1])
