"""Message passing by hand, against sums that are done by hand."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gcnviz.analysis.demonstrations.message_passing import Passing, Rule
from gcnviz.figures.message_passing import round_picture
from gcnviz.graphs.generators import tiny
from gcnviz.ui.lessons.format import as_number

TINY, START = tiny(), np.array([3.0, -1, 4, 2, 5, 9])


@pytest.mark.parametrize(
    ("rule", "with_own", "a", "c"),
    [
        (Rule.SUM, True, 6, 8),
        (Rule.SUM, False, 3, 4),
        (Rule.MEAN, True, 2, 2),
        (Rule.MEAN, False, 1.5, 4 / 3),
        (Rule.MAX, True, 4, 4),
        (Rule.MAX, False, 4, 3),
        (Rule.GCN, False, 2 / 3 + 4 / math.sqrt(12), 2 / math.sqrt(12) + 6 / 4),
    ],
)
def test_one_round(rule, with_own, a, c):
    assert_allclose(Passing.on(TINY, rule, with_own=with_own).round(START)[[0, 2]], [a, c])


def test_a_node_with_no_message_holds_zero_and_only_the_gcn_heeds_weights():
    graph = replace(TINY, edges=TINY.edges.iloc[:1].assign(weight=3.0))
    assert_allclose(Passing.on(graph, Rule.MAX, with_own=False).round(START), [-1, 3, 0, 0, 0, 0])
    assert Passing.on(graph, Rule.SUM).round(START)[0] == 2
    assert Passing.on(graph, Rule.GCN).round(START)[0] == pytest.approx((3 - 3) / 4)


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("rounds", [1, 2])
def test_each_nodes_arithmetic_comes_to_its_number(rule, rounds):
    for node in round_picture(TINY, Passing.on(TINY, rule), START, rounds, 0).nodes:
        text = " ".join(node.arithmetic).replace("−", "-").replace("×", "*")
        left, right = re.split("[=≈]", text)
        assert eval(left) == pytest.approx(float(right), abs=0.05 if "≈" in text else 1e-9)
        assert float(right) == as_number(node.value)


def test_the_tree_adds_up_row_by_row_and_says_when_it_is_cut():
    def leaves(branch):
        if branch.children:
            assert as_number(branch.value) == sum(as_number(c.value) for c in branch.children)
        return [leaf for child in branch.children for leaf in leaves(child)] or [branch]

    passing = Passing.on(TINY, Rule.SUM)
    two, ten = (round_picture(TINY, passing, START, rounds, 0) for rounds in (2, 10))
    assert [leaf.node for leaf in leaves(two.tree)] == [0, 1, 2, 1, 0, 2, 2, 0, 1, 3]
    assert [as_number(leaf.value) for leaf in leaves(two.tree)[:3]] == [3, -1, 4]
    assert two.tree_note == "A has heard from 4 of 6 nodes"
    assert {leaf.depth for leaf in leaves(ten.tree)} == {3}
    assert ten.tree_note.endswith("6 of 6 nodes; the last 3 of 10 rounds")
