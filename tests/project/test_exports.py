import io
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import accuracy_score, f1_score

from gcnviz.errors import UserError
from gcnviz.project import exports
from gcnviz.settings import Settings, Task
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.npy import array_bytes
from gcnviz.sources.files.tables.embeddings import read_embeddings
from gcnviz.sources.source import Source
from gcnviz.training.tasks.known import trainer_for
from tests.examples import graph_of

NAMES = ["=1+1", "@a", "-2", "서울\tb"]
PATH = graph_of([(0, 1), (1, 2), (2, 3)], y=["+x", "+x", "b", "b"])
GRAPH = replace(PATH, nodes=PATH.nodes.set_axis(NAMES))
H = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)


def test_a_formula_stays_text_and_the_export_reads_back():
    content = exports.embedding_csv(GRAPH, H)
    assert pd.read_csv(io.BytesIO(content))["id"].tolist() == ["'=1+1", "'@a", "-2", "서울\tb"]
    assert_array_equal(read_embeddings(File("h.csv", content), GRAPH)[0], H)


def test_the_projectors_pair_has_a_row_for_each_node():
    run = trainer_for(GRAPH, Settings()).run
    assert_allclose(np.loadtxt(io.BytesIO(exports.projector_vectors(H)), delimiter="\t"), H)
    header, *rows = (
        exports.projector_metadata(GRAPH, run.problem, run.snapshots[0]).decode().splitlines()
    )
    assert header.split("\t")[:4] == ["id", "split", "true", "predicted"]
    assert [row.split("\t")[0:3:2] for row in rows] == [
        ["'=1+1", "'+x"],
        ["'@a", "'+x"],
        ["-2", "b"],
        ["서울 b", "b"],
    ]


@pytest.mark.parametrize("task", [task for task in Task if task.endswith("classification")])
def test_exported_predictions_give_the_score_that_was_reported(task):
    source = Source("regions", None, {"graphs": 30}) if task.is_on_graphs else Source("karate")
    data = source.load()
    run = trainer_for(
        data, replace(source, choices={"task": task, "epochs": 5}).settings(data)
    ).finish()
    table = pd.read_csv(io.BytesIO(exports.predictions_csv(data, run.problem, run.snapshots[-1])))
    test = table[table["split"] == "test"]
    score = (
        accuracy_score if run.problem.metric == "accuracy" else partial(f1_score, average="macro")
    )
    assert score(test["true"], test["predicted"]) == pytest.approx(run.metrics[-1].score["test"])


def test_uploaded_embeddings_are_matched_by_name_or_by_order():
    graph = graph_of([(0, 1), (1, 2)])
    table = File("h.csv", b"My run\n\nNode;a;b\n2;5,5;6\n0;1;2\n1;3;4\n")
    assert read_embeddings(table, graph)[0].tolist() == [[1, 2], [3, 4], [5.5, 6]]
    assert_array_equal(read_embeddings(File("h.npy", array_bytes(H[:3])), graph)[0], H[:3])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (array_bytes(H), "4 rows for 3 nodes"),
        (array_bytes(H[:3] * np.nan), "missing or infinite value for node '0'"),
        (b"id,a\n0,1\n1,2\n", "no row for 1 node, such as '2'"),
    ],
)
def test_embeddings_that_do_not_fit_name_the_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read_embeddings(File("h", content), graph_of([(0, 1), (1, 2)]))
