"""The list of a visitor's runs, within a budget of bytes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from gcnviz.graphs.graph import Dataset, whole_graph
from gcnviz.live.learner import Learner
from gcnviz.settings import Settings
from gcnviz.training.run import Run
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.training.run_names import names_of

Purpose = Literal["train", "race", "coarsening", "fit"]
_NUMBERS = count(1)
_UNLISTED = {"race": "a racer", "coarsening": "a coarsening", "fit": "a fitted filter"}


@dataclass(eq=False)
class KeptRun:
    """A run, and what is needed to come back to it.

    Attributes:
        data: that of `document`, or one graph of its set.
        variant: whatever else decides the run, besides its data and its settings.
        name: what the visitor calls it, if anything.
        number: is higher for a later run.
    """

    purpose: Purpose
    document: Document
    data: Dataset
    learner: Learner
    variant: str = ""
    name: str = ""
    number: int = field(default_factory=lambda: next(_NUMBERS))

    @property
    def run(self) -> Run:
        return self.learner.run

    @property
    def is_pinned(self) -> bool:
        return self.learner.is_pinned

    @property
    def settings(self) -> Settings:
        return self.run.settings

    def can_be_shown_with(self, data: Dataset) -> bool:
        """Two scripts may scale one graph's features, or split it, in different ways."""
        if self.data.content_key == data.content_key:
            return True
        own, other = whole_graph(self.data), whole_graph(data)
        is_same_graph = own.structure_key == other.structure_key and own.names == other.names
        return self.run.is_recorded and is_same_graph and self.data.names == data.names


def names_in(entries: list[KeptRun]) -> dict[KeptRun, str]:
    found = names_of([(each.document, each.run, each.name) for each in entries])
    return dict(zip(entries, found, strict=True))


class KeptRuns:
    """Every run that is open or has trained, from the oldest. The server's thread may `fit` it."""

    def __init__(self) -> None:
        self.entries: list[KeptRun] = []
        self._dropped: list[str] = []
        self._lock = threading.RLock()

    @property
    def listed(self) -> list[KeptRun]:
        """Those of Train and Layers. The others come back with their settings."""
        return [each for each in self.entries if each.purpose == "train"]

    @property
    def size(self) -> int:
        return sum(each.run.size for each in self._in_the_budget())

    def add(self, entry: KeptRun) -> KeptRun:
        with self._lock:
            self.entries = sorted([*self.entries, entry], key=lambda each: each.number)
        return entry

    def remove(self, entry: KeptRun) -> None:
        with self._lock:
            self.entries = [each for each in self.entries if each is not entry]

    def put_down(self, entry: KeptRun) -> None:
        """A run that was never trained is not worth a place, unless the visitor has marked it."""
        entry.learner.rest()
        if not (entry.run.epoch or entry.run.is_recorded or entry.name or entry.is_pinned):
            self.remove(entry)

    def fit(self, budget: int, is_open: Callable[[KeptRun], bool]) -> None:
        """Thin the old runs, and then drop them. Pinned and open ones are only ever thinned."""
        if self.size <= budget:
            return
        with self._lock:
            held = [each for each in self._in_the_budget() if is_open(each) or each.is_pinned]
            spare = [each for each in self._in_the_budget() if each not in held]
            self._thin(spare, budget)
            # Dropping is no use if thinning the held runs can make the room.
            while spare and sum(each.run.least_size for each in [*held, *spare]) > budget:
                oldest = spare.pop(0)
                self._dropped.append(self._described(oldest))
                self.remove(oldest)
            self._thin(held, budget)

    def take_dropped(self) -> list[str]:
        """Describe the runs that have had to go since the visitor was last told."""
        with self._lock:
            dropped, self._dropped = self._dropped, []
        return dropped

    def _in_the_budget(self) -> list[KeptRun]:
        """A recording is part of the file that was opened, and cannot be made again."""
        return [each for each in self.entries if not each.run.is_recorded]

    def _thin(self, entries: list[KeptRun], budget: int) -> None:
        """Each loses half of its epochs in turn, from the oldest."""
        while entries:
            thinner = []
            for entry in entries:
                if self.size <= budget:
                    return
                if entry.learner.thin():
                    thinner.append(entry)
            entries = thinner

    def _described(self, entry: KeptRun) -> str:
        if entry.purpose == "train":
            return f"the run “{names_in(self.listed)[entry]}”"
        return f"{_UNLISTED[entry.purpose]} on {entry.document.title}"
