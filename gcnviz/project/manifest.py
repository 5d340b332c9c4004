"""The shape of a project file's `manifest.json`, which docs/project-files.md describes.

A field of type `Member` is the name of a .npy file in the archive. Files that were saved with a
released version must keep opening: a change here needs a new `VERSION`, and a step in
`migrations.py`.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt, PositiveInt

from gcnviz.graphs.encodings import Kind
from gcnviz.graphs.encodings.categories import Categories, YesOrNo
from gcnviz.graphs.encodings.dates import Dates
from gcnviz.graphs.encodings.numbers import Numbers
from gcnviz.settings import Metric
from gcnviz.training.details import Detail

FORMAT, VERSION = "gcnviz", 2
Member = str
StoredSettings = dict[str, bool | int | float | str]
Part = Literal["train", "validation", "test", "labelled"]


class Column(BaseModel):
    """Numbers are stored as they are. Anything else is codes into `values`, with −1 for none."""

    name: str
    kind: Literal["numbers", "text", "classes"]
    array: Member
    values: list[bool | int | float | str] = []


class Sparse(BaseModel):
    columns: NonNegativeInt
    data: Member
    indices: Member
    indptr: Member


class StoredText(BaseModel):
    kind: Literal["text"] = "text"
    grams: tuple[str, ...]
    idf: Member
    directions: Member
    means: Member


StoredEncoding = Annotated[
    Numbers | YesOrNo | Categories | Dates | StoredText, Field(discriminator="kind")
]


class StoredGraph(BaseModel):
    names: list[str]
    nodes: list[Column]
    edges: list[Column]
    features: Sparse | None
    positions: Member | None
    feature_columns: tuple[str, ...]
    column_kinds: dict[str, Kind] = {}
    encodings: dict[str, StoredEncoding] = {}
    roles: dict[str, str] = {}
    target: str
    numeric_target: str
    edge_target: str
    weight_column: str
    splits: tuple[str, ...]
    painted: list[tuple[str, str]]
    notes: tuple[str, ...]
    self_loops: NonNegativeInt
    picture_side: NonNegativeInt
    follows_papers: bool


class StoredSet(BaseModel):
    offsets: Member
    table: list[Column]
    target: str
    numeric_target: str


class StoredProblem(BaseModel):
    metric: Metric
    split: dict[Part, Member]
    classes: Member
    class_names: tuple[str, ...]
    targets: list[Column] | None
    pairs: Member | None
    baselines: dict[str, float]
    baseline_precisions: dict[str, float]
    planned_tests: NonNegativeInt
    notes: tuple[str, ...]


class StoredMetrics(BaseModel):
    """Each array has a row for every epoch from 0. NaN is a value that was not measured."""

    loss: dict[Part, Member]
    score: dict[Part, Member]
    levels: Member
    gradients: Member
    own: dict[str, Member] = {}


class StoredMaps(BaseModel):
    """One layer's maps: `points` has a slice for each of `epochs`, and the lists an entry."""

    epochs: list[NonNegativeInt]
    points: Member
    kept: list[FiniteFloat]
    rounds: list[NonNegativeInt]


class StoredDetail(BaseModel):
    """`array` has the matrices of `epochs` one below another, each with so many `rows`."""

    kind: Detail
    name: str
    epochs: list[NonNegativeInt]
    rows: list[NonNegativeInt]
    array: Member


class StoredSnapshots(BaseModel):
    """Each array has a slice for each of `epochs`, but for the outputs, which list their own."""

    epochs: list[NonNegativeInt]
    output_epochs: list[NonNegativeInt]
    output: Member
    raw_epochs: list[NonNegativeInt]
    raw_output: Member | None
    layers: dict[str, Member]
    weights: dict[str, Member]
    maps: dict[str, StoredMaps] = {}
    details: list[StoredDetail] = []


class StoredCheckpoint(BaseModel):
    moments: dict[str, Member]
    generator: Member
    sampler: dict[str, Any] | None
    start: NonNegativeInt


class StoredRun(BaseModel):
    is_recorded: bool
    chosen_epoch: NonNegativeInt
    tested: NonNegativeInt
    has_new_labels: bool
    trained_earlier: list[NonNegativeInt]
    stride: PositiveInt
    seconds: float
    problem: StoredProblem
    metrics: StoredMetrics
    snapshots: StoredSnapshots
    checkpoint: StoredCheckpoint | None


class StoredData(BaseModel):
    title: str
    is_public: bool
    is_version: bool
    graph: StoredGraph
    set: StoredSet | None


class StoredKeptRun(BaseModel):
    """`data` is a place in the extras' list. Without `data` or `run`, it has the project's own."""

    purpose: Literal["train", "race"]
    data: NonNegativeInt | None
    settings: StoredSettings
    run: StoredRun | None
    name: str
    is_pinned: bool
    is_beside: bool
    cursor: NonNegativeInt


class StoredRace(BaseModel):
    data: NonNegativeInt | None
    settings: StoredSettings
    poolings: list[str]


class StoredExtras(BaseModel):
    data: list[StoredData]
    runs: list[StoredKeptRun]
    race: StoredRace | None
    signal: dict[str, Literal[-1, 1]]
    response: list[FiniteFloat]
    thetas: list[FiniteFloat]
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5


class Manifest(BaseModel):
    format: str
    version: int
    settings: StoredSettings
    graph: StoredGraph
    set: StoredSet | None
    run: StoredRun | None
    extras: StoredExtras | None = None
