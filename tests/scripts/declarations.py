"""The messages of `messages.py` as TypeScript declarations, in the namespace `Py`.

`make lint` writes them afresh, and `tsc` checks the scripts against them.
"""

import json
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from gcnviz.figures.scene import Drawing
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.ui.components import messages

# What `wire.pack` and `unpack` in wire.js make of each. A drawing is sent as its key.
_ON_ARRIVAL = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Floats: "Float32Array",
    Integers: "Int32Array",
    Drawing: "DrawingKey",
}
# `Integers` does not say that these are bytes.
_EXCEPTIONS = {(Drawing, "pictures"): "Uint8Array | null"}


def declarations(records):
    """Declare dataclasses and pydantic models, and all that they hold."""
    records = list(records)

    def spell(hint):
        origin, parts = get_origin(hint), get_args(hint)
        if hint in _ON_ARRIVAL:
            return _ON_ARRIVAL[hint]
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in (Union, UnionType):
            return " | ".join(map(spell, parts))
        if origin is list or (origin is tuple and parts[-1] is ...):
            return f"Array<{spell(parts[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(spell, parts))}]"
        if origin is dict and parts[0] is str:
            return f"Record<string, {spell(parts[1])}>"
        if not _is_record(hint):
            raise TypeError(f"{hint} cannot be part of a message")
        if hint not in records:
            records.append(hint)
        return hint.__name__

    lines = ["declare namespace Py {", "  type DrawingKey = string;"]
    for record in records:  # The list grows as `spell` meets new records.
        lines.append(f"  interface {record.__name__} {{")
        for name, hint, is_optional in _fields(record):
            spelt = _EXCEPTIONS.get((record, name)) or spell(hint)
            lines.append(f"    {name}{'?' if is_optional else ''}: {spelt};")
        lines.append("  }")
    return "\n".join([*lines, "}", ""])


def _is_record(thing):
    return isinstance(thing, type) and (is_dataclass(thing) or BaseModel in thing.__mro__[1:])


def _fields(record):
    """Python sends every field of a dataclass. The browser may omit what a model can default."""
    if is_dataclass(record):
        hints = get_type_hints(record)
        return [(field.name, hints[field.name], False) for field in fields(record)]
    return [
        (name, field.annotation, not field.is_required())
        for name, field in record.model_fields.items()
    ]


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.parent.mkdir(exist_ok=True)
    target.write_text(declarations(filter(_is_record, vars(messages).values())), "utf-8")
