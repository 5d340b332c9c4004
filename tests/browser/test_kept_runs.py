"""The list of runs, two side by side, and coming back by a reload or by Back."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.serving import ROOT

OFFICE = [ROOT / f"assets/office-{part}.csv" for part in ("edges", "nodes")]


def pill(visitor, name):
    return visitor.page.get_by_role("radio", name=name)


def field(visitor, label):
    return visitor.page.get_by_role("spinbutton", name=label, exact=True)


def open_graph(visitor):
    return visitor.page.get_by_role("combobox", name="Graph", exact=True)


@pytest.fixture
def two_runs(visitor):
    visitor.open("?epochs=40").train_to(40).rewind(25)
    return visitor.type_in("Layers", 1).expect_epoch(0).train_to(40)


def test_an_earlier_run_is_a_faint_line_with_values_and_comes_back_when_chosen(two_runs):
    two_runs.page.get_by_role("img", name="Accuracy, by epoch").hover()
    expect(two_runs.page.get_by_role("tooltip")).to_contain_text(
        re.compile(r"test of 3 layers: \d")
    )
    two_runs.choose("Graph", "ring")
    pill(two_runs, "karate, 3 layers").click()
    two_runs.expect_epoch(25)
    expect(open_graph(two_runs)).to_have_value("karate")
    expect(field(two_runs, "Layers")).to_have_value("3")


def test_a_run_is_renamed_pinned_and_removed(two_runs):
    two_runs.page.get_by_role("button", name="Manage").click()
    expect(two_runs.page.get_by_text("40 epochs")).to_have_count(2)
    name = two_runs.settle().page.get_by_role("textbox", name="Name of 3 layers")
    name.fill("*deep* <b>")
    name.press("Enter")
    expect(pill(two_runs, "*deep* <b>")).to_be_visible()
    two_runs.settle().button("Pin").last.click()
    expect(two_runs.button("Remove").last).to_be_disabled()
    two_runs.settle().button("Remove").first.click()
    two_runs.expect_epoch(25)
    two_runs.press("Put back")
    expect(pill(two_runs, "1 layer")).to_be_visible()
    two_runs.settle().button("Remove").first.click()
    two_runs.settle().page.keyboard.press("Escape")
    expect(two_runs.page.get_by_role("button", name="Manage")).to_be_hidden()


def test_two_runs_share_one_slider_and_one_selection_on_train_and_on_layers(two_runs):
    two_runs.choose("Side by side", "Beside 3 layers").rewind(12)
    expect(two_runs.page.get_by_role("heading")).to_have_text(["1 layer", "3 layers"])
    expect(two_runs.page.get_by_text(re.compile("^Test accuracy .* at epoch 12"))).to_have_count(2)
    expect(two_runs.text(re.compile(r"they disagree on [1-9]\d* of 34 nodes"))).to_be_visible()
    two_runs.picture("Prediction").last.press("ArrowRight")
    two_runs.picture("Prediction").last.press("Enter")
    expect(two_runs.picture("Prediction").first).to_have_accessible_name(re.compile("selected: 0$"))
    for _ in two_runs.settle().tour(["Layers"]):
        expect(two_runs.expect_epoch(12).page.get_by_role("heading")).to_have_count(2)
    with two_runs.second_person() as other:
        expect(other.page.get_by_role("heading")).to_have_text(["1 layer", "3 layers"])


def test_play_after_a_rewind_replays_and_trains_on_into_more_epochs(visitor):
    visitor.open("?epochs=20").train_to(20).text("More settings").click()
    visitor.type_in("Epochs", 24).rewind(14)
    visitor.page.get_by_role("combobox", name="Speed").select_option("5 / s")
    visitor.page.locator("[data-epoch]").evaluate(
        """(live) => new MutationObserver(() => (window.seen ??= []).push(+live.dataset.epoch))
            .observe(live, { attributeFilter: ["data-epoch"] })"""
    )
    visitor.press("Play")
    seen = visitor.expect_epoch(24).page.evaluate("seen")
    assert seen == sorted(seen)
    assert seen[0] < 20
    expect(field(visitor.go("Layers"), "Epochs")).to_be_visible()


def test_the_reported_epoch_is_a_click_away(visitor):
    visitor.open("?graph=communities&size=60&epochs=40").train_to(40).rewind(1)
    reported = visitor.page.get_by_role("button", name="Reported")
    score, epoch = re.search(r"(\S+%) at epoch (\d+)", reported.inner_text()).groups()
    reported.click()
    expect(visitor.text(f"Test accuracy {score} at epoch {epoch} ")).to_be_visible()


def test_a_reload_brings_back_an_upload_and_its_runs_and_a_copied_tab_gets_neither(visitor):
    visitor.open("layers?View=Units").upload(*OFFICE).type_in("Width", 7).train_to(200)
    visitor.choose("Layer", "Layer 2").rewind(30).reload().expect_epoch(30)
    expect(open_graph(visitor)).to_have_value("office-edges.csv + office-nodes.csv")
    expect(visitor.text("Layer 2: units 1 to 7 of 7")).to_be_visible()
    tab = visitor.page.evaluate("sessionStorage['gcnviz tab']")
    assert not any(tab in address for address in visitor.requests)

    # A window that a page opens starts with a copy of its session storage.
    with visitor.page.expect_popup() as opened:
        visitor.page.evaluate("open(location.href)")
    expect(opened.value.get_by_role("combobox", name="Graph", exact=True)).to_have_value("karate")
    visitor.press("Step")
    visitor.expect_epoch(31)


def test_back_and_forward_apply_the_links_that_they_lead_to(visitor):
    visitor.open("?graph=karate&epochs=10").train_to(10).choose("Graph", "ring").go("Layers")
    visitor.view("Units").type_in("Layers", 5)
    units, page = visitor.page.url, visitor.page

    page.go_back()
    expect(pill(visitor, "Embeddings")).to_be_checked()
    expect(field(visitor, "Layers")).to_have_value("3")
    visitor.settle().page.go_back()
    expect(visitor.picture("Prediction")).to_be_visible()
    visitor.settle().page.go_back()
    expect(open_graph(visitor)).to_have_value("karate")
    assert "graph=karate" in visitor.expect_epoch(10).page.url
    for _ in range(3):
        page.go_forward()
        visitor.settle()
    expect(field(visitor, "Layers")).to_have_value("5")
    assert visitor.settle().page.url == units
