import io
import re
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours
from tests.browser.serving import ROOT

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


def test_painting_moving_erasing_and_undoing_leave_the_other_nodes_where_they_are(drawn):
    sheet = drawn.page.get_by_role("application")
    # The second class keeps its colour while the first is unused, and keys work after a button.
    paint(drawn, "class 2", PLACES[:1])
    assert (len(drawn.spots(sheet, ORANGE)), drawn.spots(sheet, BLUE)) == (1, [])
    chips = drawn.page.get_by_role("group", name="Classes").get_by_role("button")
    expect(chips).to_have_text(["+ new class", "no class", "class 1", "class 2"])
    drawn.press("class 1")
    drawn.page.keyboard.press("Control+z")
    assert drawn.settle().spots(sheet, ORANGE) == []
    paint(drawn, "class 1", PLACES)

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


def test_slow_presses_connect_too_and_the_drawing_outlives_another_graph_and_a_reload(drawn):
    drawn.drag(PLACES[0], PLACES[2], rest_ms=350)
    drawn.drag(PLACES[3], PLACES[5], rest_ms=350)
    expect(drawn.settle().text("6 nodes, 7 edges")).to_be_visible()
    for place in (PLACES[0], PLACES[4]):
        drawn.page.mouse.click(*place, delay=400)
    # This comes last, as it may move the sheet.
    drawn.drag((400, 250), (460, 250), rest_ms=350)
    expect(drawn.settle().text("6 nodes, 8 edges")).to_be_visible()

    expect(drawn.go("Spectrum").choose("Graph", "florentine").text("15 nodes, 20")).to_be_visible()
    drawn.reload()
    expect(drawn.choose("Graph", "my drawing").text("6 nodes, 8 edges")).to_be_visible()


def test_a_moved_path_keeps_its_laplacian_for_a_second_person_and_so_does_a_ring(visitor):
    visitor.open("spectrum?graph=path&nodes=5").go("Graph")
    start = visitor.spots(visitor.page.get_by_role("application"), BLUE)[0]
    visitor.drag(start, (start[0] + 40, start[1] + 60))
    visitor.settle().go("Spectrum")
    assert "places=" in visitor.page.url
    with visitor.second_person() as other:
        expect(other.text("λ₂ = 0.382")).to_be_visible()
    visitor.choose("Graph", "ring")
    expect(visitor.page.get_by_role("combobox", name="Laplacian")).to_have_value("D − A")


def test_a_node_that_is_clicked_is_the_same_node_in_the_shuffled_graph(visitor):
    visitor.open("graph?View=Shuffle").picture("Original").press("ArrowRight")
    visitor.picture("Original").press("Enter")
    expect(visitor.picture("Shuffled")).to_have_accessible_name(re.compile("selected: 0$"))
    places = []
    for title in ("Original", "Shuffled"):
        visitor.picture(title).blur()
        ink = np.asarray(Image.open(io.BytesIO(visitor.settle().picture(title).screenshot())))
        visitor.picture(title).press("Escape")
        bare = np.asarray(Image.open(io.BytesIO(visitor.settle().picture(title).screenshot())))
        inner = np.s_[8:-8, 8:-8]
        places.append(np.argwhere((ink != bare)[inner].any(axis=2)).mean(axis=0))
        visitor.picture("Original").press("ArrowRight")
        visitor.picture("Original").press("Enter")
    assert_allclose(*places, atol=2)


def test_a_stand_in_says_why_it_is_there_and_selects_nothing_in_the_open_graph(visitor):
    visitor.open("graph?graph=image&View=Grid or graph")
    stand_in = visitor.page.get_by_role("img", name="Karate, as yours is")
    stand_in.press("ArrowRight")
    stand_in.press("Enter")
    expect(visitor.text("0 has 16 neighbours")).to_be_visible()
    assert "node=" not in visitor.settle().page.url
    visitor.view("Edit").press("Blank")
    expect(visitor.settle().view("Grid or graph").text("has no edges yet")).to_be_visible()


def test_d_is_said_to_add_up_weights_where_there_are_any(visitor):
    visitor.open("graph").upload(*(ROOT / f"assets/office-{k}.csv" for k in ("edges", "nodes")))
    visitor.page.locator(".st-key-lead").get_by_role("link", name="degrees").hover()
    expect(visitor.page.locator(".explanation")).to_contain_text("the sum of their strengths")


def test_a_large_graph_is_not_said_to_have_red_squares_or_to_be_drawn_on(visitor):
    lead = visitor.open("graph?graph=ring&nodes=700").page.locator(".st-key-lead")
    expect(lead).to_contain_text("700 nodes, beside its adjacency, a table in which blue marks")
