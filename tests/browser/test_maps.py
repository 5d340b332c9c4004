"""The map on the page, and the way from points to rows and back."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import gcnviz
from gcnviz.figures.palette import class_colours


def expect_selected(visitor, title, words):
    expect(visitor.picture(title)).to_have_accessible_name(re.compile(f"selected: {words}$"))


def test_digits_opens_on_a_map_that_an_epoch_keeps_and_pca_is_a_click_away(visitor, tmp_path):
    visitor.open("layers?graph=digits&epochs=30").press("Play")
    visitor.expect_epoch(30)
    expect(visitor.text("the gaps between groups mean little")).to_be_visible()

    def picture(epoch):
        return visitor.rewind(epoch).picture("Layer 1").evaluate("canvas => canvas.toDataURL()")

    def caption(page):
        return page.get_by_text(re.compile(r"map of 16-D, keeps \d+% of neighbours"))

    assert picture(11) == (picture(20), picture(11))[1] != picture(30)
    settled = caption(visitor.page).inner_text()
    visitor.text("Export").click()
    points = pd.read_csv(io.BytesIO(visitor.settle().download("Picture's coordinates (CSV)")))
    assert (list(points), len(points)) == (["id", "x", "y"], 1797)
    visitor.page.get_by_role("button", name="Save").click()
    (tmp_path / "replay.html").write_bytes(visitor.download("Replay of the run (HTML)"))
    visitor.button("Replay of the run (HTML)").press("Escape")

    visitor.press("PCA")
    expect(visitor.text(re.compile(r"PCA of 16-D, keeps \d+% of neighbours"))).to_be_visible()
    with visitor.second_person() as other:
        expect(other.button("PCA")).to_have_attribute("aria-pressed", "true")

    replay = visitor.context.new_page()
    replay.goto((tmp_path / "replay.html").as_uri())
    replay.get_by_role("slider", name="Epoch").fill("30")
    expect(caption(replay)).to_have_text(settled)


def test_a_legend_entry_selects_its_nodes_whose_rows_filter_select_and_download(visitor):
    karate = gcnviz.load("karate").nodes
    members = karate.index[karate["community"] == "community 2"].tolist()
    visitor.open("?epochs=40").train_to(40).press("community 2")
    expect_selected(visitor, "Prediction", f"{len(members)} nodes")
    expect(visitor.text(f"{len(members)} of 34 nodes")).to_be_visible()
    expect(visitor.text(f"community 2 {len(members)}")).to_be_visible()

    expect(visitor.rewind(3).text("At epoch 3.")).to_be_visible()
    table = pd.read_csv(io.BytesIO(visitor.settle().download("CSV")), dtype={"id": str})
    assert (table["id"].tolist(), list(table)[1:4]) == (
        members,
        ["prediction", "confidence", "error"],
    )
    right = table[table["prediction"] == table["community"]]
    assert right["error"].tolist() == pytest.approx((1 - right["confidence"]).tolist(), abs=1e-6)

    box = visitor.page.get_by_role("textbox", name="Filter the rows")
    box.fill("1")
    box.press("Enter")
    grid = visitor.settle().page.get_by_test_id("stDataFrame")
    grid.click(position={"x": 15, "y": 35 + 13})
    expect_selected(
        visitor, "Prediction", next(k for k in table.itertuples() if "1" in k.id + k.prediction).id
    )
    expect(visitor.settle().text(f"{len(members)} of 34 nodes")).to_be_visible()
    visitor.press("Select none")
    expect(grid).to_be_hidden()


def test_a_cell_of_the_confusion_matrix_selects_the_nodes_that_it_counts(visitor):
    matrix = visitor.open().train_to(300).page.get_by_role("img", name="Confusion matrix")
    box = matrix.bounding_box()
    first_cell = {"x": 30 + (box["width"] - 38) / 8, "y": 3 + (box["height"] - 33) / 8}
    matrix.hover(position=first_cell)
    count = matrix.get_attribute("title")
    matrix.click(position=first_cell)
    expect_selected(visitor, "Prediction", f"{count} nodes")
    table = pd.read_csv(io.BytesIO(visitor.settle().download("CSV")))
    assert {*table["prediction"], *table["community"]} == {"community 1"}


def test_a_lassoed_group_is_described_by_what_sets_it_apart(visitor):
    visitor.open("layers?graph=karate").press("Lasso")
    x, y = zip(*visitor.settle().spots(visitor.picture("Graph"), class_colours(1)[0]), strict=True)
    box, mouse = visitor.picture("Graph").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + 2, box["y"] + 2)
    mouse.down()
    for corner in [(max(x) + 8, box["y"]), (max(x) + 8, max(y) + 30), (box["x"], max(y) + 30)]:
        mouse.move(*corner)
    mouse.up()
    expect(visitor.text(re.compile(r"club: .*: in \d+%, against \d+% of the rest"))).to_be_visible()
