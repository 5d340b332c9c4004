"""A comparison in the app: what to run, the commands that repeat it, and the run itself."""

import shlex
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field, replace

from gcnviz.analysis.outcomes.comparison import labels_of, results_table
from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.long_work import WHILE_WAITING, one_at_a_time
from gcnviz.settings import FLAGS, SETTINGS, Settings, Task
from gcnviz.settings.option import Value
from gcnviz.training.splits import labels_to_spare
from gcnviz.training.sweeps.sweep import Scores, Sweep, Variant, executor_for, variants
from gcnviz.training.tables.contenders import Contender
from gcnviz.ui.session.documents import Document
from gcnviz.wording import counted

Axes = tuple[tuple[str, str], ...]
"""Names of settings or of a generator's parameters, each with a comma list of values."""


@dataclass(frozen=True)
class Plan:
    """Each grid varies some settings along its axes. With `names`, each is one named pooling.

    With `contenders`, each is one of those.
    """

    document: Document = field(compare=False)
    grids: tuple[tuple[Settings, Axes], ...]
    seeds: int = 1
    names: tuple[str, ...] = ()
    contenders: tuple[Contender, ...] = ()


class Comparison:
    """A sweep that runs on a thread until it is done, cancelled or unwatched.

    `left_out` says which of the plan's rows are not run, and why.
    """

    def __init__(self, plan: Plan, scores: Scores) -> None:
        document, self.plan = plan.document, plan
        self.name = document.catalogue_name or ""
        spared = [_with_labels_to_spare(document, *grid) for grid in plan.grids]
        grids = [(base, axes) for (base, _), (axes, _) in zip(plan.grids, spared, strict=True)]
        self.left_out = " ".join(dict.fromkeys(reason for _, reason in spared if reason))
        found = [each for grid in grids for each in _variants(document, *grid)]
        named = [{"pooling": str(name)} for name in plan.names]
        self.commands = [_command(document, *grid, plan.seeds) for grid in grids]
        if plan.contenders:  # No command runs the baselines.
            pairs = zip(found, plan.contenders, strict=True)
            found = [replace(variant, job=contender) for variant, contender in pairs]
            named = [{"model": each.name, "reads": str(each.reads)} for each in plan.contenders]
            self.name, self.commands = "", []
        self.sweep = Sweep(found, plan.seeds, scores)
        self.labels = named or labels_of(self.sweep.summaries())
        self.is_running = self.is_waiting = self.is_cut_off = False
        self._is_cancelled = False

    def start(self, is_watching: Callable[[], bool]) -> None:
        def should_go_on() -> bool:
            self.is_cut_off = not (self._is_cancelled or is_watching())
            return not (self._is_cancelled or self.is_cut_off)

        def wait_or_give_up() -> None:
            if not should_go_on():
                raise CancelledError

        def work() -> None:
            WHILE_WAITING.set(wait_or_give_up)
            try:
                with suppress(CancelledError), one_at_a_time("a comparison"):
                    self.is_waiting = False
                    with executor_for(each_needs=self.sweep.worker_bytes, yields=True) as executor:
                        self.sweep.run(executor, should_go_on)
            finally:
                self.is_running = self.is_waiting = False

        if not self.is_running:
            self.is_running = self.is_waiting = True
            self._is_cancelled = self.is_cut_off = False
            threading.Thread(target=work, daemon=True).start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def as_csv(self) -> str:
        table = results_table(self.name, self.sweep.summaries(), self.labels)
        if self.commands:
            table["command"] = " && ".join(self.commands)
        return str(table.to_csv(index=False))


@dataclass
class Comparisons:
    """The scores of all of a visitor's runs, and the one comparison that may be running."""

    scores: Scores = field(default_factory=dict)
    latest: Comparison | None = None

    def of(self, plan: Plan) -> Comparison:
        if latest := self.latest:
            is_same_data = latest.plan.document.data.content_key == plan.document.data.content_key
            if is_same_data and latest.plan == plan:
                return latest
            latest.cancel()
        self.latest = Comparison(plan, self.scores)
        return self.latest


def _with_labels_to_spare(document: Document, base: Settings, axes: Axes) -> tuple[Axes, str]:
    """Take out the numbers of labels that a class cannot give, and say why."""
    graph, asked = document.data, dict(axes).get("labels_per_class")
    if not (asked and isinstance(graph, Graph) and base.task is Task.NODE_CLASSIFICATION):
        return axes, ""
    classes = classes_of(graph.nodes, base.target or graph.target)
    if not classes.sizes.any():
        return axes, ""
    most, option = labels_to_spare(graph, classes, base), SETTINGS["labels_per_class"]
    counts = [int(option.parse("labels_per_class", each)) for each in asked.split(",")]
    if max(counts) <= most:
        return axes, ""
    reason = f"one class can spare only {counted(most, 'label')} for training"
    if min(counts) > most:
        raise UserError(f"No row can be run, as {reason}; ask for fewer.")
    spared = ",".join(str(count) for count in counts if count <= most)
    dropped = ", ".join(str(count) for count in counts if count > most)
    kept = dict(axes) | {"labels_per_class": spared}
    return tuple(kept.items()), f"The rows for {dropped} labels are left out, as {reason}."


def _variants(document: Document, base: Settings, axes: Axes) -> list[Variant]:
    def data_for(parameters: dict[str, Value]) -> Dataset:
        if not (parameters and (source := document.source)):
            return document.data
        return Document.of(replace(source, choices=source.parameters | parameters), None).data

    lists = {name: values.split(",") for name, values in axes}
    return variants(lists, data_for, lambda _, chosen: document.changed(base, chosen))


def _command(document: Document, base: Settings, axes: Axes, seeds: int) -> str:
    source = document.source
    words = ["gcnviz", "compare", source.name if source else "FILE"]
    if source and source.nodes:
        words += ["--nodes", source.nodes.name]
    for name, value in {**document.choices_for(base), **dict(axes)}.items():
        flag = f"--{name.replace('_', '-')}"
        words += [flag, value] if name in FLAGS else ["--set", f"{name}={value}"]
    return shlex.join([*words, "--seeds", str(seeds)])
