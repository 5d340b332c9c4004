import numpy as np
import pytest

from gcnviz.graphs.graph import GraphSet
from gcnviz.project.file import project_bytes, read_project
from gcnviz.sources.files.file import File
from gcnviz.training.tasks.known import trainer_for
from tests.released.pinned import VERSION_1, pinned

NUMBERS = pinned("projects")


def opened(name):
    return read_project(File.at(VERSION_1 / f"{name}.gcnviz"))


def split_of(run):
    return {part: " ".join(map(str, rows)) for part, rows in run.problem.split.parts().items()}


def assert_same_epochs(metrics, expected):
    """Another processor rounds differently."""
    for epoch, then in zip(metrics, expected, strict=True):
        assert epoch.loss == pytest.approx(then["loss"], rel=1e-3)
        assert epoch.score == pytest.approx(then["score"], rel=1e-3, abs=1e-4)


def test_every_pinned_project_has_its_numbers():
    assert {path.stem for path in VERSION_1.glob("*.gcnviz")} == {*NUMBERS}


@pytest.mark.parametrize("name", NUMBERS)
def test_a_project_opens_whole(name):
    project, then = opened(name), NUMBERS[name]
    graph = project.data.union if isinstance(project.data, GraphSet) else project.data
    assert (" ".join(graph.names), graph.edge_count) == (then["names"], then["edges"])
    assert (project.run is not None) == ("history" in then)
    if run := project.run:
        assert (run.problem.metric, run.chosen_epoch) == (then["metric"], then["chosen_epoch"])
        assert split_of(run) == then["split"]
        assert_same_epochs(run.metrics, then["history"])
        norms = {name: np.linalg.norm(h) for name, h in run.snapshots[-1].layers.items()}
        assert norms == pytest.approx(then["layer_norms"], rel=1e-5)


@pytest.mark.parametrize("is_saved_again", [False, True])
@pytest.mark.parametrize("name", [name for name in NUMBERS if "trained_on" in NUMBERS[name]])
def test_a_project_trains_on_as_it_did_in_its_release(name, is_saved_again):
    project, then = opened(name), NUMBERS[name]
    if is_saved_again:
        project = read_project(File("again.gcnviz", project_bytes(project)))
    trainer = trainer_for(project.data, project.settings)
    if project.run:
        trainer.resume(project.run, project.checkpoint)
    for _ in range(3):
        trainer.step()
    assert split_of(trainer.run) == then["split"]
    assert trainer.run.problem.baselines == pytest.approx(then["baselines"], abs=1e-4)
    assert_same_epochs(trainer.run.metrics[-3:], then["trained_on"])


def test_only_the_projects_that_were_trained_on_a_leak_keep_it_and_they_say_so():
    leaking = {name: each for name in NUMBERS if (each := opened(name)).settings.allow_leaks}
    assert {*leaking} == {"table-restated-class", "table-signed"}
    for project in leaking.values():
        (note,) = trainer_for(project.data, project.settings).run.problem.notes
        assert "too good" in note
