import json
import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours


def score(visitor):
    words = visitor.text(re.compile(r"^Test \S+ -?\d")).inner_text()
    return float(words.split()[2].rstrip("%")) / (100 if "accuracy" in words else 1)


def test_another_task_is_chosen_and_trains(visitor):
    """tests/browser/test_every_score.py trains each of them."""
    visitor.open("?graph=communities&size=40").choose("Task", "link prediction").wait_for_epoch(0)
    before = score(visitor)
    visitor.page.get_by_role("combobox", name="Speed").select_option("100 / s")
    visitor.press("Play")
    visitor.wait_for_epoch(200)
    assert score(visitor) > before
    expect(visitor.page.get_by_role("img", name="Held-out edges")).to_be_in_viewport(ratio=1)
    visitor.go("Layers").wait_for_epoch(200)


def test_clicking_nodes_gives_likely_links_and_the_arithmetic_of_a_score(visitor):
    visitor.open("?graph=karate&task=link-prediction").wait_for_epoch(0)
    nodes = visitor.spots(visitor.picture("Held-out edges"), "#DDDEE0", tolerance=6)
    visitor.page.mouse.click(*nodes[0])
    expect(visitor.page.get_by_role("row")).to_have_count(6)
    visitor.page.mouse.click(*nodes[-1])
    expect(visitor.text(re.compile(r"hᵤᵀhᵥ = .* so σ gives \d+%"))).to_be_visible()


def test_the_learning_rate_and_the_labels_change_while_a_run_goes_on(visitor):
    visitor.open("?epochs=100000").press("Play")
    visitor.wait_for_epoch(120)
    visitor.type_in("Learning rate", 0.02)
    expect(visitor.text("goes on with the new learning rate")).to_be_visible()
    assert visitor.epoch > 120

    visitor.page.mouse.click(
        *visitor.spots(visitor.picture("Prediction"), class_colours(3)[2], 40)[-1]
    )
    classes = visitor.open_list(visitor.page.get_by_role("combobox", name="Teach node"))
    classes.filter(has_text="community 2").click()
    expect(visitor.text("goes on with the new labels")).to_be_visible()
    visitor.wait_for_epoch(visitor.settle().epoch + 5)
    assert visitor.epoch > 125


def test_an_mlp_can_train_beside_the_model(visitor):
    visitor.open().text("Without the graph").click()
    expect(visitor.page.get_by_role("heading")).to_have_text(["gcn", "mlp"])
    visitor.press("Play")
    visitor.wait_for_epoch(20)
    expect(visitor.text("test of mlp")).to_be_visible()


def test_a_comparison_runs_and_its_command_repeats_it(visitor):
    visitor.open("compare?graph=karate&epochs=30").choose("Comparison", "Your own")
    visitor.choose("Vary", "layers").press("Run")
    expect(visitor.text("9 of 9 runs")).to_be_visible()
    expect(visitor.button("Download CSV")).to_be_enabled()
    with visitor.page.expect_download() as download:
        visitor.settle().press("Download CSV")
    table = pd.read_csv(download.value.path())
    command = [sys.executable, "-m", *shlex.split(table["command"][0]), "--json"]
    again = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [each["settings"]["layers"] for each in again] == table["layers"].tolist()
    assert [each["mean"] for each in again] == pytest.approx(table["mean"].tolist())

    expect(visitor.slide("Seeds", 1).text("9 of 12 runs")).to_be_visible()
    visitor.page.reload()
    expect(visitor.text("9 of 12 runs")).to_be_visible()


def test_a_comparison_can_be_cancelled(visitor):
    visitor.open("compare?graph=karate&epochs=100000").press("Run")
    visitor.press("Cancel")
    expect(visitor.button("Run")).to_be_enabled()
    expect(visitor.text("0 of 60 runs")).to_be_visible()
