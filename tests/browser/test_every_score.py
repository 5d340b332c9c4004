"""A run is rewound, and each score that any view shows is held against that epoch's export."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn import metrics

EPOCH = 7


def graphs_classified(_, test):
    accuracy = f"{(test['true'] == test['predicted']).mean():.1%}"
    chances = [row[f"p({row['true']})"] for _, row in test.iterrows()]
    return {
        r"Test accuracy (\S+) at": accuracy,
        r"test (\S+%)": accuracy,
        r"Loss\s+train \S+\s+test (\S+)": f"{-np.log(chances).mean():.3f}",
    }


def classified(table, test):
    own = table.iloc[16]
    chance = own[f"p({own['predicted']})"]
    return graphs_classified(table, test) | {
        r"(\d+) of \d+ test nodes are wrong": str((test["true"] != test["predicted"]).sum()),
        r"Softmax then gives (“.*” \d+%)": f"“{own['predicted']}” {chance:.0%}",
        r"Without it\s+16\s+(\S+%)": f"{chance:.1%}",
    }


def regressed(table, test):
    score = f"{metrics.r2_score(test['true hops'], test['predicted hops']):.3f}"
    predicted = f"{table['predicted hops'][16]:.3f}"
    return {
        r"Test R² (\S+) at": score,
        r"R²\s+train \S+\s+test (\S+)": score,
        r"It predicts (\S+) for": predicted,
        r"Without it\s+16\s+(\S+)": predicted,
    }


def linked(_, test):
    is_edge = test["true"] == "edge"
    precision = metrics.average_precision_score(is_edge, test["score"])
    return {
        r"Test AUC (\S+) ": f"{metrics.roc_auc_score(is_edge, test['score']):.3f}",
        r"Test AUC \S+ \(AP (\S+)\)": f"{precision:.3f}",
        r"(\d+) of \d+ found": str((test["predicted"][is_edge] == "edge").sum()),
    }


def edges_classified(_, test):
    score = metrics.f1_score(test["true"], test["predicted"], average="macro")
    return {r"Test macro.F1 (\S+) at": f"{score:.3f}"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("graph=karate&node=16", classified),
        ("graph=karate&node=16&task=node-regression", regressed),
        ("graph=communities&size=30&task=link-prediction", linked),
        ("graph=communities&size=30&task=edge-classification", edges_classified),
        ("graph=regions&graphs=30&side=2", graphs_classified),
    ],
)
def test_every_score_on_the_screen_is_that_of_the_exported_epoch(visitor, query, expected):
    visitor.open(f"layers?{query}&epochs=30").text("Export").click()
    visitor.settle().train_to(30).rewind(EPOCH)
    expect(visitor.text(f"From epoch {EPOCH},")).to_be_visible()
    with visitor.page.expect_download() as download:
        visitor.settle().press("Predictions (CSV)")
    assert download.value.suggested_filename.endswith(f"-epoch-{EPOCH}-predictions.csv")
    table = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))

    def on_the_screen():
        return visitor.expect_epoch(EPOCH).page.locator(".scene").inner_text().replace("−", "-")

    screens = [on_the_screen()]
    for view in visitor.page.get_by_role("radiogroup", name="View").get_by_role("radio").all()[1:]:
        view.click()
        visitor.settle()
        screens.append(on_the_screen())
    visitor.go("Train")
    screens.append(on_the_screen())
    for picture in visitor.page.locator(".scene").get_by_role("img").all():
        expect(picture).to_be_in_viewport(ratio=1)
    for switch in visitor.page.get_by_text("Study the mistakes").all():
        switch.click()
        visitor.settle()
        screens.append(on_the_screen())

    for pattern, value in expected(table, table[table["split"] == "test"]).items():
        assert {found for screen in screens for found in re.findall(pattern, screen)} == {value}
