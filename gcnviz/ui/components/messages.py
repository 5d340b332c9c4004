"""Every message between Python and the browser.

This is their one definition. mypy and pydantic hold Python to it, and `make lint` turns it into
the type declarations that the scripts in `static/` are checked against.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from gcnviz.figures.scene import ByClass, Drawing, Scene

PointerMode = Literal["select", "pick", "brush"]


@dataclass(frozen=True)
class PageMessage:
    is_projecting: bool
    language: str


class PageEvent(BaseModel):
    """A download has failed, so the page has a reason to show."""

    kind: Literal["refused download"]


@dataclass(frozen=True)
class TransportState:
    """The controls of a run. `cursor` is the epoch on the slider, or None for the latest."""

    speeds: list[str]
    cursor: int | None
    can_search: bool
    is_about_node: bool


@dataclass(frozen=True)
class DialState:
    """A slider over `values`. `id` is its name in the address."""

    id: str
    label: str
    values: list[int]
    position: int


@dataclass(frozen=True)
class StageMessage:
    """A still `scene`, or a `feed` to fetch frames from, with a `transport` or a `dial`.

    Attributes:
        answers: the `at` of the last `PointEvent` that `selection` takes into account.
        layout: changes when the pictures have to be fitted afresh.
        stamp: differs on every run of the page, after which the browser asks for a frame.
    """

    selection: list[str]
    answers: int
    pointer: PointerMode
    layout: int
    scene: Scene | None = None
    height: int | None = None
    feed: str | None = None
    stamp: float | None = None
    transport: TransportState | None = None
    dial: DialState | None = None


class PointEvent(BaseModel):
    """Nodes were clicked, brushed, lassoed or searched for, `at` a time on the browser's clock."""

    names: list[str]
    is_search: bool
    at: int


class FrameRequest(BaseModel):
    """`position` is where the slider is, and `node` is the selected one.

    The epoch that has been `seen`, and the `drawings`, need not be sent again.
    """

    action: Literal["play", "pause", "step", "reset"] | None = None
    speed: str | None = None
    position: int | None = None
    node: str | None = None
    seen: int | None = None
    drawings: list[str] = []


@dataclass(frozen=True)
class RunStatus:
    """Where a run is.

    Attributes:
        last, next: its latest epoch, and the kept one that follows the scene's.
        rest: the milliseconds that the browser should leave between two requests.
    """

    playing: bool
    last: int
    next: int | None
    rest: float
    can_train: bool
    speed: str
    failure: str


@dataclass(frozen=True)
class Frame:
    """The answer to a `FrameRequest`, with a run's `status` or a dial's `position`."""

    scene: Scene | None
    status: RunStatus | None = None
    position: int | None = None


@dataclass(frozen=True)
class EditorMessage:
    """`confirmed` is the number of the last edit that the drawing has had."""

    drawing: Drawing
    classes: ByClass
    palette: list[str]
    painted: list[str]
    selected: str | None
    confirmed: int
    layout: list[int]
    can_undo: bool
    can_redo: bool


class Placing(BaseModel):
    kind: Literal["add", "move"]
    name: str
    x: float
    y: float


class Deleting(BaseModel):
    kind: Literal["delete"]
    name: str


class Linking(BaseModel):
    kind: Literal["connect", "disconnect"]
    one: str
    other: str


class Painting(BaseModel):
    kind: Literal["paint"]
    name: str
    label: str | None


class Selecting(BaseModel):
    kind: Literal["select"]
    name: str | None


class Command(BaseModel):
    kind: Literal["undo", "redo", "blank"]


Edit = Placing | Deleting | Linking | Painting | Selecting | Command


class NumberedEdit(BaseModel):
    number: int
    edit: Annotated[Edit, Field(discriminator="kind")]


class EditorEvent(BaseModel):
    """Every edit that Python has not yet confirmed, so that none is lost in a busy moment."""

    pending: list[NumberedEdit]


@dataclass(frozen=True)
class SketchMessage:
    heights: list[float]
    colour: str


class SketchEvent(BaseModel):
    heights: list[float]
