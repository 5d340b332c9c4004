"""Handing a growing recording from a script to the app's process, through a private folder.

The first file is a project. Each later one has what is new since, in the same format, and is
written only once the one before has been taken. So a slow app never holds up the script.
"""

import sys
import time
from dataclasses import asdict
from pathlib import Path
from threading import Event, Thread

from pydantic import BaseModel

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, row_count
from gcnviz.project.file import archive_bytes, project_bytes, read_archive
from gcnviz.project.manifest import StoredMetrics, StoredProblem, StoredSettings, StoredSnapshots
from gcnviz.project.members import Members
from gcnviz.project.recording.recording import Recording
from gcnviz.project.stored_runs import (
    restore_metrics,
    restore_problem,
    restore_settings,
    store_metrics,
    store_problem,
)
from gcnviz.project.stored_snapshots import restore_snapshots, store_snapshots
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.npy import read_array
from gcnviz.training.run import Run

FIRST, _NEWS = "your script.gcnviz", "news"
_PAUSE = 0.1
"""The least seconds between two files."""


class _News(BaseModel):
    """`metrics` are those from the epoch `start` on, and `kept` lists all the kept epochs."""

    settings: StoredSettings
    problem: StoredProblem
    start: int
    metrics: StoredMetrics
    kept: list[int]
    snapshots: StoredSnapshots
    chosen_epoch: int
    stride: int


class Sender:
    """Writes a recording's news from a thread of its own, until it is closed."""

    def __init__(self, recording: Recording, folder: Path) -> None:
        self._recording, self._folder = recording, folder
        self._has_news, self._is_closed = Event(), Event()
        recording.listeners.append(self._has_news.set)
        if recording.run.snapshots:
            self._has_news.set()
        self._thread = Thread(target=self._send_forever, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._recording.listeners.remove(self._has_news.set)
        self._is_closed.set()
        self._has_news.set()
        self._thread.join()

    def _send_forever(self) -> None:
        sent: Run | None = None
        while not self._is_closed.is_set():
            self._has_news.wait()
            if self._is_closed.is_set():
                return
            try:
                if not (self._folder / _NEWS).exists():
                    sent = self._send(sent)
            except (OSError, UserError) as error:
                print(
                    f"gcnviz goes on recording, but the app cannot follow: {error}", file=sys.stderr
                )
                return
            self._is_closed.wait(_PAUSE)

    def _send(self, sent: Run | None) -> Run:
        self._has_news.clear()
        project, draft = self._recording.project, self._folder / "draft"
        assert project.run is not None
        draft.write_bytes(_news(sent, project.run) if sent else project_bytes(project))
        draft.replace(self._folder / (_NEWS if sent else FIRST))
        return project.run


def _news(sent: Run, run: Run) -> bytes:
    members, known = Members(), set(sent.snapshots)
    # The last epoch goes again, so that there is always one. All go if they were scored anew.
    start = sent.epoch if run.metrics[: sent.epoch + 1] == sent.metrics else 0
    snapshots = [each for each in run.snapshots if each not in known] or run.snapshots[-1:]
    news = _News(
        settings=asdict(run.settings),
        problem=store_problem(run.problem, members),
        start=start,
        metrics=store_metrics(run.metrics[start:], members),
        kept=[each.epoch for each in run.snapshots],
        snapshots=store_snapshots(snapshots, members),
        chosen_epoch=run.chosen_epoch,
        stride=run.stride,
    )
    return archive_bytes(news, members)


def take_news(folder: Path, run: Run, data: Dataset) -> None:
    """Add any that there is to the run that the folder's first file had."""
    if not (path := folder / _NEWS).exists():
        return
    content, parts = read_archive(File.at(path))
    news = _News.model_validate(content)
    members = Members({name: read_array(part) for name, part in parts.items()})
    problem = restore_problem(news.problem, row_count(data), members)
    snapshots = [*run.snapshots, *restore_snapshots(news.snapshots, data, problem, members)]
    by_epoch = {each.epoch: each for each in snapshots}
    metrics = restore_metrics(news.metrics, news.kept[-1] + 1 - news.start, members)

    run.settings, run.problem, run.stride = restore_settings(news.settings), problem, news.stride
    run.follow(news.start, metrics, [by_epoch[epoch] for epoch in news.kept])
    run.chosen_epoch, run.tested = news.chosen_epoch, len(problem.split.test)
    run.news_at = time.monotonic()
    path.unlink()
