"""NumPy's .npy format, read without believing what its header claims."""

import io
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gcnviz.sources.files.file import File

NPY_MAGIC = b"\x93NUMPY"


def read_array(file: File) -> NDArray[Any]:
    """Return a view of the file's own bytes, so a declared size takes no memory."""
    stream = io.BytesIO(file.content)
    try:
        shape, is_by_column, kind = _header(stream)
        if kind.hasobject:
            raise file.error("holds pickled objects; save a plain array of numbers")
        values = np.frombuffer(file.content, kind, offset=stream.tell())
        return values.reshape(shape, order="F" if is_by_column else "C")
    except (ValueError, TypeError, OverflowError, SyntaxError, TokenError):
        raise file.error("is not a whole .npy array; save it again with numpy.save") from None


def holds_objects(file: File) -> bool:
    with file.parsed_as("NumPy data"):
        return _header(io.BytesIO(file.content))[2].hasobject


def array_bytes(array: NDArray[Any]) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def _header(stream: io.BytesIO) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    is_first = npy.read_magic(stream) == (1, 0)
    return (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(stream)
