"""What the Compare page runs: its presets, the command that repeats one, and the run itself."""

import shlex
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gcnviz.analysis.comparison import results_table
from gcnviz.settings import Model, Settings, Task, Value
from gcnviz.sources.papers import TABLE_3_GRAPHS
from gcnviz.training.sweeps import Sweep, executor_for, variants
from gcnviz.ui.documents import Document

_FLAGS = ("task", "target", "model", "order", "layers", "hidden", "head", "pooling", "epochs")


@dataclass(frozen=True)
class Preset:
    """`axes` are comma lists. With `graphs` it runs on one of those, and else on the open data."""

    story: str
    axes: Mapping[str, str]
    graphs: tuple[str, ...] = ()
    fixed: Mapping[str, Value] = field(default_factory=dict)


PRESETS = {
    "Depth": Preset(
        "Deep stacks blur the nodes together; residual connections keep them apart for longer.",
        {"layers": "1,2,3,4,5,6,7,8,9,10", "residual": "no,yes"},
    ),
    "Labels per class": Preset(
        "The fewer the labels, the more the edges are worth.",
        {"labels_per_class": "1,2,5,10,20", "model": "gcn,mlp"},
        fixed={"task": Task.NODE_CLASSIFICATION},
    ),
    "Edge heads": Preset(
        "concat has one term for each end, so it cannot say that two nodes are alike.",
        {"head": "dot,concat,multi-head"},
        fixed={"task": Task.LINK_PREDICTION},
    ),
    "Table 3": Preset(
        "The seven layers of Kipf and Welling (2017), beside their figures.",
        {"model": ",".join(Model), "order": "3,2"},
        TABLE_3_GRAPHS,
    ),
    "Texas": Preset(
        "Linked pages here are mostly of different kinds, so averaging neighbours hurts.",
        {"model": "gcn,first-order,mlp"},
        ("texas", "wisconsin"),
    ),
}


class Comparison:
    """A sweep of `base` over `axes`, which runs on a thread until done, cancelled or unwatched."""

    def __init__(
        self, document: Document, base: Settings, axes: Mapping[str, str], seeds: int
    ) -> None:
        self.name = document.catalogue_name or ""
        lists = {name: values.split(",") for name, values in axes.items()}
        self.sweep = Sweep(document.data, variants(base.updated, lists), seeds)
        self.command = _command(document, base, axes, seeds)
        self.is_running = False
        self._is_cancelled = False

    def start(self, is_watching: Callable[[], bool]) -> None:
        def work() -> None:
            try:
                with executor_for() as executor:
                    self.sweep.run(executor, lambda: is_watching() and not self._is_cancelled)
            finally:
                self.is_running = False

        if not self.is_running:
            self.is_running, self._is_cancelled = True, False
            threading.Thread(target=work, daemon=True).start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def as_csv(self) -> str:
        table = results_table(self.name, self.sweep.summaries())
        return str(table.assign(command=self.command).to_csv(index=False))


def _command(document: Document, base: Settings, axes: Mapping[str, str], seeds: int) -> str:
    source = document.source
    words = ["gcnviz", "compare", source.name if source else "FILE"]
    if source and source.nodes:
        words += ["--nodes", source.nodes.name]
    for name, value in {**document.choices_for(base), **axes}.items():
        words += [f"--{name}", value] if name in _FLAGS else ["--set", f"{name}={value}"]
    return shlex.join([*words, "--seeds", str(seeds)])
