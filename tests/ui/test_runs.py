"""Which changes continue a run, that every other is kept, and what a project holds of them."""

import json
import zipfile
from io import BytesIO

import numpy as np
import pytest

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.live import budget
from gcnviz.project.file import project_bytes, read_project
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.projects import project_of
from gcnviz.ui.session.workspace import Workspace

SMALL_SET = Source("regions", choices={"graphs": 20, "side": 2})
SECRET = Source(
    File("e.csv", b"Ann,Bob\nBob,Cy\nCy,Di\n"), File("n.csv", b"id,class\nAnn,x\nDi,y\n")
)


def fresh():
    return Workspace(Document.of(Source("karate"), None))


def train(workspace, steps=0, **changes):
    workspace.configure(changes)
    player = workspace.training()
    for _ in range(steps):
        player.step()
    return workspace.runs.current


def names(workspace):
    return list(workspace.runs.names().values())


def reopened(workspace, **options):
    other = fresh()
    other.open(Source(File("saved.gcnviz", project_bytes(project_of(workspace, **options)))))
    return other


def race(workspace, epochs=0):
    player = workspace.racing(workspace.race.poolings)
    for _ in range(epochs):
        player.step()
    return player


@pytest.mark.parametrize(
    "change", [{"epochs": 400}, {"epochs": 5}, {"learning_rate": 0.1}, {"patience": 0}]
)
def test_these_changes_continue_the_run(change):
    workspace = fresh()
    first = train(workspace, 5, patience=50)
    assert train(workspace, 1, **change) is first
    assert (first.run.epoch, first.settings, names(workspace)) == (
        6,
        workspace.settings,
        ["karate"],
    )


def test_more_epochs_give_the_run_that_would_have_had_them_from_the_start():
    raised, straight = fresh(), fresh()
    train(raised, 3, epochs=3)
    assert raised.training().is_finished
    raised.configure({"epochs": 6})
    assert not raised.training().is_finished
    straight.configure({"epochs": 6})
    losses = [
        [each.loss for each in train(w, n).run.metrics] for w, n in ((raised, 3), (straight, 6))
    ]
    assert losses[0] == [pytest.approx(each) for each in losses[1]]


@pytest.mark.parametrize(
    ("change", "listed"),
    [
        ({"layers": 2}, ["3 layers", "2 layers"]),
        ({"model": "mlp"}, ["gcn", "mlp"]),
        ({"epochs": 4}, ["300 epochs", "4 epochs"]),
        ({"patience": 2}, ["patience: never stop", "patience 2"]),
        ({"residual": True}, ["residual connections off", "residual connections on"]),
        ({"task": "link-prediction"}, ["node classification", "link prediction"]),
        (
            {"layers": 2, "hidden": 5, "seed": 1},
            ["3 layers, width 4, seed 0", "2 layers, width 5, seed 1"],
        ),
    ],
)
def test_any_other_starts_a_new_run_and_names_both_by_how_they_differ(change, listed):
    workspace = fresh()
    first = train(workspace, 5)
    assert train(workspace, **change).run.epoch == 0
    assert (first.run.epoch, names(workspace)) == (5, listed)
    assert f"kept, as “{listed[0]}”" in workspace.runs.news


def test_a_run_that_was_never_trained_is_not_kept():
    workspace = fresh()
    for layers in (1, 2, 4):
        train(workspace, layers=layers)
    assert len(workspace.runs.kept.entries) == 1


def test_a_run_outlives_the_mlp_another_graph_a_move_and_the_saving_of_another_project():
    workspace = fresh()
    first = train(workspace, 5)
    workspace.show_contrast(True)
    assert [run.settings.model for run in workspace.training().runs] == ["gcn", "mlp"]
    workspace.show_contrast(False)
    assert workspace.training().runs == [first.run]
    workspace.open(Source("ring"))
    train(workspace, 2)
    project_of(workspace)
    workspace.open(Source("karate"))
    workspace.edit(edits.move_node(workspace.graph, "0", 1, 1))
    assert (train(workspace), workspace.training().cursor) == (first, 5)


def test_a_label_continues_the_run_of_its_graph_but_a_new_class_or_edge_does_not():
    workspace = fresh()
    first = train(workspace, 2)
    workspace.open(Source("ring"))
    train(workspace)
    workspace.open(Source("karate"))
    unlabelled = int(first.run.problem.split.test[0])
    workspace.edit(edits.paint(workspace.graph, str(unlabelled), "community 1"))
    assert train(workspace) is first
    assert unlabelled in first.run.problem.split.train
    workspace.edit(edits.paint(workspace.graph, "0", "a fifth"))
    assert train(workspace).run.epoch == 0
    workspace.undo()
    assert train(workspace) is first
    workspace.edit(edits.disconnect(workspace.graph, "0", "1"))
    assert train(workspace).run.epoch == 0


def test_opening_the_unpainted_graph_does_not_take_a_runs_labels_away():
    workspace = fresh()
    workspace.edit(edits.paint(workspace.graph, "9", "community 1"))
    painted = train(workspace, 2)
    workspace.open(Source("karate"))
    assert train(workspace) is not painted
    assert 9 in painted.run.problem.split.train


def test_choosing_a_run_brings_back_its_graph_its_settings_and_its_epoch():
    workspace = fresh()
    first = train(workspace, 9, hidden=7)
    workspace.training().seek(4)
    workspace.open(Source("ring"))
    train(workspace, 1, layers=1)
    workspace.choose_run(first)
    assert (workspace.document.title, workspace.settings.hidden) == ("karate", 7)
    assert (workspace.training().runs, workspace.training().cursor) == ([first.run], 4)


def test_choosing_a_run_on_an_earlier_drawing_keeps_the_later_one():
    workspace = fresh()
    workspace.edit(edits.disconnect(workspace.graph, "0", "1"))
    first = train(workspace, 1)
    workspace.edit(edits.disconnect(workspace.graph, "0", "2"))
    train(workspace, 1)
    assert names(workspace) == ["my karate, 77 edges", "my karate, 76 edges"]
    workspace.choose_run(first)
    edges = {title: each.data.edge_count for title, each in workspace.library.own.items()}
    assert (edges, train(workspace)) == ({"my karate": 76, "my earlier karate": 77}, first)


def test_removing_the_open_run_opens_the_one_before():
    workspace = fresh()
    first, second = train(workspace, 1), train(workspace, 1, layers=2)
    workspace.remove_run(second)
    assert (train(workspace), names(workspace)) == (first, ["karate"])


def test_a_lesson_starts_untrained_and_loses_nothing():
    workspace = fresh()
    first = train(workspace, 3)
    workspace.runs.set_aside()
    assert train(workspace).run.epoch == 0
    assert list(workspace.runs.names()) == [workspace.runs.current]
    workspace.runs.take_back()
    workspace.choose_run(first)
    assert train(workspace) is first


def test_old_runs_are_thinned_before_any_is_dropped_and_a_pinned_one_never_is():
    workspace = fresh()
    pinned, old, newer, current = (train(workspace, 32, seed=seed) for seed in range(4))
    pinned.learner.is_pinned, kept = True, workspace.runs.kept

    workspace.runs.fit(kept.size - 1)
    assert [len(each.run.snapshots) for each in kept.entries] == [33, 17, 33, 33]
    workspace.runs.fit(sum(each.run.least_size for each in (old, newer)) + 2 * current.run.size)
    assert [len(each.run.snapshots) for each in kept.entries] == [33, 2, 2, 33]
    assert kept.take_dropped() == []

    room = 3 * old.run.size
    workspace.runs.fit(room)
    assert (kept.entries, kept.take_dropped()) == ([pinned, newer, current], ["the run “seed 1”"])
    assert kept.size <= room
    workspace.runs.fit(0)
    assert kept.entries == [pinned, current]
    assert (len(pinned.run.metrics), train(workspace, 1).run.epoch) == (33, 33)


def test_the_servers_budget_thins_the_visitor_who_keeps_most(monkeypatch):
    monkeypatch.setattr(budget, "KEEPERS", set())
    small, large = fresh(), fresh()
    runs = [train(small, 8).run, train(large, 64).run]
    budget.KEEPERS.update(each.runs for each in (small, large))
    monkeypatch.setattr(budget, "SERVER_BUDGET", sum(run.size for run in runs) - 1)
    budget.fit_everyone()
    assert [len(run.snapshots) for run in runs] == [9, 33]


def test_a_project_holds_every_run_as_it_was_named_pinned_rewound_and_paired():
    workspace = fresh()
    workspace.open(Source("ring"))
    on_ring = train(workspace, 2)
    workspace.open(Source("karate"))
    first = train(workspace, 6)
    first.name, first.learner.is_pinned = "=best", True
    second = train(workspace, 4, layers=2)
    workspace.show_beside(first)
    workspace.training().seek(3)

    again = reopened(workspace)
    player, (ring, one, other) = again.training(), again.runs.kept.listed
    assert ([run.epoch for run in player.runs], player.cursor) == ([4, 6], 3)
    assert (one.name, one.is_pinned, other.settings) == ("=best", True, second.settings)
    again.choose_run(ring)
    workspace.choose_run(on_ring)
    assert again.graph.content_key == workspace.graph.content_key
    losses = [train(each, 2).run.metrics[4].loss for each in (again, workspace)]
    assert losses[0] == pytest.approx(losses[1])


def test_a_node_of_a_project_just_opened_can_be_painted_without_losing_its_run():
    workspace = fresh()
    train(workspace, 5)
    again = reopened(workspace)
    again.edit(edits.paint(again.graph, "9", "community 1"))
    assert train(again).run.epoch == 5
    assert 9 in train(again).run.problem.split.train


@pytest.mark.parametrize("is_set_open", [True, False])
def test_a_project_holds_the_race_the_signal_and_the_filters(is_set_open):
    workspace = fresh()
    document = Document.of(SMALL_SET, None)
    if is_set_open:
        workspace.open(SMALL_SET)
    else:
        workspace.race.take_up(document, document.defaults)
    workspace.track().setup.use(document.defaults.updated({"clusters": 3}))
    workspace.race.poolings = ("max", "diffpool")
    race(workspace, 2)
    workspace.painted_signal.update({"1": 1, "2": -1})
    workspace.handwork.response, workspace.handwork.thetas = (0.25,) * 25, (1.0,) * 6

    again = reopened(workspace)
    assert [(run.settings.pooling, run.epoch) for run in race(again).runs] == [
        ("max", 2),
        ("diffpool", 2),
    ]
    assert (again.track().setup.settings.clusters, race(again, 1).last) == (3, 3)
    assert again.painted_signal == {"1": 1, "2": -1}
    assert (again.handwork.response, again.handwork.thetas) == ((0.25,) * 25, (1.0,) * 6)


def test_a_project_has_another_files_data_only_when_that_is_asked_for():
    workspace = fresh()
    workspace.open(SECRET)
    train(workspace, 1)
    workspace.open(Source("karate"))
    train(workspace, 1)

    def manifest(**options):
        content = project_bytes(project_of(workspace, **options))
        return zipfile.ZipFile(BytesIO(content)).read("manifest.json").decode()

    assert not any(word in manifest() for word in ("Ann", "e.csv"))
    assert "Ann" in manifest(with_other_data=True)
    assert len(reopened(workspace, with_other_data=True).runs.kept.listed) == 2


def test_uploaded_embeddings_are_saved_beside_a_run_of_our_own_only_when_that_is_asked_for():
    workspace = fresh()
    embedding = BytesIO()
    np.save(embedding, np.eye(34, 3))
    workspace.open_embeddings([File("h.npy", embedding.getvalue())])
    train(workspace)
    workspace.leave_recording()
    train(workspace, 2)
    assert len(reopened(workspace).runs.kept.listed) == 1
    again = reopened(workspace, with_other_data=True)
    recorded, own = again.runs.kept.listed
    assert train(again) is own
    again.choose_run(recorded)
    assert list(again.training().runs[0].snapshots[0].layers) == ["h.npy"]


def test_a_kept_run_on_data_that_the_file_lacks_is_called_damaged():
    workspace = fresh()
    train(workspace, 1)
    train(workspace, 1, layers=2)
    original, changed = zipfile.ZipFile(BytesIO(project_bytes(project_of(workspace)))), BytesIO()
    manifest = json.loads(original.read("manifest.json"))
    manifest["extras"]["runs"][0]["data"] = 3
    with zipfile.ZipFile(changed, "w") as archive:
        for name in original.namelist():
            is_manifest = name == "manifest.json"
            archive.writestr(name, json.dumps(manifest) if is_manifest else original.read(name))
    with pytest.raises(UserError, match="damaged"):
        read_project(File("p.gcnviz", changed.getvalue()))


def test_a_racer_that_is_added_joins_the_others_where_they_are():
    workspace = fresh()
    workspace.open(SMALL_SET)
    workspace.race.poolings = ("max",)
    race(workspace, 2)
    workspace.race.poolings = ("max", "sum")
    assert [run.epoch for run in race(workspace).runs] == [2, 0]


def plays_on(workspace, player):
    workspace.runs.follow(workspace.data, workspace.graph)
    return player.is_playing


def test_a_race_stops_when_its_set_is_closed_but_not_when_a_graph_beside_it_is():
    workspace, document = fresh(), Document.of(SMALL_SET, None)
    slow = document.defaults.updated({"epochs": 100_000})
    workspace.race.take_up(document, slow)
    workspace.race.poolings = ("sum",)
    player = race(workspace)
    player.speed = "5 / s"
    player.play()
    for source, goes_on in [(Source("barbell"), True), (SMALL_SET, True), (Source("ring"), False)]:
        workspace.open(source)
        assert plays_on(workspace, player) == goes_on


def test_a_project_that_is_opened_twice_and_saved_again_keeps_its_runs_and_their_names():
    workspace = fresh()
    workspace.open(Source("communities"))
    train(workspace, 1, layers=2)
    train(workspace, 1, layers=3)
    workspace.open(Source("karate"))
    train(workspace, 1)
    workspace.edit(edits.disconnect(workspace.graph, "0", "1"))
    train(workspace, 1)
    saved, again = File("p.gcnviz", project_bytes(project_of(workspace))), fresh()
    for _ in range(2):
        again.open(Source(saved))
    assert names(again) == [
        "communities in p.gcnviz, 2 layers",
        "communities in p.gcnviz, 3 layers",
        "karate in p.gcnviz",
        "p.gcnviz",
    ]
    assert len(project_of(again).extras.runs) == 4


def test_a_node_that_was_deleted_from_a_file_is_not_in_its_project():
    workspace = fresh()
    workspace.open(SECRET)
    train(workspace, 1)
    workspace.painted_signal["Bob"] = 1
    workspace.edit(edits.connect(workspace.graph, "Ann", "Di"))
    assert len(project_of(workspace).extras.runs) == 1
    workspace.edit(edits.delete_node(workspace.graph, "Bob"))
    content = project_bytes(project_of(workspace))
    assert b"Bob" not in zipfile.ZipFile(BytesIO(content)).read("manifest.json")


def test_a_race_on_a_set_that_is_no_longer_open_is_saved():
    workspace = fresh()
    workspace.open(SMALL_SET)
    race(workspace, 2)
    workspace.open(Source("karate"))
    again = reopened(workspace)
    assert (len(again.track().graphs), race(again).cursor) == (20, 2)


def test_every_run_that_was_shown_remembers_the_epoch():
    workspace = fresh()
    workspace.show_contrast(True)
    train(workspace, 6)
    workspace.choose_run(workspace.runs.beside)
    assert (workspace.settings.model, workspace.training().cursor) == ("mlp", 6)


def test_neither_reset_nor_a_page_that_is_out_of_date_changes_a_pinned_run():
    workspace = fresh()
    first, old = train(workspace, 3), workspace.training()
    first.learner.is_pinned = True
    old.reset()
    train(workspace, layers=1)
    old.step()
    old.play()
    assert (first.run.epoch, old.is_playing) == (3, False)


def test_two_runs_are_still_side_by_side_after_a_look_at_another_graph():
    workspace = fresh()
    first, second = train(workspace, 1), train(workspace, 1, layers=2)
    workspace.show_beside(first)
    for name in ("ring", "karate"):
        workspace.open(Source(name))
        player = workspace.training()
    assert player.runs == [second.run, first.run]


def test_without_the_graph_a_set_is_pooled_by_a_sum_as_a_hierarchy_would_read_the_edges():
    workspace = Workspace(Document.of(SMALL_SET, None))
    workspace.show_contrast(True)
    train(workspace, pooling="diffpool")
    beside = workspace.runs.beside.settings
    assert (beside.model, beside.pooling) == ("mlp", "sum")


def test_an_uploaded_set_can_race_while_a_single_graph_is_open():
    workspace = reopened(Workspace(Document.of(SMALL_SET, None)))
    workspace.open(Source("karate"))
    workspace.race.offer(workspace.library.own.values())
    assert (workspace.race.on, workspace.race.sets[-1]) == ("regions", "saved.gcnviz")
    workspace.race.on = "saved.gcnviz"
    assert len(workspace.track().graphs) == 20
