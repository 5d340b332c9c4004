"""MATLAB's .mat files, parsed by SciPy in a process of their own.

SciPy's parser believes the sizes and type codes in a file, so a damaged one can take all the
memory or crash it. Run as a program, this module turns a .mat file into a .npz file.
"""

import io
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from gcnviz.sources.files.file import MAX_BYTES, File
from gcnviz.sources.files.limits import check_declared

_SECONDS, _TOO_LARGE, _DEEPEST = 120, 3, 3


def as_npz(file: File) -> File:
    if file.content.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise file.error("is in MATLAB's HDF5 format; save it with the option -v7")
    damaged = file.error("is not a whole MATLAB file; save it again with the option -v7")
    environment = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=file.content,
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | environment,
        )
    except subprocess.TimeoutExpired:
        raise damaged from None
    if child.returncode == _TOO_LARGE:
        check_declared(file, int(child.stdout or 0))
        raise file.error("holds more than the limit of 1 GB; use a smaller graph")
    if child.returncode:
        raise damaged
    return File(file.name, child.stdout)


def _arrays(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Name a struct's fields as MATLAB does, and a sparse matrix's parts as SciPy does."""
    if hasattr(value, "indptr"):
        for part in ("format", "shape", "data", "indices", "indptr"):
            yield f"{name}_{part}", getattr(value, part)
    elif value.dtype.names and value.size == 1 and depth < _DEEPEST:
        for field in value.dtype.names:
            yield from _arrays(f"{name}.{field}", value.flat[0][field], depth + 1)
    elif not value.dtype.hasobject:
        yield name, value
    elif all(getattr(cell, "dtype", value.dtype).kind == "U" for cell in value.flat):
        yield name, np.array(["".join(cell.flat) for cell in value.flat])
    else:
        yield name, np.zeros(0)


def _convert(content: bytes) -> bytes:
    from scipy.io import loadmat, whosmat

    with suppress(ImportError, ValueError, OSError):  # Not every system can cap a process.
        import resource

        # Deflate shrinks data about a thousand times at most.
        most = min(3 * MAX_BYTES, MAX_BYTES // 2 + 3000 * len(content))
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    stream = io.BytesIO()
    try:
        variables = loadmat(io.BytesIO(content), spmatrix=False)
        with zipfile.ZipFile(stream, "w") as archive:
            for variable in filter(lambda name: not name.startswith("__"), variables):
                for name, array in _arrays(variable, variables[variable]):
                    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                        np.save(member, array, allow_pickle=False)
    except MemoryError:
        print(max(min(shape[:2]) for _, shape, _ in whosmat(io.BytesIO(content))))
        sys.exit(_TOO_LARGE)
    return stream.getvalue()


if __name__ == "__main__":
    sys.stdout.buffer.write(_convert(sys.stdin.buffer.read()))
