import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours
from gcnviz.ui.lessons.files import query_of, read_lessons
from tests.browser.visitor import Visitor

LESSONS = read_lessons()
MARKUP = "</script><img src=x onerror=throw(1)>"


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_of_a_lesson_sets_its_view_up_and_quotes_its_numbers(visitor, name):
    lesson, card = LESSONS[name], visitor.page.locator(".st-key-lesson")
    visitor.open("lessons").page.get_by_role("button", name=lesson.title["en"]).click()
    for number, step in enumerate(lesson.steps, 1):
        expect(card).to_contain_text(f"{number} / {len(lesson.steps)}")
        visitor.settle().press("What to notice")
        expect(card).to_contain_text(re.split(r"[{*]", step.notice["en"])[0])
        expect(visitor.settle().page.get_by_role("alert")).to_have_count(0)
        expect(card).not_to_contain_text(re.compile("…|not on the screen"))
        if view := query_of(step.link).get("View"):
            expect(visitor.page.get_by_role("radio", name=view)).to_be_checked()
        for control in re.findall(r"\*\*(.+?)\*\*", step.ask["en"]):
            assert visitor.page.get_by_text(control).count() > 1, control
        visitor.page.keyboard.press("n")
    expect(visitor.page.get_by_role("radio", name="English")).to_be_visible()


def test_a_lessons_numbers_follow_the_slider_and_its_link_restores_both(visitor):
    visitor.open("?lesson=04-chebyshev&lang=ko").press("해설 보기")
    visitor.settle().slide("Order K", 2)
    expect(visitor.text("K = 3에서는 node 34개 중 18개에")).to_be_visible()
    visitor.page.reload()
    expect(visitor.text("K = 3 reaches 18 of 34 nodes from node 16")).to_be_visible()
    expect(visitor.button("해설 보기")).to_be_visible()


def test_an_answer_shows_its_setting_and_the_card_says_when_its_page_is_left(visitor):
    visitor.open("?lesson=03-fourier&step=3").press("What to notice")
    expect(visitor.page.get_by_role("combobox", name="Kernel")).to_have_value("high-pass")
    hint = visitor.settle().text("not on the screen")
    expect(hint).to_be_hidden()
    visitor.go("Spectrum")
    expect(hint).to_be_visible()
    visitor.press("Finish")
    expect(visitor.page.get_by_role("button", name="The Fourier")).to_contain_text("check")


def test_a_link_gives_a_fresh_browser_the_same_drawing_settings_and_result(visitor, browser):
    visitor.open("graph?graph=barbell&epochs=20&seed=5").press("Draw")
    visitor.page.get_by_role("application").click(position={"x": 40, "y": 40})
    expect(visitor.text("19 nodes, 59 edges")).to_be_visible()
    visitor.settle().go("Train").choose("Model", "chebyshev")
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


def test_back_and_forward_go_from_page_to_page_and_keep_the_settings(visitor):
    page = visitor.open("spectrum").go("Train").choose("Model", "chebyshev").page
    visitor.choose("Graph", "barbell")
    page.go_back()
    expect(page.get_by_role("radio", name="Gallery")).to_be_visible()
    assert "/spectrum?graph=barbell" in visitor.settle().page.url
    page.go_forward()
    expect(visitor.button("Play")).to_be_visible()


def test_the_answer_starts_the_run_and_the_keys_work_after_a_click_on_any_control(visitor):
    keys = visitor.open("?lesson=06-karate").page.keyboard
    visitor.press("What to notice")
    visitor.wait_for_epoch(5)
    keys.press(" ")
    expect(visitor.button("Play")).to_be_visible()
    assert "step=1" in visitor.settle().page.url
    visitor.choose("Model", "mlp")
    keys.press("PageDown")
    expect(visitor.text("2 / 3")).to_be_visible()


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


def saved_figure(visitor, figure, kind):
    figure.hover()
    with visitor.page.expect_download() as waiting:
        figure.get_by_role("button", name=f"Download this figure as {kind}").click()
    return waiting.value.path().read_bytes()


@pytest.mark.parametrize(
    ("path", "figure", "words", "colour"),
    [
        ("", ".panel", "community 2", class_colours(2)[1]),
        ("filters", ".chart", "frequency λ", "#E69F00"),
        ("graph", ".surface", "community 2", class_colours(2)[1]),
        ("spectrum?View=Fourier", "[data-testid=stPlotlyChart]", "coefficient", "#2C7BD0"),
    ],
)
def test_a_figure_downloads_as_svg_and_png(visitor, path, figure, words, colour):
    figure = visitor.open(path).page.locator(figure).first
    assert words in "".join(ElementTree.fromstring(saved_figure(visitor, figure, "SVG")).itertext())
    pixels = np.asarray(Image.open(io.BytesIO(saved_figure(visitor, figure, "PNG"))).convert("RGB"))
    assert (np.abs(pixels - np.array(ImageColor.getrgb(colour))).max(axis=2) < 8).sum() > 200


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
    home.press("Replay")
    home.wait_for_epoch(last)
    home.page.goto((tmp_path / "graph.html").as_uri())
    expect(home.text(MARKUP)).to_be_visible()
    assert len(home.spots(home.page.locator("canvas"), class_colours(2)[1])) == 2
    home.context.close()
    assert home.errors == []
    assert all(url.startswith(("file:", "data:")) for url in home.requests)
