import re

import pytest
from playwright.sync_api import expect

from gcnviz.figures.palette import POSITIVE, SECOND, SIDES
from tests.browser.visitor import HeldSocket


def test_clicking_an_eigenvalue_selects_its_eigenvector(visitor):
    visitor.open("spectrum")
    expect(visitor.text("xᵀLx = 0.132 · 10 sign changes")).to_be_visible()
    repeats = visitor.spots(visitor.picture("Eigenvalues"), SECOND)
    assert len(repeats) == 10
    visitor.page.mouse.click(*repeats[0])
    expect(visitor.text("λ₁₃ = 1 occurs 10 times")).to_be_visible()
    expect(visitor.slide("Eigenvector k", -1).picture("u₁₂")).to_be_visible()
    expect(visitor.choose("Laplacian", "D − A").text("xᵀLx = 2 ·")).to_be_visible()


def test_the_graph_morphs_into_its_eigenvector_layout(visitor):
    visitor.open("spectrum").view("Clusters")
    expect(visitor.text("10 of 78 edges cut")).to_be_visible()
    before = visitor.spots(visitor.picture("Fiedler cut"), SIDES[1])
    visitor.text("Eigenvector layout").click()
    expect(visitor.text("u₂ across, u₃ up")).to_be_visible()
    visitor.page.wait_for_timeout(1200)
    positive, negative = (visitor.spots(visitor.picture("Fiedler cut"), c) for c in SIDES[::-1])
    assert before[0] < negative[0] < positive[-1]


def test_a_signal_can_be_painted_and_rebuilt(visitor):
    visitor.open("spectrum?graph=grid&rows=1&columns=9").view("Fourier").choose(
        "Signal", "painted by hand"
    )
    box = visitor.picture("Signal x").bounding_box()
    middle = box["y"] + box["height"] / 2
    visitor.drag((box["x"] + 20, middle), (box["x"] + 0.26 * box["width"], middle))
    assert len(visitor.settle().spots(visitor.picture("Signal x"), POSITIVE)) == 3
    expect(visitor.slide("Lowest frequencies m", 7).text("100.0% of the energy")).to_be_visible()


def test_k_and_a_clicked_node_decide_the_reach_and_the_error(visitor):
    visitor.open("filters")
    expect(
        visitor.text("K = 3 reaches 18 of 34 nodes from node 16, with a relative error of 0.08")
    ).to_be_visible()
    expect(visitor.slide("Order K", -1).text("K = 2 reaches 6 of 34 nodes")).to_be_visible()

    x, y = visitor.spots(visitor.picture("Exact"), POSITIVE, tolerance=45)[-1]
    visitor.page.mouse.move(x, y)
    name = visitor.page.get_by_role("tooltip").locator("b").inner_text()
    visitor.page.mouse.click(x, y)
    assert name != "16"
    expect(visitor.text(f"from node {name},")).to_be_visible()
    expect(visitor.view("Derivation").text(f"1 on node {name};")).to_be_visible()


def test_a_drawn_response_and_coefficients_by_hand_are_applied(visitor):
    visitor.open("filters").choose("Kernel", "drawn")
    box = visitor.page.get_by_role("img", name="Drag to draw").bounding_box()
    visitor.drag((box["x"] + 5, box["y"] + 2), (box["x"] + box["width"] - 2, box["y"] + 2))
    # A gain of 1 everywhere leaves the impulse on its one node.
    assert len(visitor.settle().spots(visitor.picture("Exact"), POSITIVE, tolerance=90)) == 1
    visitor.choose("Kernel", "θ by hand")
    expect(visitor.text(re.compile(r"relative error of 0\.$"))).to_be_visible()
    expect(visitor.type_in("θ₅", 1).text(re.compile(r"relative error of 0\.\d"))).to_be_visible()


def test_the_derivation_ends_in_a_model_that_trains(visitor):
    visitor.open("filters").view("Derivation")
    expect(visitor.button("Train this model")).to_be_disabled()
    for step, count in [
        ("1 · Exact", 34),
        ("2 · Chebyshev", 4),
        ("3 · First", 2),
        ("4 · Single", 1),
    ]:
        expect(
            visitor.view(step).text(re.compile(rf"^{count} parameters? a layer"))
        ).to_be_visible()

    def norm():
        return float(visitor.text("a layer; norm").inner_text().split()[-1])

    visitor.slide("Depth", 7)
    expect(visitor.picture("After 8 layers")).to_be_visible()
    assert norm() > 30
    visitor.view("5 · Renormalised")
    assert norm() < 1

    visitor.view("3 · First").press("Train this model")
    visitor.wait_for_epoch(5)
    assert "model=first-order" in visitor.page.url


def test_a_filter_is_fitted_live(visitor):
    visitor.open("filters").view("Fit a filter")

    def error():
        return float(visitor.text("the copy shown").inner_text().split()[-1])

    before = error()
    visitor.press("Play")
    visitor.wait_for_epoch(60)
    assert error() < before / 2


def test_a_picture_of_the_strip_turns_the_dial_and_the_address_follows(visitor):
    strip = visitor.open("spectrum?View=Gallery").page.get_by_role("group", name="From smooth")
    expect(strip.get_by_role("button")).to_have_count(12)
    strip.get_by_role("button").last.click()
    expect(visitor.picture("u₃₄")).to_be_visible()
    visitor.page.wait_for_url(re.compile(r"Eigenvector\+k=34"))


def row_of_nine(visitor, share):
    box = visitor.picture("Signal x").bounding_box()
    return box["x"] + 20 + share * (box["width"] - 40), box["y"] + box["height"] / 2


def test_no_node_of_a_quick_stroke_is_lost_while_the_server_is_busy(visitor):
    socket, mouse = HeldSocket(visitor.page), visitor.page.mouse
    visitor.open("spectrum?graph=grid&rows=1&columns=9&View=Fourier&Signal=painted by hand")
    socket.hold()
    for start, end in [(0, 2 / 8), (5 / 8, 7 / 8)]:
        mouse.move(*row_of_nine(visitor, start))
        mouse.down()
        mouse.move(*row_of_nine(visitor, end))
        mouse.up()
        visitor.page.wait_for_timeout(200)
    socket.pass_last()
    mouse.move(0, 0)
    assert len(visitor.settle().settle().spots(visitor.picture("Signal x"), POSITIVE)) == 6


def test_a_missed_click_leaves_the_impulse_where_it_is(visitor):
    visitor.open("filters?node=3").picture("Signal x").click(position={"x": 4, "y": 4})
    expect(visitor.settle().text("1 on node 3;")).to_be_visible()


@pytest.mark.parametrize("kernel", ["drawn", "θ by hand"])
def test_a_signal_and_a_filter_made_by_hand_outlive_another_graph_and_reach_a_second_person(
    visitor, kernel
):
    visitor.open(f"filters?graph=grid&rows=1&columns=9&Signal=painted by hand&Kernel={kernel}")
    visitor.drag(row_of_nine(visitor, 0), row_of_nine(visitor, 1 / 8))
    readout = visitor.settle().page.locator(".readout")
    expect(readout).to_contain_text("from the signal's 2 nodes")
    before = readout.inner_text()
    if kernel == "drawn":
        box = visitor.page.get_by_role("img", name="Drag to draw").bounding_box()
        visitor.drag((box["x"] + 90, box["y"] + 5), (box["x"] + 140, box["y"] + 20))
    else:
        visitor.type_in("θ₅", 0.7)
    expect(readout).not_to_have_text(before)
    said = readout.inner_text()
    with visitor.second_person() as other:
        expect(other.page.locator(".readout")).to_have_text(said)
    visitor.choose("Graph", "ring")
    expect(readout).to_contain_text("0 on every node")
    visitor.page.go_back()
    expect(readout).to_have_text(said)
    expect(visitor.go("Graph").reload().go("Filters").page.locator(".readout")).to_have_text(said)
