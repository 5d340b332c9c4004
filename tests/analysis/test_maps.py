"""The map of neighbours: what it keeps, what it never reads or makes up, and that it stays put."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors

from gcnviz.analysis.embeddings import neighbours, projection
from gcnviz.analysis.embeddings.projection import Effort, Projector, projected_features
from gcnviz.figures.training.colouring import colourings
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.columns import NO_CLASSES
from gcnviz.graphs.layout import laid_out
from gcnviz.live.pace import Pace
from gcnviz.project.file import Project, project_bytes, read_project
from gcnviz.settings import Settings
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics, Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.splits import Split
from gcnviz.training.tasks.known import trainer_for
from tests.released.pinned import VERSION_1

RNG = np.random.default_rng(0)
GROUPS = np.arange(700) % 7
DIGITS = laid_out(Source("digits").load().subgraph(np.arange(500)))


def playing():
    return Effort(is_playing=True)


def history(*embeddings):
    nobody = np.zeros(0, int)
    run = Run(Settings(), Problem("accuracy", Split(nobody, nobody, nobody), NO_CLASSES))
    for epoch, embedding in enumerate(embeddings):
        run.record(Metrics({}, {}), Snapshot(epoch, np.zeros((0, 0)), {"h": embedding}))
    return run


def settled(embedding, way=""):
    run = history(embedding)
    return Projector().settled(run, run.snapshots[0], "h", way)


def ten_nearest(points):
    return NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)


def agreement(points, codes):
    return (codes[ten_nearest(points)] == codes[:, None]).mean()


def grouped(gap):
    return np.random.default_rng(1).normal(size=(700, 16)) + gap * np.eye(16)[GROUPS]


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
def test_the_neighbours_and_the_share_kept_are_scikit_learns(kind):
    embedding, points = RNG.normal(size=(140, 6)) * 1e20 + 3e20, RNG.normal(size=(140, 2))
    points += embedding[:, :2] / 5e19
    true, drawn = ten_nearest(embedding), ten_nearest(points)
    found = neighbours.comparable(kind(embedding))
    assert_array_equal(np.sort(neighbours.all_neighbours(found)), np.sort(true))
    kept = np.mean([np.isin(one, other) for one, other in zip(drawn, true, strict=True)])
    assert neighbours.share_kept(found, points) == pytest.approx(kept, abs=0.002)


def test_a_few_quick_rounds_find_the_neighbours_of_an_embedding_that_has_moved():
    before = RNG.normal(size=(700, 5))
    after = neighbours.comparable(before + 0.3 * RNG.normal(size=before.shape))
    known, true = ten_nearest(before), ten_nearest(after)

    def recall():
        return (known[:, :, None] == true[:, None]).any(axis=2).mean()

    assert recall() < 0.6
    for _ in range(8):
        known = neighbours.better_neighbours(after, known, RNG)
    assert recall() > 0.9
    assert all(len({k, *row}) == 11 for k, row in enumerate(known.tolist()))


def test_seven_groups_that_components_cannot_hold_get_a_map_that_parts_them():
    found, flat = settled(grouped(5)), settled(grouped(5), "PCA")
    assert (found.way, flat.way) == ("map", "PCA")
    assert agreement(found.points, GROUPS) > 0.98 > 0.8 > agreement(flat.points, GROUPS)


def test_a_flat_layer_keeps_its_components_and_a_plane_or_a_dead_layer_gets_no_map():
    plane = RNG.normal(size=(300, 2))
    assert settled(plane @ RNG.normal(size=(2, 9))).way == "PCA"
    assert_array_equal(settled(plane, "map").points, plane)
    assert not settled(np.zeros((300, 9)), "map").points.any()


@pytest.mark.parametrize("width", [4, 16, 64])
def test_gaussian_noise_gives_one_cloud(width):
    def clusters(points):
        spacing = np.median(NearestNeighbors(n_neighbors=10).fit(points).kneighbors()[0][:, -1])
        sizes = np.bincount(DBSCAN(2 * spacing, min_samples=10).fit_predict(points) + 1)[1:]
        parts = (KMeans(k, n_init=2, random_state=0).fit_predict(points) for k in (2, 3, 5, 7))
        return (sizes > 0.03 * len(points)).sum(), max(silhouette_score(points, p) for p in parts)

    count, silhouette = clusters(settled(RNG.normal(size=(1000, width)), "map").points)
    # An even disc has a silhouette of 0.42.
    assert (count, silhouette < 0.48) == (1, True)
    count, silhouette = clusters(settled(grouped(6)).points)
    assert (count, silhouette > 0.7) == (7, True)


def test_groups_are_seen_to_form_and_never_before_they_have():
    run = history(*(grouped(gap) for gap in np.linspace(0, 8, 64).clip(max=5)))
    live = Projector(playing)
    shown = [live(run, snapshot, "h").points for snapshot in run.snapshots]
    assert agreement(shown[-1], GROUPS) > 0.95
    # From one frame to the next, a point moves a small part of the picture.
    assert np.median(np.linalg.norm(shown[-1] - shown[-2], axis=1)) < 0.1 * shown[-1].std()

    run, late = history(*(grouped(gap) for gap in (0, 0, 5))), Projector()
    late.settled(run, run.snapshots[2], "h")
    assert agreement(late(run, run.snapshots[1], "h").points, GROUPS) < 0.17


def watched(trainer):
    """The maps of each epoch, as Layers draws them while the run plays."""
    run, scenes, shown = trainer.run, RunScenes(DIGITS, trainer.run), {}
    scenes.projector.effort = playing
    while not trainer.is_finished:
        trainer.step()
        shown[run.epoch] = scenes.training(run, run.snapshots[-1], way="map").panels[1].points
    return shown


def test_watching_changes_no_weight_and_each_epoch_keeps_its_picture_in_a_project_too():
    seen, unseen = (trainer_for(DIGITS, Settings(epochs=8)) for _ in range(2))
    shown, run = watched(seen), seen.run
    assert run.metrics == unseen.finish().metrics
    saved = project_bytes(Project(DIGITS, run.settings, run, seen.checkpoint()))
    for again in (run, read_project(File("p.gcnviz", saved)).run):
        for epoch in (5, 2, 7):
            scene = RunScenes(DIGITS, again).training(again, again.snapshot_near(epoch))
            assert_array_equal(scene.panels[1].points, shown[epoch])


def test_shuffling_the_labels_leaves_the_maps_of_a_fixed_history_unchanged():
    run, order = trainer_for(DIGITS, Settings(epochs=5)).finish(), RNG.permutation(500)
    labels = DIGITS.nodes[DIGITS.target]
    shuffled = replace(DIGITS, nodes=DIGITS.nodes.assign(**{labels.name: labels.array[order]}))

    def pictures(graph, codes):
        twin = run.copy()
        twin.snapshots = [replace(each, maps={}) for each in run.snapshots]
        twin.problem = replace(run.problem, classes=replace(run.problem.classes, codes=codes))
        scenes, paint = RunScenes(graph, twin), colourings(graph, twin)["class"]
        drawn = [scenes.layers(twin, each, paint, "map").panels[1:] for each in twin.snapshots]
        return [panel.points for panels in drawn for panel in panels], drawn[0][0].paint.codes

    codes = run.problem.classes.codes
    (one, colours), (other, other_colours) = (
        pictures(DIGITS, codes),
        pictures(shuffled, codes[order]),
    )
    assert_array_equal(one, other)
    assert (colours != other_colours).any()


def test_the_last_epoch_settles_once_the_run_stops_and_then_holds_still():
    run, projector = history(grouped(3), grouped(4)), Projector(playing)
    quick = [projector(run, snapshot, "h") for snapshot in run.snapshots][-1]
    projector.effort, last = Effort, run.snapshots[-1]
    assert (quick.is_settling, projector(run, last, "h").is_settling) == (False, True)
    still = projector.settled(run, last, "h")
    assert still.kept > quick.kept + 0.05
    assert_array_equal(projector(run, last, "h").points, still.points)


def test_a_reset_run_does_not_inherit_the_groups_of_the_one_before():
    projector, first, second = Projector(), history(grouped(9)), history(grouped(0))
    projector.settled(first, first.snapshots[0], "h")
    assert_array_equal(
        projector.settled(second, second.snapshots[0], "h").points, settled(grouped(0)).points
    )


def test_two_visitors_with_one_run_see_one_picture_and_a_map_only_if_they_ask():
    flat = RNG.normal(size=(200, 2)) @ RNG.normal(size=(2, 8))
    run = history(*(flat @ np.linalg.qr(RNG.normal(size=(8, 8)))[0] for _ in range(4)))
    visitors, asker = [Projector(), Projector()], Projector()
    assert asker.settled(run, run.snapshots[0], "h", "map").way == "map"
    first, *later = (visitors[k % 2](run, run.snapshots[k], "h") for k in range(4))
    for each in later:
        assert each.way == "PCA"
        assert_allclose(each.points, first.points, atol=1e-6)


def test_a_large_graph_is_mapped_from_a_sample_and_a_crowd_less_often_and_both_are_said(
    monkeypatch,
):
    monkeypatch.setattr(projection, "MOST_MAPPED", 200)
    pace = Pace(lambda: 0)
    for picture in range(30):
        pace.note(str(picture))
    run = trainer_for(DIGITS, Settings(epochs=2)).finish()
    scenes = RunScenes(DIGITS, run)
    scenes.projector.effort = lambda: Effort(True, pace.share_for_a_map())
    first, second = (scenes.training(run, run.snapshots[k], way="map") for k in (1, 2))
    assert np.isfinite(first.panels[1].points[:, 0]).sum() == 200
    assert "a sample, 200 of 500" in first.footnote
    assert "it is of epoch 1 until you pause" in second.footnote
    assert_array_equal(second.panels[1].points, first.panels[1].points)
    scenes.projector.effort = Effort
    assert "busy" not in scenes.training(run, run.snapshots[2], way="map").footnote


def test_wide_sparse_features_get_a_map_too():
    words = csr_array(RNG.random((700, 280)) < 0.02 + 0.4 * (np.arange(280) % 7 == GROUPS[:, None]))
    found = projected_features(words.astype(np.float32), "")
    assert (found.way, agreement(found.points, GROUPS) > 0.95) == ("map", True)


def test_the_projects_and_recordings_of_version_1_get_maps():
    mapped = 0
    for path in sorted(VERSION_1.glob("*.gcnviz")):
        project = read_project(File.at(path))
        for layer, values in project.run.snapshots[-1].layers.items() if project.run else ():
            found = Projector().settled(project.run, project.run.snapshots[-1], layer, "map")
            assert np.isfinite(found.points).all()
            is_wide = values.shape[1] > 2 and np.ptp(values, axis=0).any()
            assert (found.way == "map") == is_wide
            mapped += found.way == "map"
    assert mapped > 10


def test_on_cora_the_map_keeps_the_classes_nearly_as_the_layers_do(data_dir):
    cora = Source("cora").load(data_dir)
    run = trainer_for(cora, Settings()).finish()
    last, codes = run.snapshots[-1], run.problem.classes.codes
    for layer, embedding in last.layers.items():
        found = Projector().settled(run, last, layer)
        assert_allclose(agreement(found.points, codes), agreement(embedding, codes), atol=0.04)


def test_one_point_far_out_does_not_make_all_the_others_count_as_neighbours():
    noise = RNG.normal(size=(1000, 16))
    noise[0] *= 3000
    assert settled(noise, "PCA").kept < 0.1


@pytest.mark.parametrize("period", [2, 3, 4, 10])
def test_a_sample_has_each_of_the_classes_that_rows_take_turns_in(period):
    rows = neighbours.evenly_spaced(4000 * period, 4000)
    assert len(np.unique(rows)) == 4000
    assert_allclose(np.bincount(rows % period), 4000 / period, rtol=0.05)


def test_after_a_rewind_a_crowd_gets_no_later_map_and_no_stale_neighbours():
    run = history(*(grouped(gap) for gap in (0, 0, 0, 6, 6, 6)))
    projector = Projector(lambda: Effort(True, 1e-6))
    at_rest = projector.settled(run, run.snapshots[3], "h")
    projector(run, run.snapshots[4], "h")
    early = projector(run, run.snapshots[1], "h")
    assert (early.earlier_epoch, agreement(early.points, GROUPS) < 0.17) == (None, True)
    assert projector(run, run.snapshots[2], "h").earlier_epoch == 1
    assert projector.settled(run, run.snapshots[2], "h").earlier_epoch is None
    assert projector(run, run.snapshots[5], "h").kept > 0.7 * at_rest.kept


def test_an_epoch_that_was_drawn_by_components_stays_so_when_an_earlier_one_gets_a_map():
    flat = RNG.normal(size=(700, 2)) @ RNG.normal(size=(2, 16))
    run, projector = history(flat, grouped(3), flat), Projector()
    ways = [projector(run, run.snapshots[k], "h").way for k in (0, 2, 1, 2)]
    assert ways == ["PCA", "PCA", "map", "PCA"]
