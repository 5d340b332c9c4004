"""A comparison in the app: what to run, the commands that repeat it, and the run itself."""

import shlex
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from gcnviz.analysis.comparison import labels_of, results_table
from gcnviz.graphs.graph import Dataset
from gcnviz.live.turns import processes_turn, yield_to_live_views
from gcnviz.settings import FLAGS, Settings
from gcnviz.settings.option import Value
from gcnviz.training.sweeps.sweep import Sweep, Variant, executor_for, variants
from gcnviz.ui.session.documents import Document

Axes = tuple[tuple[str, str], ...]
"""Names of settings or of a generator's parameters, each with a comma list of values."""


@dataclass(frozen=True)
class Plan:
    """Each grid varies some settings along its axes. With `names`, each is one named pooling."""

    document: Document = field(compare=False)
    grids: tuple[tuple[Settings, Axes], ...]
    seeds: int
    names: tuple[str, ...] = ()


class Comparison:
    """A sweep that runs on a thread until it is done, cancelled or unwatched."""

    def __init__(self, plan: Plan) -> None:
        document = plan.document
        self.name = document.catalogue_name or ""
        found = [each for grid in plan.grids for each in _variants(document, *grid)]
        self.sweep = Sweep(found, plan.seeds)
        named = [{"pooling": str(name)} for name in plan.names]
        self.labels = named or labels_of(self.sweep.summaries())
        self.commands = [_command(document, *grid, plan.seeds) for grid in plan.grids]
        self.is_running = self.is_waiting = False
        self._is_cancelled = False

    def start(self, is_watching: Callable[[], bool]) -> None:
        def should_go_on() -> bool:
            return is_watching() and not self._is_cancelled

        def work() -> None:
            try:
                with processes_turn(should_go_on) as is_ours:
                    self.is_waiting = False
                    if is_ours:
                        with executor_for(prepare=yield_to_live_views) as executor:
                            self.sweep.run(executor, should_go_on)
            finally:
                self.is_running = False

        if not self.is_running:
            self.is_running, self.is_waiting, self._is_cancelled = True, True, False
            threading.Thread(target=work, daemon=True).start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def as_csv(self) -> str:
        table = results_table(self.name, self.sweep.summaries(), self.labels)
        return str(table.assign(command=" && ".join(self.commands)).to_csv(index=False))


def _variants(document: Document, base: Settings, axes: Axes) -> list[Variant]:
    def data_for(parameters: dict[str, Value]) -> Dataset:
        if not (parameters and (source := document.source)):
            return document.data
        return Document.of(replace(source, choices=source.parameters | parameters), None).data

    lists = {name: values.split(",") for name, values in axes}
    return variants(lists, data_for, lambda _, chosen: base.updated(chosen))


def _command(document: Document, base: Settings, axes: Axes, seeds: int) -> str:
    source = document.source
    words = ["gcnviz", "compare", source.name if source else "FILE"]
    if source and source.nodes:
        words += ["--nodes", source.nodes.name]
    for name, value in {**document.choices_for(base), **dict(axes)}.items():
        flag = f"--{name.replace('_', '-')}"
        words += [flag, value] if name in FLAGS else ["--set", f"{name}={value}"]
    return shlex.join([*words, "--seeds", str(seeds)])
