"""`gcnviz.show`, and how a recording gets to it."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import gcnviz
from gcnviz.errors import UserError
from gcnviz.live.learner import Learner
from gcnviz.live.player import Player
from gcnviz.project import viewing
from gcnviz.project.file import read_project
from gcnviz.project.recording.relay import FIRST, Sender, take_news
from gcnviz.sources.files.file import File

ON_A_GRAPH = "import gcnviz, networkx\ngcnviz.show(networkx.path_graph(3))\n"
ON_A_RECORDER = (
    "import gcnviz, torch\ngcnviz.show(gcnviz.Recorder(torch.nn.Identity(), 'karate', ['']))\n"
)


@pytest.mark.parametrize(("script", "returns"), [(ON_A_GRAPH, False), (ON_A_RECORDER, True)])
def test_show_serves_until_its_caller_is_killed_and_leaves_no_file(script, returns, tmp_path):
    script += "print('returned', flush=True)\ninput()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = os.environ | {"BROWSER": "true", "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=env, text=True, **pipes) as caller:
        address = re.search(r"http://\S+", caller.stdout.readline())[0]
        assert urlopen(address).status == 200
        with pytest.raises(HTTPError, match="403"):
            urlopen(address.partition("?")[0])
        if returns:
            assert caller.stdout.readline() == "returned\n"
        (folder,) = tmp_path.glob("gcnviz-*")
        assert folder.stat().st_mode & 0o077 == 0
        caller.kill()
        # The server shares this pipe, so it ends only when the server has.
        caller.stderr.read()
        assert (caller.stdout.read(), folder.exists()) == ("", False)


def test_a_taken_port_and_an_app_that_does_not_start_get_a_sentence(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(UserError, match="not free"),
    ):
        gcnviz.show("karate", port=taken.getsockname()[1])
    monkeypatch.setattr(viewing, "_SECONDS_TO_START", 0)
    with pytest.raises(UserError, match="has not started in 0 seconds"):
        gcnviz.show("karate")
    assert list(tmp_path.glob("gcnviz-*")) == []


def until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_app_s_copy_follows_a_run_that_is_thinned_scored_anew_and_added_to(tmp_path: Path):
    model, rng = torch.nn.Linear(2, 2).eval(), np.random.default_rng(0)
    recorder = gcnviz.Recorder(model, "barbell", [""], split={"validation": range(9)})
    own, count = recorder.recording.run, recorder.recording.data.node_count
    own._budget = 4000
    sender = Sender(recorder.recording, tmp_path)

    def train(epochs, scale):
        for _ in range(epochs):
            model(torch.rand(count, 2))
            recorder.step(scale * rng.random(count), metrics={"own": rng.random()})

    def has_caught_up():
        take_news(tmp_path, copy, project.data)
        return copy.metrics[-1].own == own.metrics[-1].own and copy.details == own.details

    train(1, 1)
    until((tmp_path / FIRST).exists)
    project = read_project(File.at(tmp_path / FIRST))
    copy = project.run
    copy.news_at = 0
    player = Player([Learner(copy)])
    for change in (
        lambda: train(7, 1),
        lambda: train(40, 5),
        lambda: recorder.step(values={"v": range(count)}),
    ):
        change()
        until(has_caught_up)
        assert [each.score for each in copy.metrics] == [each.score for each in own.metrics]
        assert copy.chosen_epoch == own.chosen_epoch
        for theirs, ours in zip(copy.snapshots, own.snapshots, strict=True):
            assert_array_equal(theirs.output, ours.output)
    sender.close()
    assert len(copy.snapshots) < copy.epoch == 47

    player.catch_up()
    assert player.cursor == 47
    player.seek(8)
    player.catch_up()
    assert player.cursor == 8
    player.follow()
    player.catch_up()
    assert player.cursor == 47
