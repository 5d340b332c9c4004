"""Many runs, over settings and seeds, through a standard executor."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from math import prod

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset
from gcnviz.long_work import processes
from gcnviz.settings import SETTINGS, Settings
from gcnviz.settings.option import Value
from gcnviz.training.memory import memory_needed, unclaimed_bytes
from gcnviz.training.scores import Score, Summary, score_seed, summarize
from gcnviz.training.splits import seeds_of

MOST_RUNS = 10_000
_MOST_DEFAULT_WORKERS = 8
_BYTES_OF_A_WORKER = 400e6
Job = Callable[[Dataset, Settings], Score]


@dataclass(frozen=True)
class Variant:
    """One row of a comparison. `parameters` are those of a generator that are being varied."""

    data: Dataset = field(compare=False)
    settings: Settings
    parameters: tuple[tuple[str, str], ...] = ()
    job: Job = score_seed


def variants(
    axes: Mapping[str, Sequence[Value]],
    data_for: Callable[[dict[str, Value]], Dataset],
    settings_for: Callable[[Dataset, dict[str, Value]], Settings],
) -> list[Variant]:
    """Return every combination once. An axis is a setting, or else a generator's parameter."""
    if prod(map(len, axes.values())) > MOST_RUNS:
        raise UserError(f"That is over {MOST_RUNS:,} combinations; give fewer values.")
    load = cache(lambda parameters: data_for(dict(parameters)))
    found = []
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        parameters = tuple((k, str(v).strip()) for k, v in chosen.items() if k not in SETTINGS)
        data = load(parameters)
        settings = settings_for(data, {k: v for k, v in chosen.items() if k in SETTINGS})
        settings = settings.updated({name: SETTINGS[name].default for name in settings.idle})
        found.append(Variant(data, settings, parameters))
    return list(dict.fromkeys(found))


@contextmanager
def executor_for(
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    each_needs: float = 1,
    yields: bool = False,
) -> Iterator[Executor]:
    """Yield local processes, or a Dask cluster's executor. Leaving stops whatever still runs.

    There are no more processes than there is memory for. They have low priority if it `yields`.
    """
    if scheduler is None:
        asked = workers or min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS)
        count = max(min(asked, int(unclaimed_bytes() // each_needs)), 1)
        pool = processes(count, yields=yields)
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)
        return
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            "--scheduler needs Dask; install gcnviz with the extra 'cluster'."
        ) from None
    try:
        client = Client(scheduler, timeout="10s")
    except (OSError, ValueError):
        raise UserError(f"No Dask scheduler answers at {scheduler}; check the address.") from None
    with client:
        yield client.get_executor(pure=False)


Scores = dict[tuple[str, Settings, Job], Score]
"""The finished runs, by their data's `content_key`, their settings and their job."""


class Sweep:
    """Each variant, repeated `seeds` times. Its summaries can be read while it runs.

    Sweeps that share their `scores` never repeat one another's runs.
    """

    def __init__(
        self, variants: Sequence[Variant], seeds: int, scores: Scores | None = None
    ) -> None:
        self.variants, self._scores = variants, {} if scores is None else scores
        self.total = seeds * sum(each.settings.folds or 1 for each in variants)
        if self.total > MOST_RUNS:
            raise UserError(f"That is over {MOST_RUNS:,} runs; give fewer values or seeds.")
        self._runs = {
            (repeat, number): (variant.data.content_key, settings, variant.job)
            for number, variant in enumerate(variants)
            for repeat, settings in enumerate(seeds_of(variant.settings, seeds))
        }
        self._failures: dict[tuple[int, int], str] = {}

    @property
    def done(self) -> int:
        return len(self._outcomes())

    @property
    def worker_bytes(self) -> float:
        """What a process needs for the largest of its runs."""
        largest = max(memory_needed(each.data, each.settings) for each in self.variants)
        return _BYTES_OF_A_WORKER + largest

    def run(self, executor: Executor, should_go_on: Callable[[], bool] = lambda: True) -> None:
        """Run the first seed of every variant first, so that the picture forms early.

        After an interruption, it runs only what is missing.
        """
        pending = {}
        for key in sorted(self._runs.keys() - self._outcomes().keys()):
            _, settings, job = self._runs[key]
            pending[executor.submit(job, self.variants[key[1]].data, settings)] = key
        while pending and should_go_on():
            for future in wait(pending, 0.2, FIRST_COMPLETED).done:
                key, outcome = pending.pop(future), _outcome(future)
                if isinstance(outcome, str):
                    self._failures[key] = outcome
                else:
                    self._scores[self._runs[key]] = outcome

    def summaries(self) -> list[Summary]:
        outcomes = sorted(self._outcomes().items())
        return [
            replace(
                summarize(variant.settings, [each for (_, k), each in outcomes if k == number]),
                parameters=dict(variant.parameters),
            )
            for number, variant in enumerate(self.variants)
        ]

    def _outcomes(self) -> dict[tuple[int, int], Score | str]:
        scored = {key: self._scores[run] for key, run in self._runs.items() if run in self._scores}
        return {**self._failures, **scored}


def _outcome(future: Future[Score]) -> Score | str:
    """A run that failed becomes a sentence, and the others are kept."""
    try:
        return future.result()
    except UserError as error:
        return str(error)
    except Exception as error:
        return f"The run stopped with {type(error).__name__}; it may have run out of memory."
