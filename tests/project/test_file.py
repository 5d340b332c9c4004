import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.graphs.layout import laid_out
from gcnviz.project.file import Project, project_bytes, read_project
from gcnviz.project.saving import save_project
from gcnviz.settings import Settings, Task
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.training.tasks.known import trainer_for
from tests.examples import graphs
from tests.released import pinned

VERSION_1 = pinned.VERSION_1 / "karate-painted.gcnviz"


def reopened(project):
    return read_project(File("saved.gcnviz", project_bytes(project)))


def rewritten(change):
    """The version 1 file, after `change` has had its members by name."""
    with zipfile.ZipFile(VERSION_1) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return File("old.gcnviz", stream.getvalue())


def assert_same_history(one, other):
    assert [(m.loss, m.score, m.gradients) for m in one.metrics] == [
        (m.loss, m.score, m.gradients) for m in other.metrics
    ]
    assert one.chosen_epoch == other.chosen_epoch
    for a, b in zip(one.snapshots, other.snapshots, strict=True):
        np.testing.assert_equal(vars(a), vars(b))


@pytest.mark.parametrize("task", list(Task))
def test_a_project_reopens_equal_and_trains_on_as_if_it_had_never_stopped(task):
    choices = {"task": task, "dropout": 0.3, "epochs": 6}
    if task.is_on_graphs:
        choices |= {"graphs": 80, "side": 2, "pooling": "diffpool"}
    source = Source("regions" if task.is_on_graphs else "communities", choices=choices)
    data = source.load()
    trainer = trainer_for(data, source.settings(data))
    for _ in range(3):
        trainer.step()
    project = reopened(Project(data, trainer.settings, trainer.run, trainer.checkpoint()))
    assert (project.data.content_key, project.settings) == (data.content_key, trainer.settings)
    assert_same_history(project.run, trainer.run)
    successor = trainer_for(project.data, project.settings)
    successor.resume(project.run, project.checkpoint)
    assert_same_history(successor.finish(), trainer.finish())
    assert successor.run.epoch == 6


@given(graphs(), st.text(min_size=1))
def test_any_graph_keeps_its_names_places_and_painted_labels(graph, word):
    graph = edits.paint(edits.add_node(laid_out(graph), f"n{word}", 0.1, 2), f"n{word}", word)
    again = reopened(Project(graph, Settings())).data
    assert_frame_equal(again.nodes, graph.nodes, check_column_type=False)
    assert_frame_equal(again.edges, graph.edges)
    assert_array_equal(again.positions, graph.positions)
    assert (again.painted, again.notes, again.target) == (graph.painted, graph.notes, graph.target)


def test_the_version_1_file_opens_whole_and_trains_on():
    project = read_project(File.at(VERSION_1))
    graph, run = project.data, project.run
    assert (graph.node_count, graph.edge_count) == (34, 78)
    assert graph.painted_in("community") == ["9"]
    assert graph.positions[0].tolist() == [0.25, -0.5]
    assert (project.settings.hidden, project.settings.activation) == (4, "tanh")
    assert [each.epoch for each in run.snapshots] == [0, 1, 2, 3]
    assert [each.shape for each in run.snapshots[-1].layers.values()] == [(34, 4), (34, 4), (34, 2)]
    trainer = trainer_for(graph, project.settings)
    trainer.resume(run, project.checkpoint)
    trainer.step()
    assert (
        run.metrics[4].loss["train"] < run.metrics[3].loss["train"] < run.metrics[0].loss["train"]
    )


def test_a_newer_format_asks_for_an_upgrade():
    def change(members):
        members["manifest.json"] = json.dumps({"format": "gcnviz", "version": 3})

    with pytest.raises(UserError, match=r"old\.gcnviz was saved in format 3.*upgrade gcnviz"):
        read_project(rewritten(change))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickled_member_is_refused_and_never_run(tmp_path):
    np.save(stream := io.BytesIO(), np.array([Trap(tmp_path / "ran")]))
    with pytest.raises(UserError, match="is damaged"):
        read_project(rewritten(lambda members: members.update({"0.npy": stream.getvalue()})))
    assert not (tmp_path / "ran").exists()


@given(st.integers(0, 10**6))
def test_a_truncated_file_is_called_damaged(length):
    content = VERSION_1.read_bytes()
    with pytest.raises(UserError, match="damaged"):
        read_project(File("cut.gcnviz", content[: length % (len(content) - 30)]))


@given(st.randoms(use_true_random=True))
def test_members_that_are_swapped_or_missing_give_a_project_or_our_error(random):
    def change(members):
        one, other = random.sample(sorted(members), 2)
        members[one] = members[other] if random.random() < 0.8 else members.pop(other)

    with suppress(UserError):
        assert read_project(rewritten(change)).data.node_count == 34


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    project, target = read_project(File.at(VERSION_1)), tmp_path / "run.gcnviz"
    save_project(project, target)
    before, write = target.read_bytes(), Path.write_bytes

    def fill_the_disk(path, content):
        write(path, content[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(UserError, match="No space left"):
        save_project(replace(project, run=None), target)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]
