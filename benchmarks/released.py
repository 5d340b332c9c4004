"""The first release, which several benchmarks have as their peer.

Nothing here imports gcnviz until it is called, so that a process can have either version.
"""

import io
import os
import subprocess
import sys
import tarfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from benchmarks.measuring import one_round_of, timed
from tests.browser.serving import ROOT, serving

COMMIT = "bb3bf79"
VERSIONS = ("gcnviz", COMMIT)
HUGE_PAGES = "THP_MEM_ALLOC_ENABLE"
"""gcnviz sets this for itself, and a peer must not inherit it."""


@cache
def folder_of(version):
    if version != COMMIT:
        return ROOT
    archive = subprocess.check_output(["git", "archive", COMMIT, "gcnviz"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder := ROOT / "build" / "released", filter="data")
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder


def serving_version(version, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != HUGE_PAGES}
    if data := environment.get("GCNVIZ_DATA_DIR"):
        environment["GCNVIZ_DATA_DIR"] = str(Path(data).resolve())
    return serving(*arguments, cwd=folder_of(version), env=environment)


def process_of(version):
    """An executor with one thread of maths, in whose process `import gcnviz` gives that version."""
    return ProcessPoolExecutor(1, get_context("spawn"), _prefer, (str(folder_of(version)),))


@cache
def _epoch_on_cora():
    import gcnviz
    from gcnviz.settings import Settings

    tasks = import_module("gcnviz.training.tasks")
    return tasks.trainer_for(gcnviz.load("cora"), Settings()).step


def round_on_cora(seconds):
    """The first release's milliseconds for an epoch, and the process's peak megabytes."""
    return one_round_of(_epoch_on_cora(), seconds)


def seconds_for_a_star(leaves):
    """For the 32 lowest pairs, and for both ends as the app asks for them."""
    from gcnviz.graphs.generators import star
    from gcnviz.spectral.spectrum import both_ends, lowest

    graph = star(leaves, 1)
    return timed(lambda: lowest(graph, 32))[1], timed(lambda: both_ends(graph, 32))[1]


def _prefer(folder):
    sys.path.insert(0, folder)
    os.environ.pop(HUGE_PAGES, None)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    assert import_module("gcnviz").__file__.startswith(f"{folder}{os.sep}gcnviz")
