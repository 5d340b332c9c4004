"""A run's layers in the plane: as they are, by principal components, or as maps of neighbours.

A map starts from that of the epoch before, and is kept in its snapshot. So the picture moves
smoothly as the network trains, and an epoch always looks as it did.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from gcnviz.analysis.embeddings import neighbours
from gcnviz.analysis.embeddings.components import components, sparse_components, steady_turn
from gcnviz.analysis.embeddings.neighbour_map import COLD, HOT, WARM, first_guess, relaxed
from gcnviz.graphs.graph import Floats, Integers, Mask
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Map, Snapshot, filled_in, unseen_in

Way = Literal["", "map", "PCA"]
"""Left blank, a layer gets a map from the epoch on at which its components lose much."""

MOST_MAPPED = 4000
"""Of more points than this, a map shows a sample."""
_LEAST_KEPT_BY_PCA, _FEWEST_MAPPED = 0.4, 3
_FEWEST_STEPS, _ROUND_OF_STEPS, _ROUNDS_TO_SETTLE = 6, 40, 8
_LONG_GAP = 20
"""A map that is this many epochs old is no better a start than the components."""


@dataclass(frozen=True, eq=False)
class Projection:
    """A place for each point, which is NaN for one that is not seen, or not in a map's sample.

    Attributes:
        way: blank for an embedding of one or two columns, which is drawn as it is.
        kept: the share of the points' nearest neighbours that are so in the picture too.
        explained: for principal components, their share of the variance.
        earlier_epoch: the epoch that a map is of, if there has been no time for a newer one.
        is_settling: whether asking again would give a better map.
    """

    points: Floats
    way: Way = ""
    kept: float = 1.0
    explained: float = 1.0
    earlier_epoch: int | None = None
    is_settling: bool = False


@dataclass(frozen=True)
class Effort:
    """While a run `is_playing` its maps are made quickly, and each in a `share` of a core."""

    is_playing: bool = False
    share: float = 1.0


@dataclass(frozen=True, eq=False)
class _Start:
    """What a map is made from, which is `gap` epochs older than it."""

    map: Map
    gap: int


@dataclass(frozen=True, eq=False)
class _Latest:
    """The last map that was made of a layer, and when the next may be."""

    epoch: int
    map: Map
    neighbours: Integers
    due: float


class Projector:
    """Projects the layers of one run. `effort` says how much time there is."""

    def __init__(self, effort: Callable[[], Effort] = Effort) -> None:
        self.effort = effort
        self._last_flat: dict[str, tuple[int, Floats]] = {}
        self._latest: dict[str, _Latest] = {}
        self._drawn_flat: set[tuple[str, int]] = set()
        self._first_snapshot: Snapshot | None = None
        self._reached = 0

    def __call__(
        self, run: Run, snapshot: Snapshot, layer: str, way: Way = "", beside: Floats | None = None
    ) -> Projection:
        """Principal components are turned to match the picture `beside` them."""
        return self._project(run, snapshot, layer, way, self.effort(), beside)

    def settled(self, run: Run, snapshot: Snapshot, layer: str, way: Way = "") -> Projection:
        """That of this very epoch, however busy the server is."""
        while (projection := self._project(run, snapshot, layer, way, Effort())).is_settling:
            pass
        return projection

    def _project(
        self,
        run: Run,
        snapshot: Snapshot,
        layer: str,
        way: Way,
        effort: Effort,
        beside: Floats | None = None,
    ) -> Projection:
        embedding, picture = snapshot.layers[layer], (layer, snapshot.epoch)
        if (is_unseen := unseen_in(embedding)).any():
            return self._of_some(run, snapshot, layer, is_unseen, beside)
        if embedding.shape[1] <= 2:
            return Projection(components(embedding)[0])
        start = self._map_up_to(run, snapshot, layer, way)
        stays_flat = way == "PCA" or not _can_be_mapped(embedding)
        stays_flat = stays_flat or (not way and picture in self._drawn_flat)
        if stays_flat or start is None:
            points, explained = self._components(run, snapshot, layer, beside)
            flat = Projection(points, "PCA", _kept_by(points, embedding), explained)
            if stays_flat:
                return flat
            is_enough = flat.kept >= _LEAST_KEPT_BY_PCA
            if is_enough and not way:
                self._drawn_flat.add(picture)
                return flat
            guess = first_guess(points[_sample(len(points))])
            start = _Start(Map(guess, flat.kept, is_by_request=is_enough), _LONG_GAP)
        settles = snapshot.epoch == run.epoch and not effort.is_playing
        return self._map(snapshot, layer, start, effort, settles=settles)

    def _components(
        self, run: Run, snapshot: Snapshot, layer: str, beside: Floats | None
    ) -> tuple[Floats, float]:
        """The turn is kept, so that an epoch always looks the same."""
        points, explained = components(filled_in(snapshot.layers[layer]))
        if layer not in snapshot.turns:
            before = self._flat_before(run, snapshot, layer)
            snapshot.turns[layer] = steady_turn(points, before, beside)
        points = points @ snapshot.turns[layer]
        self._last_flat[layer] = (snapshot.epoch, points)
        return points, explained

    def _flat_before(self, run: Run, snapshot: Snapshot, layer: str) -> Floats | None:
        """The last frame, unless another visitor with this run has drawn an epoch since that."""
        epoch, points = self._last_flat.get(layer, (-1, None))
        for each in reversed(run.snapshots):
            if each.epoch <= epoch:
                break
            if each.epoch < snapshot.epoch and layer in each.turns:
                return components(filled_in(each.layers[layer]))[0] @ each.turns[layer]
        return points

    def _of_some(
        self, run: Run, snapshot: Snapshot, layer: str, is_unseen: Mask, beside: Floats | None
    ) -> Projection:
        """A map moves the same points from epoch to epoch, so a changing sample gets components."""
        embedding = snapshot.layers[layer]
        if embedding.shape[1] <= 2:
            return Projection(np.where(is_unseen[:, None], np.nan, components(embedding)[0]))
        points, explained = self._components(run, snapshot, layer, beside)
        kept = _kept_by(points[~is_unseen], embedding[~is_unseen])
        return Projection(np.where(is_unseen[:, None], np.nan, points), "PCA", kept, explained)

    def _map_up_to(self, run: Run, snapshot: Snapshot, layer: str, way: Way) -> _Start | None:
        """The latest map up to an epoch. A later one would bring groups that are yet to form.

        Another visitor with this run may have asked for maps, which is no reason to show one.
        """
        # After a Reset, a run that is shared has the first snapshot that it had.
        was_reset, self._reached = self._reached and not run.epoch, run.epoch
        if was_reset or self._first_snapshot is not run.snapshots[0]:
            self._first_snapshot, self._drawn_flat = run.snapshots[0], set()
            self._latest, self._last_flat = {}, {}
        mapped = [each for each in (*run.snapshots, snapshot) if each.maps]
        maps = {each.epoch: each.maps[layer] for each in mapped if layer in each.maps}
        # A long run drops most snapshots as soon as they are no longer its last.
        if latest := self._latest.get(layer):
            maps.setdefault(latest.epoch, latest.map)
        usable = (at for at, each in maps.items() if way or not each.is_by_request)
        epoch = max((at for at in usable if at <= snapshot.epoch), default=None)
        return None if epoch is None else _Start(maps[epoch], snapshot.epoch - epoch)

    def _map(
        self, snapshot: Snapshot, layer: str, start: _Start, effort: Effort, *, settles: bool
    ) -> Projection:
        latest, found = self._latest.get(layer), snapshot.maps.get(layer)
        count = len(snapshot.layers[layer])
        has_no_time = latest and latest.map is start.map and time.monotonic() < latest.due
        if found is None and effort.is_playing and has_no_time:
            earlier = snapshot.epoch - start.gap
            return replace(_as_projection(start.map, count), earlier_epoch=earlier)
        if found is None or (settles and found.rounds < _ROUNDS_TO_SETTLE):
            found = snapshot.maps[layer] = self._improved(snapshot, layer, start, effort, settles)
        is_settling = settles and found.rounds < _ROUNDS_TO_SETTLE
        return replace(_as_projection(found, count), is_settling=is_settling)

    def _improved(
        self, snapshot: Snapshot, layer: str, start: _Start, effort: Effort, settles: bool
    ) -> Map:
        began, whole = time.thread_time(), snapshot.layers[layer]
        rows = neighbours.evenly_spaced(len(whole), len(start.map.points))
        embedding = neighbours.comparable(whole[rows])
        rounds = 0 if start.gap else start.map.rounds
        rng = np.random.default_rng([snapshot.epoch, rounds])

        latest = self._latest.get(layer)
        known = latest.neighbours if latest and latest.map is start.map else None
        if known is not None and rounds:
            nearest = known
        elif known is not None and effort.is_playing:
            nearest = neighbours.better_neighbours(embedding, known, rng)
        else:
            nearest = neighbours.all_neighbours(embedding)

        if settles:
            step_sizes = _settling_steps()[rounds]
            rounds += 1
        elif effort.is_playing:
            step_sizes = np.linspace(
                WARM, WARM / 4, min(_FEWEST_STEPS + start.gap, _ROUND_OF_STEPS)
            )
        else:
            step_sizes = np.linspace(HOT, COLD, _ROUND_OF_STEPS + 4 * min(start.gap, _LONG_GAP))
        points = relaxed(start.map.points, nearest, step_sizes, rng)
        found = Map(
            points, neighbours.share_kept(embedding, points), rounds, start.map.is_by_request
        )
        rest = (time.thread_time() - began) * (1 / effort.share - 1) if effort.is_playing else 0
        self._latest[layer] = _Latest(snapshot.epoch, found, nearest, time.monotonic() + rest)
        return found


def projected_features(features: csr_array, way: Way) -> Projection:
    """The same for what a network reads, which may be wide and sparse, and never changes."""
    points, explained = sparse_components(features)
    if features.shape[1] <= 2:
        return Projection(points)
    rows = _sample(len(points))
    embedding = neighbours.comparable(features[rows])
    found = Projection(points, "PCA", neighbours.share_kept(embedding, points[rows]), explained)
    if way == "PCA" or not _can_be_mapped(points) or (not way and found.kept >= _LEAST_KEPT_BY_PCA):
        return found
    nearest, rng = neighbours.all_neighbours(embedding), np.random.default_rng(0)
    points = relaxed(first_guess(points[rows]), nearest, _settling_steps().ravel(), rng)
    return _as_projection(Map(points, neighbours.share_kept(embedding, points)), features.shape[0])


def _can_be_mapped(embedding: Floats) -> bool:
    """Points that are all alike have no nearest, and a map of them would be made up."""
    return len(embedding) >= _FEWEST_MAPPED and bool((embedding != embedding[0]).any())


def _settling_steps() -> Floats:
    """The step sizes of each round."""
    return np.linspace(HOT, COLD, _ROUNDS_TO_SETTLE * _ROUND_OF_STEPS).reshape(
        _ROUNDS_TO_SETTLE, -1
    )


def _sample(count: int) -> Integers:
    return neighbours.evenly_spaced(count, MOST_MAPPED)


def _kept_by(points: Floats, embedding: Floats) -> float:
    rows = _sample(len(points))
    return neighbours.share_kept(neighbours.comparable(embedding[rows]), points[rows])


def _as_projection(found: Map, count: int) -> Projection:
    points = np.full((count, 2), np.nan, np.float32)
    points[neighbours.evenly_spaced(count, len(found.points))] = found.points
    return Projection(points, "map", found.kept)
