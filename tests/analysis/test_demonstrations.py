import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest

from gcnviz.analysis.shuffling import shuffle
from gcnviz.analysis.stencil import stencil_fits
from gcnviz.analysis.verdict import mcnemar, verdict
from gcnviz.analysis.worked_example import GROUPINGS, SETS, pool_globally, pool_in_pairs
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.generators import pixel_grid, star
from gcnviz.graphs.layout import laid_out
from gcnviz.settings import Settings
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.run import Metrics, Problem, Run, Snapshot
from gcnviz.training.splits import Split
from tests.examples import KARATE, named_edges


@pytest.mark.parametrize(("rule", "results"), [("sum", [0, 0]), ("mean", [0, 0]), ("max", [3, 30])])
def test_the_worked_example_under_global_pooling(rule, results):
    assert [pool_globally(values, rule).value for values in SETS] == results


def test_the_worked_example_depends_on_the_grouping():
    results = [[pool_in_pairs(values, grouping).value for values in SETS] for grouping in GROUPINGS]
    assert results == [[5, 50], [3, 30], [2, 20]]


def test_a_stencil_fits_every_inner_pixel_and_nothing_irregular():
    assert stencil_fits(pixel_grid(4)).tolist() == [5, 6, 9, 10]
    assert not len(stencil_fits(KARATE))
    assert not len(stencil_fits(star(8, 1)))


def test_shuffling_changes_the_matrix_and_neither_the_spectrum_nor_any_output():
    result = shuffle(laid_out(KARATE), order_seed=1, layout_seed=1)
    assert (result.graph.adjacency != KARATE.adjacency).nnz > 0
    assert named_edges(result.graph) == named_edges(KARATE)
    assert_allclose(lowest(result.graph, 34).values, lowest(KARATE, 34).values, atol=1e-12)
    order = [int(name) for name in result.graph.names]
    assert_allclose(result.output_after, result.output_before[order], atol=1e-6)
    assert result.largest_change < 1e-6 < np.ptp(result.output_before)


def test_mcnemars_test_is_a_binomial_test_on_the_disagreements():
    one, other = np.arange(40) >= 3, np.arange(40) < 28
    assert mcnemar(one, other) == pytest.approx(binomtest(3, 15).pvalue)
    assert mcnemar(one, one) == 1


def run_with(pooling, right, validation=0.5):
    rows = np.arange(100)
    problem = Problem("accuracy", Split(rows[:0], rows[:0], rows), Classes(0 * rows, ("a", "b")))
    run = Run(Settings(pooling=pooling), problem)
    scores = {"validation": validation, "test": right / 100}
    run.record(Metrics(scores, scores), Snapshot(0, np.eye(2)[(rows >= right) * 1], {}))
    return run


def test_the_verdict_shows_a_tie_as_a_tie_and_a_win_for_either_side():
    assert verdict([run_with("sum", 90), run_with("diffpool", 93)]).startswith(
        "No clear difference"
    )
    assert verdict([run_with("sum", 70), run_with("diffpool", 93)]).startswith("Ahead: diffpool")
    assert verdict([run_with("sum", 93), run_with("diffpool", 70)]).startswith("Ahead: sum")


def test_the_verdict_picks_each_sides_best_on_validation():
    runs = [run_with("sum", 99, 0.6), run_with("mean", 70, 0.8), run_with("diffpool", 93)]
    assert verdict(runs).startswith("Ahead: diffpool, over mean")
