"""Which columns of a node table are the split, and which are no features."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features
from gcnviz.project.file import reading_of
from gcnviz.sources.files.file import File
from gcnviz.sources.preview import preview
from gcnviz.sources.source import Source

COUNT = 60
EDGES = File("e.csv", "".join(f"n{k},n{k + 1}\n" for k in range(COUNT - 1)).encode())
RNG = np.random.default_rng(0)


def source_with(columns, **roles):
    table = {"id": [f"n{k}" for k in range(COUNT)], "team": ["a"] * 30 + ["b"] * 30}
    table |= {"f": np.linspace(0, 1, COUNT)} | {k: np.resize(v, COUNT) for k, v in columns.items()}
    return Source(EDGES, File("n.csv", pd.DataFrame(table).to_csv(index=False).encode()), roles)


def parts_of(graph):
    (column,) = graph.splits
    return " ".join(graph.nodes[column].fillna("-")[:3])


@pytest.mark.parametrize(
    ("columns", "parts"),
    [
        ({"part": ["train", "train", "holdout"]}, "train train test"),
        ({"split": ["Train", "Hold-out", ""]}, "train test -"),
        ({"use": ["training set", "dev", "held out"]}, "train validation test"),
        ({"part": ["train", "eval", "test"]}, "train validation test"),
        ({"part": ["train", "unlabelled", "test"]}, "train - test"),
        ({"Split": ["train", "train", "future"]}, "train train test"),
        ({"part": ["", "", "test"]}, "train train test"),
        ({"is_test": [0, 0, 1]}, "train train test"),
        ({"isTest": [False, False, True]}, "train train test"),
        ({"Holdout": ["no", "", "yes"]}, "train train test"),
        ({"is_test_node": [0, 0, 1]}, "train train test"),
        ({"split_v2": ["train", "train", "future"]}, "train train test"),
        ({"usage": ["TRAIN", "\N{FULLWIDTH LATIN SMALL LETTER T}rain", "OOT"]}, "train train test"),
        ({"is_train": [1, 1, 0]}, "train train test"),
        ({"is_val": [0, 1, 0], "is_test": [0, 0, 1]}, "train validation test"),
        ({"train_mask": [1, 0, 0], "test_mask": [0, 0, 1]}, "train - test"),
        ({"split": ["train", "val", "test"], "is_test": [0, 0, 1]}, "train validation test"),
    ],
)
def test_a_split_is_followed_however_it_is_written_and_is_no_feature(columns, parts):
    graph = source_with(columns).load()
    assert (parts_of(graph), graph.feature_columns, graph.target) == (parts, ("f",), "team")


@pytest.mark.parametrize(
    "columns",
    [
        {"commute": ["train", "bus", "car"]},
        {"commute": ["train", "car"]},
        {"stage": ["dev", "test", "prod"]},
        {"test": [71.5, 80, 64]},
        {"is_valid": [1, 1, 0]},
    ],
)
def test_a_column_that_only_sounds_like_a_split_is_a_feature(columns):
    graph = source_with(columns, label="team").load()
    assert (graph.splits, graph.feature_columns) == ((), ("f", *columns))


def test_the_role_names_the_split_or_says_that_there_is_none():
    graph = source_with({"next year": ["no", "no", "yes"]}, split="Next year").load()
    assert (parts_of(graph), graph.feature_columns, graph.target) == (
        "train train test",
        ("f",),
        "team",
    )
    graph = source_with({"test": [0, 0, 1]}, split="none").load()
    assert (graph.splits, graph.feature_columns) == ((), ("f", "test"))
    graph = source_with({"test": [0, 0, 1]}, label="test").load()
    assert (graph.splits, graph.target) == ((), "test")


@pytest.mark.parametrize("title", ["test", "holdout"])
@pytest.mark.parametrize("use", ["target", "features"])
def test_a_column_that_the_user_wants_for_something_else_is_no_split(title, use):
    graph = source_with({title: [0, 0, 1]}, **{use: title}).load()
    assert (graph.splits, graph.nodes[title].tolist()[:3]) == ((), [0, 0, 1])


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"split": [0, 1, 2]}, "'split' has '0', '1', '2'.*set split to 'none'"),
        ({"test": [0, 0, 1]}, "set split to 'test' .* or 'none'"),
        ({"training": ["yes", "no"]}, "set split to 'training' .* or 'none'"),
        ({"train": [1, 0], "bus": [0, 1]}, "set split to 'train' .* or 'none'"),
    ],
)
def test_an_unclear_split_is_refused_and_the_preview_asks(columns, cause):
    source = source_with(columns)
    with pytest.raises(UserError, match=cause) as refusal:
        source.load()
    seen = preview(reading_of(source))
    assert (str(seen.outcome), seen.choices["split"].taken) == (str(refusal.value), None)


DISTINCT = RNG.choice(10**6, COUNT, replace=False)


@pytest.mark.parametrize(
    ("title", "values", "width"),
    [
        ("facebook_id", DISTINCT, 0),
        ("customerID", DISTINCT, 0),
        ("userid", DISTINCT, 0),
        ("Account no.", DISTINCT, 0),
        ("row", RNG.permutation(COUNT), 0),
        ("msisdn", 4_915_100_000_000 + DISTINCT, 0),
        ("customer", 100_001 + np.arange(COUNT), 0),
        ("revenue", 20_000_000 + DISTINCT, 1),
        ("store_id", [101, 205, 307], 3),
        ("views", DISTINCT, 1),
        ("paid", DISTINCT, 1),
        ("created_at", 1_700_000_000 + DISTINCT, 1),
        ("h_index", [3, 12, 40], 1),
    ],
)
def test_an_identifier_is_left_out_or_if_many_share_it_is_a_category(title, values, width):
    source = source_with({title: values})
    graph = source.load()
    assert given_features(graph, source.settings(graph)).shape[1] == 1 + width
    assert graph.target == "team"


def test_a_column_taken_for_an_identifier_is_a_number_if_it_is_chosen():
    source = source_with({"turnover": 20_000_000 + DISTINCT}, features="turnover")
    graph = source.load()
    features = given_features(graph, source.settings(graph)).toarray()
    assert features == pytest.approx(StandardScaler().fit_transform(DISTINCT[:, None]), abs=1e-5)


def features_of(matrix, **choices):
    np.savez(
        stream := io.BytesIO(),
        edges=[[0, 1], [1, 2], [0, COUNT - 1]],
        x=matrix,
        y=np.arange(COUNT) % 2,
    )
    source = Source(File("g.npz", stream.getvalue()), choices=choices)
    graph = source.load()
    return given_features(graph, source.settings(graph)).toarray()


@pytest.mark.parametrize("task", ["node-classification", "link-prediction"])
def test_a_matrix_of_measurements_is_standardised(task):
    matrix = np.c_[RNG.normal(size=(COUNT, 3)) * [1, 100, 0.01] + [5, 1000, 0], np.full(COUNT, 0.1)]
    expected = StandardScaler().fit_transform(matrix)
    assert features_of(matrix, task=task) == pytest.approx(expected, abs=1e-4)


def test_rows_sum_to_one_for_a_bag_of_words_or_if_asked():
    words = RNG.poisson(0.3, (COUNT, 40))
    assert features_of(words).sum(axis=1) == pytest.approx(1)
    assert features_of(1 + words, normalize_features="yes").sum(axis=1) == pytest.approx(1)


def test_a_wide_table_is_typed_as_a_narrow_one_is():
    odd = {"code": ["01", "1"], "ratio": ["1.5", "inf", ""], "size": ["1 200", "NA", "3"]}
    narrow = source_with(odd).load()
    wide = source_with(odd | {f"f{k}": [k, 0.5, -1e-7] for k in range(150)}).load()
    pd.testing.assert_frame_equal(wide.nodes[list(narrow.nodes)], narrow.nodes)
    assert wide.nodes["f149"].tolist()[:3] == [149, 0.5, -1e-7]
    assert len(wide.feature_columns) == len(narrow.feature_columns) + 150
