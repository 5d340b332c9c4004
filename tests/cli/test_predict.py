"""`predict` and `export`, and the manual's walk from two tables to predictions."""

import io
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from assets.churn_tables import month
from gcnviz.ui.manual import DOCS
from tests.tables import CALLS, CUSTOMERS


def test_the_tutorials_commands_run_and_its_model_predicts_next_month(
    gcnviz, tmp_path, monkeypatch
):
    shutil.copytree(DOCS.parent / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    tutorial = (DOCS / "tables.md").read_text("utf-8").partition("\n## Columns")[0]
    commands = [shlex.split(line) for line in re.findall(r"^    (\S.*)$", tutorial, re.MULTILINE)]
    assert [words[1] for words in commands if words[0] == "gcnviz"] == [
        "info",
        "train",
        "predict",
        "export",
    ]
    for program, *words in commands:
        if program == "python":
            subprocess.run([sys.executable, *words], check=True)
        else:
            assert gcnviz(*words)[0] == 0
    predicted = pd.read_csv("next-predictions.csv", index_col="node")
    truth = month(400, first_number=5000, seed=1)[0].set_index("id")["churned"][predicted.index]
    assert roc_auc_score(truth == "yes", predicted["p(yes)"]) > 0.6
    exported = pd.read_csv("churn-model/predictions.csv")
    own = gcnviz("predict", "churn.gcnviz", "calls.csv", "--nodes", "customers.csv")[1]
    pd.testing.assert_frame_equal(exported, pd.read_csv(io.StringIO(own)), atol=1e-4)


@pytest.fixture
def predict(gcnviz, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CALLS.replace("C1000", "=é").to_csv("e.csv", index=False)
    CUSTOMERS.replace("C1000", "=é").to_csv("n.csv", index=False)
    files = ("e.csv", "--nodes", "n.csv")
    gcnviz("train", *files, "--target", "churned", "--model", "gcn", "--epochs", 1, "--save", "p")
    return lambda *words: gcnviz("predict", "p", *files, *words)


def test_standard_output_has_only_the_table_and_a_file_the_same_for_excel(predict, tmp_path):
    status, table, notes = predict()
    assert status == 0
    assert table.startswith("node,predicted,p(no),p(yes)\n'=é,")
    assert "note: Matched n.csv" in notes
    for _ in range(2):
        assert predict("--out", "out.csv")[:2] == (0, "")
    assert (tmp_path / "out.csv").read_bytes() == table.encode("utf-8-sig")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--out", "n.csv"), "is an input"),
        (("--out", "p"), "is an input"),
        (("--out", "mine.csv"), "is not a table of gcnviz's predictions"),
        (("--set", "layers=3"), "keeps its layers"),
    ],
)
def test_predict_refuses_in_one_line_and_replaces_nothing(predict, tmp_path, words, cause):
    (tmp_path / "mine.csv").write_text("node,predicted,p(no),p(yes),called back\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, table, message = predict(*words)
    assert (status, table, message.count("\n")) == (2, "", 1)
    assert cause in message
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_json_says_what_validation_chose_for_each_seed(predict, answer):
    result = answer("train", "e.csv", "--nodes", "n.csv", "--target", "churned", "--seeds", 2)
    assert len(result["chosen"]) == 2
    assert result["chosen"][0] == {name: result["settings"][name] for name in ("model", "inputs")}
