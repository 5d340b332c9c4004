"""Which of a visitor's runs are open, and whether a change continues one or starts another."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.live.budget import JOINING, KEEPERS
from gcnviz.live.learner import Learner, Recipe
from gcnviz.live.player import Player
from gcnviz.live.sharing import Build
from gcnviz.settings import Inputs, Settings
from gcnviz.settings.models import MLP
from gcnviz.settings.poolings import SUM
from gcnviz.training.run import SNAPSHOT_BUDGET, Run
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.training.kept_runs import KeptRun, KeptRuns, Purpose, names_in

_RACER_BUDGET = SNAPSHOT_BUDGET // 4
_FREE_TO_CHANGE = ("learning_rate", "link_weight", "entropy_weight", "device")


@dataclass(frozen=True)
class Wanted:
    """A run that a page asks for. Its fields are those of a `KeptRun`."""

    purpose: Purpose
    document: Document
    data: Dataset
    settings: Settings
    build: Build
    variant: str = ""

    @classmethod
    def on(cls, document: Document, settings: Settings, purpose: Purpose = "train") -> "Wanted":
        """A network of these settings on all of the document's data."""
        settings = settings.as_they_stand
        budget = _RACER_BUDGET if purpose == "race" else SNAPSHOT_BUDGET
        build = partial(trainer_for, document.data, settings, budget)
        return cls(purpose, document, document.data, settings, build)

    @property
    def recipe(self) -> Recipe:
        """Nothing that comes of a user's file is shared with another visitor."""
        if self.document.is_private:
            return Recipe(self.build)
        data = (self.document.family, self.data.content_key, self.variant)
        return Recipe(self.build, (self.purpose, data, self.settings))

    def shares_data_with(self, entry: KeptRun) -> bool:
        own = (self.purpose, self.data.content_key, self.variant)
        return own == (entry.purpose, entry.data.content_key, entry.variant)

    def is_met_by(self, entry: KeptRun) -> bool:
        is_ours = not entry.run.is_recorded
        return is_ours and self.shares_data_with(entry) and entry.settings == self.settings


class LiveRuns:
    """A player for each purpose, over runs from the `kept` list.

    Attributes:
        current: the run that Train and Layers last showed.
        beside: the one next to it.
        asked_beside: the settings of one that a link wants there, until a page has shown it.
        news: what has become of a run, until the visitor has been told.
    """

    def __init__(self, is_watching: Callable[[], bool]) -> None:
        self.is_watching, self.kept = is_watching, KeptRuns()
        self.current: KeptRun | None = None
        self.beside: KeptRun | None = None
        self.asked_beside: Settings | None = None
        self.news = ""
        self._shown: dict[Purpose, tuple[list[KeptRun], Player]] = {}
        self._set_aside: set[int] = set()
        self._was_set_open = False
        with JOINING:
            KEEPERS.add(self)

    @property
    def size(self) -> int:
        return self.kept.size

    def fit(self, budget: int) -> None:
        """Keep within a budget. While the tab is away, no run holds on to its trainer."""
        self.kept.fit(budget, self._is_open)
        for entry in self.kept.entries:
            if not (self._is_open(entry) and self.is_watching()):
                entry.learner.rest()

    def training(self, document: Document, settings: Settings, *, has_contrast: bool) -> Player:
        """The player of Train and Layers. With `has_contrast`, an MLP trains beside the model."""
        before = self.current
        if recording := document.recording:
            new = KeptRun("train", document, document.data, Learner(recording))
            entry = self.find(document, settings) or self.kept.add(new)
        else:
            entry = self._entry(Wanted.on(document, settings), [before] if before else [])
        self.current = entry
        partner = self._partner(entry, has_contrast)
        # A run on other data stays beside, for when that data is opened again.
        if partner or self.partner_on(entry.data):
            self.beside = partner
        player = self._show("train", [entry], partner)
        if before and before not in (entry, partner):
            self.kept.put_down(before)
        # The list appears with the second run, and from then on it speaks for itself.
        is_new = before is not entry and not entry.run.epoch
        if is_new and before and before in (names := self.names()) and len(names) == 2:
            self.news = f"This is a new run. The one before is kept, as “{names[before]}”."
        return player

    def player(self, wanted: Sequence[Wanted]) -> Player:
        """The player of any other page's runs, which are all for one purpose."""
        purpose = wanted[0].purpose
        before = self._shown[purpose][0] if purpose in self._shown else []
        was_playing = purpose in self._shown and self._shown[purpose][1].is_playing
        entries = [self._entry(each, before) for each in wanted]
        player = self._show(purpose, entries)
        # A race goes on when a racer joins or leaves it.
        if was_playing and entries != before and any(each in before for each in entries):
            player.play()
        return player

    def title_of(self, player: Player) -> str:
        """That of the data which one of the open players trains on."""
        return next(
            entries[0].document.title for entries, each in self._shown.values() if each is player
        )

    def names(self) -> dict[KeptRun, str]:
        """Those of the listed runs that are not set aside."""
        return names_in([each for each in self.kept.listed if each.number not in self._set_aside])

    def likeness(self) -> Hashable:
        """What is equal for two visitors only if they have the same runs, under the same names.

        Those that are open may be at different epochs.
        """
        return tuple(
            (
                name,
                each.is_pinned,
                each.learner.shared or each.number,
                self._epoch_if_put_down(each),
            )
            for each, name in self.names().items()
        )

    def find(self, document: Document, settings: Settings) -> KeptRun | None:
        """The kept run that Train would show, if there is one. Nothing changes."""
        if document.recording:
            return next((e for e in self.kept.listed if e.run is document.recording), None)
        wanted = Wanted.on(document, settings)
        if self.current and wanted.is_met_by(self.current):
            return self.current
        return self._latest_like(wanted)

    def partner_on(self, data: Dataset) -> KeptRun | None:
        """The run beside the current one, while it is on this data."""
        partner = self.beside
        if partner and partner.can_be_shown_with(data):
            return partner if partner in self.kept.entries else None
        return None

    def choose(self, entry: KeptRun) -> None:
        """Choosing the run beside the current one swaps the two."""
        if self.beside is entry and self.current and self.partner_on(self.current.data):
            self.beside = self.current
        self.current = entry

    def remove(self, entry: KeptRun) -> None:
        if "train" in self._shown and entry in self._shown["train"][0]:
            self._close("train")
        if self.current is entry:
            self.current = None
        if self.beside is entry:
            self.beside = None
        self.kept.remove(entry)

    def set_aside(self) -> None:
        """Let every page start untrained, until the runs so far are taken back."""
        for purpose in list(self._shown):
            self._close(purpose)
        self.current = None
        self._set_aside = {each.number for each in self.kept.entries}

    def take_back(self) -> None:
        self._set_aside = set()

    def relabel(self, before: Document, after: Document, settings: Settings) -> None:
        """Go on with the new labels, if an edit has changed nothing else."""
        if not _has_only_other_labels(before.data, after.data) or self.find(after, settings):
            return
        for entry in (self.find(before, settings), self.partner_on(before.data)):
            if not (entry and entry.learner.can_train and entry.run.epoch):
                continue
            # Labels that cannot be trained on leave the run as it is, and Train says why.
            with suppress(UserError):
                if self._amend(entry, Wanted.on(after, entry.settings)):
                    self.news = "The run goes on with the new labels."

    def follow(self, data: Dataset, graph: Graph) -> None:
        """Pause what plays on data that is no longer open. `graph` is the one that is shown."""
        current: dict[Purpose, Dataset] = {"train": data, "fit": graph, "coarsening": graph}
        # While single graphs are open, the race has a set of its own.
        if isinstance(data, GraphSet) or self._was_set_open:
            current["race"] = data
        self._was_set_open = isinstance(data, GraphSet)
        for purpose, (entries, player) in self._shown.items():
            if purpose in current and entries[0].data.content_key != current[purpose].content_key:
                player.pause()

    def _epoch_if_put_down(self, entry: KeptRun) -> int | None:
        return None if entry in (self.current, self.partner_on(entry.data)) else entry.run.epoch

    def _is_open(self, entry: KeptRun) -> bool:
        is_shown = any(entry in entries for entries, _ in list(self._shown.values()))
        return is_shown or entry in (self.current, self.beside)

    def _partner(self, entry: KeptRun, has_contrast: bool) -> KeptRun | None:
        partner, asked = self.partner_on(entry.data), self.asked_beside
        self.asked_beside = None
        if has_contrast and entry.learner.can_train:
            if not entry.settings.model_record.reads_edges:
                return None
            blind = entry.document.changed(entry.settings, {"model": MLP.name})
            if not blind.pooling_record.is_global:  # A hierarchy would bring the edges back in.
                blind = replace(blind, pooling=SUM.name)
            if entry.document.is_private and blind.inputs is Inputs.IDENTITY:
                blind = replace(blind, inputs=Inputs.GIVEN)  # Without edges, a name tells nothing.
            blind = replace(blind, epochs=max(blind.epochs, entry.settings.epochs))
            partner = self._entry(Wanted.on(entry.document, blind), [partner] if partner else [])
        elif asked:
            partner = self._entry(Wanted.on(entry.document, asked), [])
        return None if partner is entry else partner

    def _entry(self, wanted: Wanted, before: Sequence[KeptRun]) -> KeptRun:
        """One of the runs that were open `before`, or a kept one, or else a new one."""
        before = [each for each in before if each in self.kept.entries]
        entry = next((each for each in before if wanted.is_met_by(each)), None)
        entry = entry or self._continued(wanted, before) or self._latest_like(wanted)
        if entry is None:
            for each in before:  # They make room for the new one, and wake if they are needed.
                each.learner.rest()
            learner = Learner.untrained(wanted.recipe)
            entry = KeptRun(wanted.purpose, wanted.document, wanted.data, learner, wanted.variant)
            self.kept.add(entry)
        entry.document, entry.data = wanted.document, wanted.data
        return entry

    def _continued(self, wanted: Wanted, before: Sequence[KeptRun]) -> KeptRun | None:
        for entry in before:
            earlier = entry.settings
            can_go_on = wanted.shares_data_with(entry) and _can_go_on(entry.run, wanted.settings)
            if can_go_on and self._amend(entry, wanted):
                self.news = _what_goes_on(earlier, wanted.settings)
                return entry
        return None

    def _latest_like(self, wanted: Wanted) -> KeptRun | None:
        at_hand = (each for each in self.kept.entries[::-1] if each.number not in self._set_aside)
        return next((each for each in at_hand if wanted.is_met_by(each)), None)

    def _amend(self, entry: KeptRun, wanted: Wanted) -> bool:
        if not entry.learner.amend(wanted.recipe):
            return False
        entry.document, entry.data = wanted.document, wanted.data
        return True

    def _show(
        self, purpose: Purpose, entries: list[KeptRun], beside: KeptRun | None = None
    ) -> Player:
        everyone = [*entries, beside] if beside else entries
        before, old = self._shown.get(purpose, ([], None))
        if old and before == everyone:
            return old
        for entry in everyone:
            self._set_aside.discard(entry.number)
        if old:
            old.close()
        for entry in before:
            if entry not in everyone:
                self.kept.put_down(entry)
        learners = [each.learner for each in entries]
        player = Player(learners, self.is_watching, beside.learner if beside else None)
        if old:
            player.speed = old.speed
        self._shown[purpose] = (everyone, player)
        return player

    def _close(self, purpose: Purpose) -> None:
        entries, player = self._shown.pop(purpose)
        player.close()
        for entry in entries:
            self.kept.put_down(entry)


def _can_go_on(run: Run, new: Settings) -> bool:
    """Whether the epochs so far can stand under the new settings. Patience 0 never runs out."""
    old = run.settings
    has_time = new.epochs >= min(old.epochs, run.epoch)
    is_as_patient = not new.patience or 0 < old.patience <= new.patience
    free = {name: getattr(old, name) for name in (*_FREE_TO_CHANGE, "epochs", "patience")}
    is_trained = run.epoch > 0 and not run.is_recorded
    return is_trained and has_time and is_as_patient and replace(new, **free) == old


def _what_goes_on(old: Settings, new: Settings) -> str:
    if old.learning_rate != new.learning_rate:
        return "The run goes on with the new learning rate."
    if (old.link_weight, old.entropy_weight) != (new.link_weight, new.entropy_weight):
        return "The run goes on with the new loss weights."
    return ""


def _has_only_other_labels(old: Dataset, new: Dataset) -> bool:
    """Painting keeps the very table of edges, as does adding a node, and no other change does."""
    if not (isinstance(old, Graph) and isinstance(new, Graph)):
        return False
    return (
        old.content_key != new.content_key
        and old.edges is new.edges
        and old.names == new.names
        and (old.feature_columns, old.column_kinds) == (new.feature_columns, new.column_kinds)
    )
