"""Every message between Python and the browser.

This is their one definition. mypy and pydantic hold Python to it, and `make lint` turns it into
the type declarations that the scripts in `static/` are checked against.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from gcnviz.figures.message_passing import RoundPicture
from gcnviz.figures.scene import ByClass, Drawing, Scene, Thumbnail

PointerMode = Literal["select", "focus", "pick", "brush"]
"""With "focus", a click that misses every node leaves the selection as it is."""


@dataclass(frozen=True)
class PageMessage:
    """Without a `tab`, the server asks whether the browser has one from before a reload.

    `progress` has a record for each step of a lesson, which the browser keeps. `plotly` is the
    address of that script, to be loaded before it is needed.
    """

    tab: str | None
    is_projecting: bool = False
    language: str = "en"
    hides_sidebar: bool = False
    progress: dict[str, str] = field(default_factory=dict)
    plotly: str = ""


class PageEvent(BaseModel):
    """One of five things that the whole page reports.

    An "arrival" has the `tab` that the browser was before, and whether that `has_left`. "history"
    has the `address` that Back or Forward has led to. "progress" has the records in which the
    browser is ahead of the server. A "refused download" and a "reconnection" just run the page.
    """

    kind: Literal["arrival", "history", "progress", "refused download", "reconnection"]
    tab: str = ""
    has_left: bool = False
    address: str = ""
    progress: dict[str, str] = {}


@dataclass(frozen=True)
class TransportState:
    """The controls of a run. With `reports_rest`, the page runs again when the epoch settles."""

    speeds: list[str]
    can_search: bool
    is_about_node: bool
    reports_rest: bool


@dataclass(frozen=True)
class DialState:
    """A slider over `values`, and a strip of pictures that each turn it."""

    label: str
    values: list[int]
    position: int
    strip: tuple[Thumbnail, ...]


@dataclass(frozen=True)
class StageMessage:
    """A still `scene`, or a `feed` to fetch frames from, with a `transport` or a `dial`.

    Attributes:
        answers: the `at` of the last `StageEvent` that the page takes into account.
        layout: changes when the pictures have to be fitted afresh.
        hides_controls: whether a lesson hides the transport or the dial.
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
    hides_controls: bool = False


class StageEvent(BaseModel):
    """What has been done `at` a time on the browser's clock, and has not been answered yet.

    Streamlit passes on only the last of several quick events, so each repeats those before it.
    One with nothing else in it says that a slider has come to rest.
    """

    selection: list[str] | None = None
    way: Literal["map", "PCA"] | None = None
    picks: list[tuple[int, list[str]]] = []
    at: int


class FrameRequest(BaseModel):
    """`position` is where the slider has been moved to. `selected` has the first two such nodes.

    The epoch that has been `seen`, and the `drawings`, need not be sent again. A browser that
    `is_idle` only asks whether a script has gone on.
    """

    action: Literal["play", "pause", "step", "reset", "follow", "resume"] | None = None
    speed: str | None = None
    position: int | None = None
    threshold: float | None = Field(None, ge=0, le=1)
    selected: list[str] = []
    seen: int | None = None
    is_idle: bool = False
    drawings: list[str] = []


@dataclass(frozen=True)
class ScriptStatus:
    """Of a script's live recording. When its `contents` change, the page has more to offer."""

    is_following: bool
    contents: str


@dataclass(frozen=True)
class RunStatus:
    """Where a run is.

    Attributes:
        cursor, last: the epoch on the slider, and the latest.
        rest: the milliseconds that the browser should leave between two requests.
        streams: whether it should ask for a stream of frames, as the server has a crowd.
        problem: why it has stopped, if something is wrong.
    """

    playing: bool
    cursor: int
    last: int
    rest: float
    streams: bool
    can_train: bool
    can_play: bool
    can_reset: bool
    speed: str
    problem: str
    script: ScriptStatus | None = None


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
    """`offered` has the classes on the editor's buttons, in the order of their colours."""

    kind: Literal["paint"]
    name: str
    label: str | None
    offered: list[str]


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
class RoundMessage:
    picture: RoundPicture
    shows_tree: bool


class RoundEvent(BaseModel):
    """All the starting `numbers`, and the name of the selected `node`."""

    numbers: list[int]
    node: str


@dataclass(frozen=True)
class SketchMessage:
    heights: list[float]
    colour: str


class SketchEvent(BaseModel):
    heights: list[float]
