import os
import stat
import zipfile

import pytest
import torch

import gcnviz as library
from gcnviz.errors import UserError

QUICK = ("--epochs", 1)


@pytest.fixture
def folder(tmp_path, monkeypatch, gcnviz):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.csv").write_text("a,b\nb,c\nc,d\nd,a\n")
    (tmp_path / "nodes.csv").write_text("id,class\na,x\nb,x\nc,y\nd,y\n")
    assert gcnviz("train", "karate", *QUICK, "--save", "p.gcnviz")[0] == 0
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("source", "place", "cause"),
    [
        ("edges.csv", "edges.csv", "is an input"),
        ("edges.csv", "./nodes.csv", "is an input"),
        ("p.gcnviz", "p.gcnviz", "is an input"),
        ("p.gcnviz", "link.gcnviz", "is an input"),
        ("karate", "edges.csv", "is not a gcnviz project"),
        ("karate", "table.gcnviz", "is not a gcnviz project"),
        ("karate", "extension.zip", "is not a gcnviz project"),
        ("karate", "nowhere/p.gcnviz", "no folder nowhere"),
    ],
)
def test_nothing_replaces_its_input_or_another_kind_of_file(
    gcnviz, folder, monkeypatch, source, place, cause
):
    (folder / "link.gcnviz").symlink_to("p.gcnviz")
    (folder / "table.gcnviz").write_text("a,b\n")
    with zipfile.ZipFile("extension.zip", "w") as archive:
        archive.writestr("manifest.json", "{}")
    monkeypatch.setattr("gcnviz.cli.training.train_to_the_end", pytest.fail)
    before, nodes = contents(folder), ["--nodes", "nodes.csv"] if source == "edges.csv" else []
    status, _, message = gcnviz("train", source, *nodes, "--save", place)
    assert (status, contents(folder)) == (2, before)
    assert cause in message


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_project_keeps_its_permissions_and_the_link_to_it(gcnviz, answer, folder, mode):
    (folder / "p.gcnviz").chmod(mode)
    (folder / "link.gcnviz").symlink_to("p.gcnviz")
    assert gcnviz("train", "ring", *QUICK, "--save", "link.gcnviz")[0] == 0
    assert (folder / "link.gcnviz").is_symlink()
    assert stat.S_IMODE((folder / "p.gcnviz").stat().st_mode) == mode
    assert answer("info", "p.gcnviz")["nodes"] == 30


def test_an_empty_file_may_be_filled(gcnviz, answer, folder):
    (folder / "empty").touch()
    assert gcnviz("train", "karate", *QUICK, "--save", "empty")[0] == 0
    assert answer("info", "empty")["epochs"] == 1


@pytest.mark.parametrize("given_as", [str, library.load])
def test_a_recorder_replaces_its_own_file_but_not_its_graphs_or_a_saved_model(folder, given_as):
    model = torch.nn.Sequential(torch.nn.Linear(34, 4))
    recorder = library.Recorder(model, given_as("p.gcnviz"), ["0"])
    recorder.step(output=model(torch.eye(34)))
    torch.save(model, "model.pt")
    before = contents(folder)
    for place, cause in (("p.gcnviz", "is an input"), ("model.pt", "is not a gcnviz project")):
        with pytest.raises(UserError, match=cause):
            recorder.save(place)
    assert contents(folder) == before
    recorder.save("run.gcnviz")
    recorder.save("run.gcnviz")
