"""What the app saves besides a project's own run: other runs, a race, a signal and a filter."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, Self

from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph
from gcnviz.project.manifest import StoredData, StoredExtras, StoredKeptRun, StoredRace
from gcnviz.project.members import Members, require
from gcnviz.project.stored_data import restore_data, store_graph, store_set
from gcnviz.project.stored_runs import restore_run, restore_settings, store_run
from gcnviz.settings import Settings
from gcnviz.training.run import Checkpoint, Run


@dataclass(frozen=True, eq=False)
class OtherData:
    """Data that a run or the race is on, and that is not the project's own.

    Attributes:
        is_public: whether it is from the catalogue or drawn, and not from a user's file.
        is_version: whether it and the project's own are one graph, before and after edits.
    """

    title: str
    data: Dataset
    is_public: bool = False
    is_version: bool = False


@dataclass(frozen=True, eq=False)
class SavedRun:
    """An entry in the list of runs. Without `on` or `run`, it has the project's own."""

    purpose: Literal["train", "race"]
    on: OtherData | None = None
    run: Run | None = None
    checkpoint: Checkpoint | None = None
    name: str = ""
    is_pinned: bool = False
    is_beside: bool = False
    cursor: int = 0


@dataclass(frozen=True, eq=False)
class SavedRace:
    on: OtherData | None
    settings: Settings
    poolings: Sequence[str]


@dataclass(frozen=True, eq=False)
class Extras:
    """`signal` has the painted nodes by name. `response` is drawn, and `thetas` set by hand."""

    runs: Sequence[SavedRun] = ()
    race: SavedRace | None = None
    signal: Mapping[str, int] = field(default_factory=dict)
    response: Sequence[float] = ()
    thetas: Sequence[float] = ()
    threshold: float = EVEN_ODDS

    def apart_from(self, data: Dataset, title: str) -> Self:
        """For a project whose data is to change: the other runs stay on the data that it had."""
        earlier = OtherData(title, data, is_version=True)
        runs = [replace(each, on=each.on or earlier) for each in self.runs if each.run]
        return replace(self, runs=runs)


def store_extras(extras: Extras, members: Members) -> StoredExtras:
    users: list[SavedRun | SavedRace] = [*extras.runs, *([extras.race] if extras.race else [])]
    others = {each.on.data.content_key: each.on for each in users if each.on}

    def place(on: OtherData | None) -> int | None:
        return None if on is None else list(others).index(on.data.content_key)

    race = None
    if saved := extras.race:
        settings, poolings = asdict(saved.settings), list(saved.poolings)
        race = StoredRace(data=place(saved.on), settings=settings, poolings=poolings)
    return StoredExtras.model_validate(
        {
            "data": [_store_data(each, members) for each in others.values()],
            "runs": [_store_entry(each, place(each.on), members) for each in extras.runs],
            "race": race,
            "signal": dict(extras.signal),
            "response": list(extras.response),
            "thetas": list(extras.thetas),
            "threshold": extras.threshold,
        }
    )


def restore_extras(stored: StoredExtras, own: Dataset, members: Members) -> Extras:
    others = {place: _restore_data(each, members) for place, each in enumerate(stored.data)}

    def found(place: int | None) -> OtherData | None:
        return None if place is None else others[place]

    race = None
    if stored.race:
        on = found(stored.race.data)
        require(isinstance(on.data if on else own, GraphSet), "the race")
        race = SavedRace(on, restore_settings(stored.race.settings), stored.race.poolings)
    runs = [_restore_entry(each, found(each.data), own, members) for each in stored.runs]
    return Extras(runs, race, stored.signal, stored.response, stored.thetas, stored.threshold)


def _store_data(other: OtherData, members: Members) -> StoredData:
    return StoredData(
        title=other.title,
        is_public=other.is_public,
        is_version=other.is_version,
        graph=store_graph(whole_graph(other.data), members),
        set=store_set(other.data, members),
    )


def _restore_data(stored: StoredData, members: Members) -> OtherData:
    data = restore_data(stored.graph, stored.set, members)
    return OtherData(stored.title, data, stored.is_public, stored.is_version)


def _store_entry(saved: SavedRun, place: int | None, members: Members) -> StoredKeptRun:
    return StoredKeptRun(
        purpose=saved.purpose,
        data=place,
        settings=asdict(saved.run.settings) if saved.run else {},
        run=store_run(saved.run, saved.checkpoint, members) if saved.run else None,
        name=saved.name,
        is_pinned=saved.is_pinned,
        is_beside=saved.is_beside,
        cursor=saved.cursor,
    )


def _restore_entry(
    stored: StoredKeptRun, on: OtherData | None, own: Dataset, members: Members
) -> SavedRun:
    run = checkpoint = None
    if stored.run:
        settings = restore_settings(stored.settings)
        run, checkpoint = restore_run(stored.run, on.data if on else own, settings, members)
    details = (stored.name, stored.is_pinned, stored.is_beside, stored.cursor)
    return SavedRun(stored.purpose, on, run, checkpoint, *details)
