import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours
from tests.browser.visitor import Visitor

MARKUP = "</script><img src=x onerror=throw(1)>"


def test_a_link_gives_a_fresh_browser_the_same_drawing_settings_and_result(visitor, browser):
    visitor.open("graph?graph=barbell&epochs=20&seed=5").press("Draw")
    visitor.page.get_by_role("application").click(position={"x": 40, "y": 40})
    expect(visitor.text("19 nodes, 59 edges")).to_be_visible()
    visitor.settle().go("Train").choose_model("ChebNet")
    other = Visitor(browser, visitor.address).open(
        visitor.page.url.removeprefix(f"{visitor.address}/")
    )
    endings = []
    for tab in (visitor, other):
        expect(tab.text("19 nodes, 59 edges")).to_be_visible()
        assert tab.epoch == 0
        tab.press("Play")
        tab.wait_for_epoch(20)
        endings.append(tab.settle().page.locator(".stage").inner_text())
    other.context.close()
    assert endings[0] == endings[1]


def test_the_answer_starts_the_run_and_the_keys_work_after_a_click_on_any_control(visitor):
    keys = visitor.open("?lesson=06-karate").page.keyboard
    visitor.press("What to notice")
    visitor.wait_for_epoch(5)
    keys.press(" ")
    expect(visitor.button("Play")).to_be_visible()
    assert "step=1" in visitor.settle().page.url
    visitor.choose_model("MLP")
    keys.press("p")
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_hidden()
    for _ in range(2):  # The answer was not about this model, so it is given again first.
        visitor.settle().page.keyboard.press("PageDown")
    expect(visitor.text("2 / 3")).to_be_visible()
    visitor.go("Layers").page.get_by_role("combobox", name="Speed").focus()
    keys.press("s")
    visitor.wait_for_epoch(1)
    visitor.page.locator("body").dispatch_event("keydown", {"key": "ㅔ", "code": "KeyP"})
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_visible()


def test_a_phone_that_opens_a_presenters_link_has_the_menu_and_the_steps_control(visitor):
    visitor.open("?lesson=03-fourier&step=3&projector=yes&lang=en", has_sidebar=False)
    visitor.page.set_viewport_size({"width": 390, "height": 800})
    expect(visitor.settle().page.get_by_role("combobox", name="Kernel")).to_be_in_viewport()
    expect(visitor.button("Sidebar")).to_be_visible()
    visitor.page.get_by_test_id("stExpandSidebarButton").click()
    expect(visitor.page.get_by_role("link", name="Lessons")).to_be_in_viewport()


def test_projector_mode_and_the_keys(visitor):
    keys = visitor.open("?epochs=100000").page.keyboard
    keys.press("p")
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_hidden()
    assert visitor.settle().page.url.count("projector=yes") == 1
    keys.press("s")
    visitor.wait_for_epoch(1)
    keys.press(" ")
    visitor.wait_for_epoch(5)
    keys.press(" ")
    expect(visitor.button("Play")).to_be_visible()
    visitor.picture("Prediction").press("ArrowRight")
    keys.press("Enter")
    expect(visitor.picture("Layer 1")).to_have_accessible_name(re.compile("selected: 0$"))


@pytest.mark.parametrize("path", ["?lesson=06-karate", "filters", "layers?View=Arithmetic"])
def test_nothing_spills_sideways_on_a_phone(visitor, path):
    visitor.open(path).page.set_viewport_size({"width": 390, "height": 800})
    main = visitor.settle().page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    assert all(each.bounding_box()["width"] > 340 for each in main.locator("figure").all())


def saved_figure(visitor, figure, kind, size="As shown"):
    figure.hover()
    visitor.settle()
    figure.get_by_role("combobox").select_option(size)
    with visitor.page.expect_download() as waiting:
        figure.get_by_role("button", name=f"Download this figure as {kind}").click()
    return waiting.value.path().read_bytes()


@pytest.mark.parametrize(
    ("path", "figure", "words", "colour"),
    [
        ("", ".panel", "community 2", class_colours(2)[1]),
        ("filters", ".chart", "frequency λ", "#E69F00"),
        ("graph", ".surface", "community 2", class_colours(2)[1]),
        ("graph?View=Message passing", "figure", "At the start", class_colours(2)[1]),
        (
            "filters?View=Convolution theorem",
            "[data-testid=stPlotlyChart]",
            "coefficient",
            "#2C7BD0",
        ),
    ],
)
def test_a_figure_downloads_as_svg_and_png(visitor, path, figure, words, colour):
    figure = visitor.open(path).page.locator(figure).first
    assert words in "".join(ElementTree.fromstring(saved_figure(visitor, figure, "SVG")).itertext())
    pixels = np.asarray(Image.open(io.BytesIO(saved_figure(visitor, figure, "PNG"))).convert("RGB"))
    assert (np.abs(pixels - np.array(ImageColor.getrgb(colour))).max(axis=2) < 8).sum() > 200
    slide = Image.open(io.BytesIO(saved_figure(visitor, figure, "PNG", "Slide, 1920 × 1080")))
    column = ElementTree.fromstring(saved_figure(visitor, figure, "SVG", "Column, 85 mm"))
    # 321 units in 85 mm make type of 12 units 9 points high.
    assert (slide.size, column.get("width"), column.get("viewBox")) == (
        (1920, 1080),
        "85mm",
        "0 0 321 260",
    )


def test_the_replay_of_a_race_is_of_that_race(visitor, browser, tmp_path):
    visitor.open("pooling?Poolings=sum,max&race.epochs=4").train_to(4)
    visitor.page.get_by_role("button", name="Save").click()
    (tmp_path / "race.html").write_bytes(visitor.download("Replay of the run (HTML)"))
    home = Visitor(browser, "")
    home.page.goto((tmp_path / "race.html").as_uri())
    home.press("Replay")
    home.wait_for_epoch(4)
    assert home.page.locator("table").inner_text() == visitor.page.locator("table").inner_text()
    home.context.close()


def test_the_replay_and_the_pyvis_page_open_with_no_server_and_no_network(
    visitor, browser, tmp_path
):
    (tmp_path / "e.csv").write_text(f"from,to\n{MARKUP},b\nb,c\nc,d\n")
    (tmp_path / "n.csv").write_text(f"id,class\n{MARKUP},{MARKUP}\nb,{MARKUP}\nc,y\nd,y\n")
    visitor.open().upload(tmp_path / "e.csv", tmp_path / "n.csv").press("Play")
    visitor.wait_for_epoch(20)
    visitor.press("Pause")
    last = visitor.settle().epoch
    visitor.page.get_by_role("button", name="Save").click()
    (tmp_path / "run.html").write_bytes(visitor.download("Replay of the run (HTML)"))
    (tmp_path / "graph.html").write_bytes(visitor.download("The graph as a page (HTML)"))

    home = Visitor(browser, "")
    home.context.set_offline(True)
    home.page.goto((tmp_path / "run.html").as_uri())
    expect(home.text(MARKUP)).to_be_visible()
    assert home.epoch == 0
    expect(home.text("other runs")).to_be_hidden()
    home.press("Replay")
    home.wait_for_epoch(last)
    home.page.goto((tmp_path / "graph.html").as_uri())
    expect(home.text(MARKUP)).to_be_visible()
    assert len(home.spots(home.page.locator("canvas"), class_colours(2)[1])) == 2
    home.context.close()
    assert home.errors == []
    assert all(url.startswith(("file:", "data:")) for url in home.requests)
