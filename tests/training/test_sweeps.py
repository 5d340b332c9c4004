from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import LocalCluster

from gcnviz.errors import UserError
from gcnviz.settings import Settings
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.recipes import LINKS
from gcnviz.training.scores import score_seed
from gcnviz.training.sweeps.sweep import Sweep, Variant, executor_for, variants

GRAPH = CATALOGUE["digits"].load({})
SHORT = Settings(epochs=10)
PAIR = [SHORT, LINKS.updated({"epochs": 5})]


def sweep_of(settings, seeds):
    return Sweep([Variant(GRAPH, each) for each in settings], seeds)


def swept(executor, settings=PAIR):
    sweep = sweep_of(settings, seeds=2)
    sweep.run(executor)
    return sweep.summaries()


def test_the_order_makes_a_variant_only_of_chebyshev():
    found = variants(
        {"model": ["chebyshev", "gcn"], "order": ["3", "2"]},
        lambda _: GRAPH,
        lambda _, chosen: SHORT.updated(chosen),
    )
    assert [(each.settings.model, each.settings.order) for each in found] == [
        ("chebyshev", 3),
        ("chebyshev", 2),
        ("gcn", 2),
    ]


def test_a_seed_gives_the_same_result_alone_on_threads_in_processes_and_on_a_dask_cluster():
    alone = [
        [score_seed(GRAPH, each.updated({"seed": seed})).test for seed in (0, 1)] for each in PAIR
    ]
    assert alone[0][0] != alone[0][1]
    with ThreadPoolExecutor(2) as threads:
        assert [each.runs for each in swept(threads)] == alone
    with executor_for(workers=1) as processes:
        assert [each.runs for each in swept(processes)] == alone
    with (
        LocalCluster(
            n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        executor_for(scheduler=cluster.scheduler_address) as dask,
    ):
        assert [each.runs for each in swept(dask)] == alone


def test_a_failed_run_is_reported_and_the_others_are_kept():
    with ThreadPoolExecutor(1) as threads:
        good, bad = swept(threads, [SHORT, SHORT.updated({"learning_rate": 1e30})])
    assert (len(good.runs), good.failures) == (2, [])
    assert (bad.runs, bad.mean, len(bad.failures)) == ([], None, 2)
    assert "NaN" in bad.failures[0]


def test_a_cancelled_sweep_keeps_its_results_and_can_go_on():
    sweep = sweep_of([SHORT], seeds=6)
    with ThreadPoolExecutor(1) as threads:
        sweep.run(threads, lambda: not sweep.done)
        (early,) = sweep.summaries()
        sweep.run(threads)
    assert 0 < len(early.runs) < 6 == sweep.done
    assert sweep.summaries()[0].runs[: len(early.runs)] == early.runs


def test_a_sweep_too_large_to_finish_is_refused():
    with pytest.raises(UserError, match="over 10,000 runs"):
        sweep_of(PAIR, seeds=10_000)
