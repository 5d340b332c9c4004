"""Dataclasses and arrays as one block of bytes, which `static/wire.js` unpacks without copying.

The block is the length of a JSON header, the header, and then the arrays that it points to.
"""

import json
import struct
from collections.abc import Collection
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gcnviz.figures.scene import Drawing


@np.errstate(over="ignore")
def pack(message: Any, known_drawings: Collection[str] = ()) -> bytes:
    """Pack a message. A drawing is sent as its key, and in full once unless already known."""
    arrays = bytearray()
    drawings: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            kind = _sent_type(value)
            pointer = {"$array": kind, "offset": len(arrays), "length": value.size}
            arrays.extend(value.astype(kind).tobytes())
            arrays.extend(bytes(-len(arrays) % 4))
            return pointer
        if not is_dataclass(value):
            raise TypeError(f"Cannot send a {type(value).__name__} to the browser")
        content = vars(value)
        if isinstance(value, Drawing):
            if value.key not in known_drawings:
                drawings[value.key] = content
            return value.key
        return content

    body = json.dumps(message, default=encode, allow_nan=False)
    header = f'{{"message":{body},"drawings":{json.dumps(drawings, default=encode)}}}'.encode()
    header += b" " * (-len(header) % 4)
    return struct.pack("<I", len(header)) + header + arrays


def _sent_type(array: NDArray[Any]) -> str:
    """The browser reads Float32Array, Uint8Array and Int32Array."""
    if array.dtype.kind == "f":
        return "<f4"
    return "u1" if array.dtype == np.uint8 else "<i4"
