from itertools import pairwise

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours

BLUE, ORANGE = class_colours(2)
PLACES = [(360 + 95 * k, 380 + 90 * (k % 2)) for k in range(6)]


@pytest.fixture
def drawn(visitor):
    """A path of six nodes, drawn as fast as the mouse allows."""
    visitor.open("graph").press("Blank")
    expect(visitor.text("0 nodes, 0 edges")).to_be_visible()
    visitor.settle()
    for place in PLACES:
        visitor.page.mouse.click(*place)
    for start, end in pairwise(PLACES):
        visitor.drag(start, end)
    expect(visitor.text("6 nodes, 5 edges")).to_be_visible()
    return visitor.settle()


def paint(visitor, label, places):
    visitor.press(label)
    for place in places:
        visitor.page.mouse.click(*place)
    visitor.settle()


def test_two_painted_labels_spread_over_a_drawn_graph(drawn):
    expect(drawn.go("Train").text("There are no class labels")).to_be_visible()
    drawn.go("Graph")
    paint(drawn, "class 1", PLACES[:1])
    paint(drawn, "class 2", PLACES[-1:])

    drawn.go("Train").wait_for_epoch(0)
    prediction = drawn.picture("Prediction")
    assert len(drawn.spots(prediction, BLUE)) == len(drawn.spots(prediction, ORANGE)) == 1
    drawn.press("Play")
    drawn.wait_for_epoch(100)
    blue, orange = drawn.spots(prediction, BLUE), drawn.spots(prediction, ORANGE)
    assert (len(blue), len(orange)) == (3, 3)
    assert blue[-1] < orange[0]


def test_moving_erasing_and_undoing_leave_the_other_nodes_where_they_are(drawn):
    paint(drawn, "class 1", PLACES)
    sheet = drawn.page.get_by_role("application")

    def assert_nodes_at(places):
        assert_allclose(drawn.settle().spots(sheet, BLUE), places, atol=4)

    assert_nodes_at(PLACES)
    drawn.press("Move")
    moved = [(350, 250), *PLACES[1:]]
    drawn.drag(PLACES[0], moved[0])
    assert_allclose(drawn.settle().spots(sheet, BLUE)[1:], PLACES[1:], atol=4)
    moved[0] = drawn.spots(sheet, BLUE)[0]
    assert moved[0][1] < 300

    drawn.press("Erase")
    drawn.page.mouse.click(*PLACES[2])
    expect(drawn.text("5 nodes, 3 edges")).to_be_visible()
    assert_nodes_at(moved[:2] + moved[3:])
    drawn.page.mouse.click(*((a + b) / 2 for a, b in zip(*PLACES[-2:], strict=True)))
    expect(drawn.text("5 nodes, 2 edges")).to_be_visible()

    for _ in range(3):
        drawn.press("Undo")
    expect(drawn.text("6 nodes, 5 edges")).to_be_visible()
    assert_nodes_at(PLACES)
    drawn.press("Redo")
    assert_nodes_at(moved)


def test_a_drawing_is_still_there_after_another_graph(drawn):
    expect(drawn.choose("Graph", "florentine").text("15 nodes, 20 edges")).to_be_visible()
    expect(drawn.choose("Graph", "my drawing").text("6 nodes, 5 edges")).to_be_visible()
