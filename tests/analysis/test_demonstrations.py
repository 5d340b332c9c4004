from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest, ttest_1samp

from gcnviz.analysis.demonstrations.shuffling import carried_over, shuffle
from gcnviz.analysis.demonstrations.stencil import stencil_fits
from gcnviz.analysis.demonstrations.worked_example import (
    PRESETS,
    parse,
    pool_globally,
    pool_in_groups,
    regrouped,
)
from gcnviz.analysis.outcomes.verdict import mcnemar, paired_t, verdict, verdict_over_seeds
from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.generators import pixel_grid, star
from gcnviz.graphs.layout import laid_out
from gcnviz.settings import Settings
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics, Run
from gcnviz.training.scores import Score, summarize
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.splits import Split
from tests.examples import KARATE, named_edges

SETS = PRESETS["The worked example"]


@pytest.mark.parametrize(("rule", "results"), [("sum", [0, 0]), ("mean", [0, 0]), ("max", [3, 30])])
def test_the_worked_example_under_global_pooling(rule, results):
    assert [pool_globally(parse(text), rule).value for text in SETS] == results


def test_the_worked_example_depends_on_the_grouping():
    texts, results = SETS, []
    for _ in range(3):
        results.append([pool_in_groups(parse(text)).value for text in texts])
        texts = [regrouped(text) for text in texts]
    assert results == [[5, 50], [3, 30], [2, 20]]


@pytest.mark.parametrize("rule", ["mean", "max", "sum"])
def test_each_global_pooling_has_a_preset_that_it_alone_confuses(rule):
    (pair,) = (sets for name, sets in PRESETS.items() if name.lower().startswith(rule))
    results = {
        r: {pool_globally(parse(text), r).value for text in pair} for r in ("mean", "max", "sum")
    }
    assert [r for r, values in results.items() if len(values) == 1] == [rule]
    assert len({pool_in_groups(parse(text)).value for text in pair}) == 2


@pytest.mark.parametrize("text", ["", "|", "a b", "1 nan", "1 2 3 4 5 6 7", "1e99"])
def test_a_set_that_is_not_a_few_numbers_is_refused(text):
    with pytest.raises(UserError, match="A set is 1 to 6 numbers"):
        parse(text)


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
    problem = Problem("accuracy", Split(rows[:0], rows[:1], rows), Classes(0 * rows, ("a", "b")))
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
    said = verdict(runs)
    assert said.startswith("Ahead: diffpool, over mean, with 93.0% against 70.0%")
    assert "Validation picked the two" in said
    assert said.endswith("although sum has 99.0% on the test.")
    assert "although" not in verdict([run_with("sum", 70, 0.6), *runs[1:]])


def test_the_verdict_says_when_two_are_level():
    said = verdict([run_with("sum", 90), run_with("top-k", 90)])
    assert said == "Level: sum and top-k both have 90.0% on this split's test graphs."


@pytest.mark.parametrize("count", [2, 3, 6])
def test_equal_differences_count_only_by_their_signs(count):
    differences = np.linspace(0.7, 0.9, count) + 0.1 - np.linspace(0.7, 0.9, count)
    assert paired_t(differences, 1 / 3) == pytest.approx(binomtest(count, count).pvalue)


def test_the_paired_test_is_students_and_overlap_makes_it_stricter():
    differences = np.array([0.03, 0.01, 0.04, -0.01, 0.05])
    assert paired_t(differences) == pytest.approx(ttest_1samp(differences, 0).pvalue)
    assert paired_t(differences, 1 / 3) > paired_t(differences)


@pytest.mark.parametrize(
    ("scores", "start"), [([0.95, 0.99, 0.97], "Ahead: diffpool"), ([0.9, 0.6, 0.8], "No clear")]
)
def test_the_verdict_over_seeds_needs_a_steady_lead(scores, start):
    def summary(pooling, tests):
        return summarize(
            Settings(pooling=pooling), [Score("accuracy", t, {}, t, {}, {}, 1, ()) for t in tests]
        )

    summaries = [summary("sum", [0.7, 0.72, 0.71]), summary("diffpool", scores)]
    assert verdict_over_seeds(summaries).startswith(start)


def test_the_renumbered_eigenvectors_give_the_spectrum_that_a_second_solve_does_or_say_not():
    spectrum, result = lowest(KARATE, 34), shuffle(KARATE, order_seed=1, layout_seed=0)
    values, doubt = carried_over(spectrum, result)
    assert_allclose(values, np.linalg.eigvalsh(laplacian(result.graph).toarray()), atol=1e-12)
    assert doubt < 1e-12
    assert carried_over(spectrum, replace(result, order=np.arange(34)))[1] > 0.1
