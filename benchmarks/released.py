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

from tests.browser.serving import ROOT, serving

COMMIT = "bb3bf79"
VERSIONS = ("gcnviz", COMMIT)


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
    environment = dict(os.environ)
    if data := environment.get("GCNVIZ_DATA_DIR"):
        environment["GCNVIZ_DATA_DIR"] = str(Path(data).resolve())
    return serving(*arguments, cwd=folder_of(version), env=environment)


def process_of(version):
    """An executor with one thread of maths, in whose process `import gcnviz` gives that version."""
    return ProcessPoolExecutor(1, get_context("spawn"), _prefer, (str(folder_of(version)),))


def _prefer(folder):
    sys.path.insert(0, folder)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    assert import_module("gcnviz").__file__.startswith(f"{folder}{os.sep}gcnviz")
