from dataclasses import dataclass, make_dataclass
from typing import Literal

import pytest
from pydantic import BaseModel

from gcnviz.figures.scene import Drawing
from gcnviz.graphs.graph import Floats, Integers
from tests.scripts.declarations import declarations


@pytest.mark.parametrize(
    ("hint", "spelt"),
    [
        (Floats | Integers | None, "Float32Array | Int32Array | null"),
        (tuple[str | None, ...], "Array<string | null>"),
        (tuple[float, bool], "[number, boolean]"),
        (dict[str, list[int]], "Record<string, Array<number>>"),
        (Literal["a", "b"] | None, '"a" | "b" | null'),
        (Drawing, "DrawingKey"),
    ],
)
def test_a_field_is_declared_as_it_arrives(hint, spelt):
    assert f" value: {spelt};" in declarations([make_dataclass("Message", [("value", hint)])])


def test_only_the_browser_may_leave_out_a_field_with_a_default():
    @dataclass
    class Message:
        sent: int = 0

    class Event(BaseModel):
        needed: int
        spare: int = 0

    lines = {line.strip() for line in declarations([Message, Event]).splitlines()}
    assert {"sent: number;", "needed: number;", "spare?: number;"} <= lines


def test_a_record_within_a_record_is_declared_once():
    inner = make_dataclass("Inner", [("size", int)])
    outer = make_dataclass("Outer", [("one", inner), ("others", list[inner])])
    assert declarations([outer]).count("interface Inner {") == 1


def test_what_cannot_be_sent_is_refused():
    with pytest.raises(TypeError, match="cannot be part of a message"):
        declarations([make_dataclass("Message", [("names", set[str])])])
