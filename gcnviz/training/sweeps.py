"""Many runs, over settings and seeds, through a standard executor."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

from loky import ProcessPoolExecutor

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset
from gcnviz.settings import Model, Settings, Value
from gcnviz.training.scores import Score, Summary, score_seed, summarize

MOST_RUNS = 10_000
_MOST_DEFAULT_WORKERS = 8


def variants(
    base: Callable[[Mapping[str, Value]], Settings], axes: Mapping[str, Sequence[Value]]
) -> list[Settings]:
    """Return every combination once. The order K is no difference outside a Chebyshev model."""
    found: dict[Settings, None] = {}
    for values in product(*axes.values()):
        settings = base(dict(zip(axes, values, strict=True)))
        if settings.model is not Model.CHEBYSHEV:
            settings = replace(settings, order=Settings.order)
        found[settings] = None
        if len(found) > MOST_RUNS:
            raise UserError(f"That is over {MOST_RUNS:,} combinations; give fewer values.")
    return list(found)


@contextmanager
def executor_for(workers: int | None = None, scheduler: str | None = None) -> Iterator[Executor]:
    """Yield local processes, or a Dask cluster's executor. Leaving stops whatever still runs."""
    if scheduler is None:
        pool = ProcessPoolExecutor(workers or min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS))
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


class Sweep:
    """Each variant with `seeds` seeds. Its summaries can be read while it runs."""

    def __init__(self, data: Dataset, variants: Sequence[Settings], seeds: int) -> None:
        self.variants, self.total = variants, len(variants) * seeds
        if self.total > MOST_RUNS:
            raise UserError(f"That is over {MOST_RUNS:,} runs; give fewer values or seeds.")
        self._data, self._seeds = data, seeds
        self._outcomes: dict[tuple[int, int], Score | str] = {}

    @property
    def done(self) -> int:
        return len(self._outcomes)

    def run(self, executor: Executor, should_go_on: Callable[[], bool] = lambda: True) -> None:
        """Run the first seed of every variant first, so that the picture forms early.

        After an interruption, it runs only what is missing.
        """
        pending: dict[Future[Score], tuple[int, int]] = {}
        for repeat, (variant, settings) in product(range(self._seeds), enumerate(self.variants)):
            if (variant, repeat) in self._outcomes:
                continue
            seeded = replace(settings, seed=(settings.seed + repeat) % 2**31)
            pending[executor.submit(score_seed, self._data, seeded)] = (variant, repeat)
        while pending and should_go_on():
            for future in wait(pending, 0.2, FIRST_COMPLETED).done:
                self._outcomes[pending.pop(future)] = _outcome(future)

    def summaries(self) -> list[Summary]:
        outcomes = self._outcomes.copy()
        return [
            summarize(
                settings,
                [outcomes[variant, k] for k in range(self._seeds) if (variant, k) in outcomes],
            )
            for variant, settings in enumerate(self.variants)
        ]


def _outcome(future: Future[Score]) -> Score | str:
    """A run that failed becomes a sentence, and the others are kept."""
    try:
        return future.result()
    except UserError as error:
        return str(error)
    except Exception as error:
        return f"The run stopped with {type(error).__name__}; it may have run out of memory."
