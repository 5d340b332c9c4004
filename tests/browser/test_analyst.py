"""From two tables to an answer, predictions and code."""

import io
import re
import zipfile

import pandas as pd
from playwright.sync_api import expect

from assets.churn_tables import month


def test_an_analyst_gets_from_two_tables_to_next_months_predictions(visitor, tmp_path):
    (customers, calls), (later, later_calls) = month(500, 1000, seed=0), month(60, 5000, seed=1)
    customers["churned"] = customers["churned"].mask(customers.index < 30)
    tables = {"calls": calls, "customers": customers, "e": later_calls, "n": later.assign(fax=1)}
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    page, dialog = visitor.page, visitor.page.get_by_role("dialog")

    visitor.open().offer(tmp_path / "calls.csv", tmp_path / "customers.csv")
    expect(dialog.get_by_text("time, season, weekday")).to_be_visible()
    visitor.choose("city", "number")
    expect(dialog.get_by_role("alert")).to_contain_text("to be read as numbers")
    visitor.choose("city", "left out").confirm()
    expect(page.get_by_role("alert")).to_contain_text("choose a column as the target")
    visitor.choose("Target", "churned")
    expect(visitor.text(re.compile("Validation chose .* on the"))).to_be_visible()
    visitor.choose_model("GCN").train_to(200)

    effect = visitor.text("Drag the dot")
    expect(effect).to_contain_text("p(yes) over 0.50 flags")
    box = page.get_by_role("img", name="Precision–recall").bounding_box()
    start, end = ((box["x"] + share * box["width"], box["y"] + 20) for share in (0.8, 0.3))
    visitor.drag(start, end)
    page.wait_for_url(re.compile("Threshold="))
    reported = re.search(r"at epoch (\d+)", visitor.text("Reported:").inner_text())[1]
    visitor.expect_epoch(reported)
    said = effect.inner_text()
    assert "over 0.50 " not in said
    expect(visitor.settle().reload().text("Drag the dot")).to_have_text(said, use_inner_text=True)

    visitor.press("Predictions")
    expect(dialog.get_by_text("The 30 nodes without a label")).to_be_visible()
    expect(dialog.get_by_text(said.partition(": ")[2].partition(" there are")[0])).to_be_visible()
    table = pd.read_csv(io.BytesIO(visitor.download("Download CSV")))
    assert set(table["node"]) == set(customers["id"][:30])
    assert table["p(yes)"].is_monotonic_decreasing
    threshold = float(re.search("Threshold=([^&]+)", page.url)[1])
    assert ((table["p(yes)"] > threshold) == (table["predicted"] == "yes")).all()

    dialog.get_by_role("tab", name="A new graph").click()
    dialog.locator("input[type=file]").nth(0).set_input_files(tmp_path / "e.csv")
    expect(dialog.get_by_role("alert")).to_contain_text("lacks the node columns 'joined', 'spend'")
    dialog.locator("input[type=file]").nth(1).set_input_files(tmp_path / "n.csv")
    expect(dialog.get_by_text("trained without 'fax'")).to_be_visible()
    assert set(pd.read_csv(io.BytesIO(visitor.settle().download("Download CSV")))["node"]) == set(
        later["id"]
    )
    visitor.press("Close")
    expect(dialog).to_be_hidden()

    visitor.settle().press("Show the code")
    expect(dialog.get_by_text("GCNConv").first).to_be_visible()
    assert (
        "model.safetensors" in zipfile.ZipFile(io.BytesIO(visitor.download("Download"))).namelist()
    )


def test_one_press_says_whether_the_graph_helps(visitor):
    visitor.open("?graph=communities&epochs=1").press("Does the graph help?")
    expect(visitor.text(re.compile("^Yes: the test accuracy is .* ± "))).to_be_visible()
    expect(visitor.text("15 of 15 runs")).to_be_visible()
    visitor.page.go_back()
    expect(visitor.settle().button("Play")).to_be_visible()
