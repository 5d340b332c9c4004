import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours
from tests.browser.light_client import light_client
from tests.browser.visitor import HeldSocket
from tests.project.scripts import offer_data, run_script, source_of


def expect_selected(visitor, titles, words):
    for title in titles:
        expect(visitor.picture(title)).to_have_accessible_name(re.compile(f"; selected: {words}$"))


@pytest.fixture
def trained(visitor):
    visitor.open("layers?epochs=40").press("Play")
    visitor.wait_for_epoch(40)
    return visitor.settle()


def test_a_recorded_gat_opens_and_a_clicked_node_shows_in_every_panel(visitor, data_dir, tmp_path):
    run_script(source_of("gat"), offer_data(data_dir, tmp_path), 5)
    visitor.open("layers").upload(tmp_path / "gat.gcnviz").wait_for_epoch(4)
    titles = ["Graph", "Input", "conv1", "conv2"]
    # A map is still settling, and would move a point from under the pointer.
    visitor.press("PCA")
    expect(visitor.text("map of")).to_be_hidden()
    visitor.settle().settle().picture("conv2").hover()
    name = visitor.page.get_by_role("tooltip").locator("b").inner_text()
    visitor.picture("conv2").click()
    expect_selected(visitor, titles, name)
    expect(visitor.button("Play")).to_be_hidden()
    expect(visitor.page.get_by_role("radio", name="Arithmetic")).to_have_count(0)
    for view, words in [
        ("Units", "conv1: units 1 to 8 of 64"),
        ("Attention", "head 1; it keeps"),
        ("Embeddings", f"Nearest to {name}"),
        ("Depth", "The bands are Chebyshev filters"),
    ]:
        expect(visitor.view(view).text(words)).to_be_visible()
    visitor.go("Train").text("Study the mistakes").click()
    expect(visitor.text("of 1,000 test nodes are wrong")).to_be_visible()


def test_search_and_lasso_select_in_every_panel(trained):
    titles = ["Graph", "Layer 1", "Layer 2", "Layer 3"]
    trained.page.get_by_role("searchbox", name="Find nodes").fill("33")
    expect_selected(trained, titles, "33")
    x, y = np.transpose(trained.settle().spots(trained.picture("Graph"), class_colours(2)[1]))
    trained.press("Lasso")
    left, right, top, bottom = x.min() - 6, x.max() + 6, y.min() - 6, y.max() + 6
    trained.page.mouse.move(left, top)
    trained.page.mouse.down()
    for corner in [(right, top), (right, bottom), (left, bottom)]:
        trained.page.mouse.move(*corner)
    trained.page.mouse.up()
    expect_selected(trained, titles, "5 nodes")
    expect_selected(trained.settle().go("Train"), ["Prediction"], "5 nodes")


def test_a_frame_explains_the_node_that_it_is_asked_about_with_no_script_run(address):
    with light_client(address, "layers", "View=Arithmetic") as client:
        asked = [client.frame(selected=names) for names in (["33"], ["0"], [], ["no such node"])]
    titles = [frame["scene"]["panels"][0]["title"] for frame in asked]
    assert titles[:2] == ["Receptive field of 33", "Receptive field of 0"]
    assert titles[2] == titles[3]
    assert titles[2] not in titles[:2]


def test_a_view_of_one_node_follows_the_search_box_and_keeps_the_node(trained):
    box = trained.view("Arithmetic").page.get_by_role("searchbox", name="Find nodes")
    for name in ("33", "16", "33"):
        box.fill(name)
        expect(trained.picture(f"Receptive field of {name}")).to_be_visible()
    expect(trained.settle().view("Embeddings").text("Nearest to 33")).to_be_visible()


def test_the_search_box_keeps_the_order_typed_and_empties_for_another_selection(visitor):
    box = visitor.open("layers?View=Arithmetic").page.get_by_role("searchbox", name="Find nodes")
    box.fill("33, 2")
    expect(visitor.picture("Receptive field of 33")).to_be_visible()
    box.blur()
    visitor.settle().view("Embeddings").view("Arithmetic")
    expect(box).to_have_value("33, 2")
    visitor.page.get_by_role("row").nth(1).click()
    expect(box).to_have_value("")


def test_the_graph_stays_in_place_when_a_node_needs_fewer_words(visitor):
    visitor.open("layers?View=What if&node=16")
    expect(visitor.text("unchanged")).to_be_visible()
    place = visitor.picture("What moves").bounding_box()
    visitor.page.get_by_role("searchbox", name="Find nodes").fill("31")
    expect(visitor.text("unchanged")).to_be_hidden()
    assert visitor.settle().picture("What moves").bounding_box() == pytest.approx(place, abs=0.05)


def test_in_why_a_search_selects_a_neighbour_and_a_click_removes_its_edge(visitor):
    held, frames = [], re.compile("_gcnviz/frames")
    visitor.page.route(frames, lambda route: held.append(route), times=1)
    with visitor.page.expect_request(frames):
        visitor.page.goto(f"{visitor.address}/layers?View=What if&node=33")
    # Until the first frame has come there are no names to search.
    box = visitor.page.get_by_role("searchbox", name="Find nodes")
    expect(box).to_be_disabled()
    expect(visitor.page.locator(".stage")).to_have_attribute("aria-busy", "true")
    while not held:
        visitor.page.wait_for_timeout(50)
    held[0].continue_()

    expect(visitor.settle().button("Lasso")).to_be_disabled()
    box.fill("32")
    expect(visitor.text("Removing 32 – ")).to_be_visible()
    visitor.settle().picture("What moves").press("ArrowRight")
    visitor.picture("What moves").press("Enter")
    expect(visitor.text("Removing 32 – 33")).to_be_visible()
    expect_selected(visitor, ["What moves"], "32")


def test_a_late_answer_to_one_selection_does_not_undo_the_next(visitor):
    socket = HeldSocket(visitor.page)
    visitor.open("layers?View=Arithmetic&node=5")
    canvas = visitor.page.get_by_role("img", name="Receptive field")
    socket.hold()
    for node in (6, 7):
        canvas.press("ArrowRight")
        canvas.press("Enter")
        expect(visitor.picture(f"Receptive field of {node}")).to_be_visible()
    with visitor.page.expect_response(re.compile("_gcnviz/frames")) as frame:
        socket.pass_one()
    assert frame.value.request.post_data_json["selected"] == ["7"]


def test_a_node_selected_during_a_replay_shows_when_it_stops(visitor):
    visitor.open("layers?View=Arithmetic").press("Step")
    visitor.wait_for_epoch(1)
    visitor.page.evaluate("const now = performance.now(); performance.now = () => now; 0")
    visitor.press("Replay")
    visitor.page.get_by_role("searchbox", name="Find nodes").fill("33")
    visitor.settle().press("Replay")
    expect(visitor.picture("Receptive field of 33")).to_be_visible()


def test_a_mistake_leads_to_its_arithmetic_at_the_same_epoch(trained):
    trained.page.get_by_role("slider", name="Epoch").fill("12")
    trained.settle().go("Train").text("Study the mistakes").click()
    worst = trained.settle().page.get_by_role("row").nth(1)
    name = worst.get_by_role("cell").first.inner_text()
    worst.click()
    trained.settle().go("Layers").view("Arithmetic")
    expect(trained.picture(f"Receptive field of {name}")).to_be_visible()
    assert trained.epoch == 12
    expect(trained.view("Why this answer?").text(f"Removing {name} – ")).to_be_visible()
    trained.press("Replay")
    trained.wait_for_epoch(40)


def test_a_saved_project_opens_where_it_stopped_and_trains_on(trained, tmp_path):
    trained.page.get_by_role("button", name="Save").click()
    (tmp_path / "mine.gcnviz").write_bytes(trained.download("Project (.gcnviz)"))
    score = trained.text("Test accuracy").inner_text()
    trained.page.evaluate("sessionStorage.clear()")
    trained.open("layers?graph=ring").upload(tmp_path / "mine.gcnviz")
    expect(trained.text(score)).to_be_visible()
    trained.press("Step")
    expect(trained.page.locator("[data-epoch]")).to_have_attribute("data-epoch", "41")


def test_exported_embeddings_come_back_as_an_upload(trained, tmp_path):
    trained.text("Export").click()
    trained.choose("Layer to export", "Layer 1")
    assert np.load(io.BytesIO(trained.download("Embeddings (.npy)"))).shape == (34, 4)
    (tmp_path / "h.csv").write_bytes(trained.download("Embeddings (CSV)"))
    trained.text("Your own embeddings").click()
    trained.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(
        tmp_path / "h.csv"
    )
    expect(trained.picture("h.csv")).to_be_visible()
    trained.settle().press("Map")
    expect(trained.text("map of 4-D")).to_be_visible()
