"""What each kind of column becomes, against scikit-learn's transformers and by hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import MissingIndicator
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from gcnviz.errors import UserError
from gcnviz.graphs.encodings import Kind, fitted
from gcnviz.graphs.encodings.text import Text
from gcnviz.graphs.features import given_features, kind_of
from gcnviz.project.file import Project, project_bytes, read_project
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.sources.writers import WRITERS
from tests.tables import CALLS, CUSTOMERS, chain, opened, with_columns

RNG = np.random.default_rng(0)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(900, size=120), "D")


def kind_read(values, count=120, **choices):
    graph, _ = opened(chain(count), with_columns(count, column=values), **choices)
    return kind_of(graph, "column") if "column" in graph.feature_columns else None


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (RNG.normal(size=120), Kind.NUMBER),
        ([*RNG.normal(size=119), "see note"], Kind.NUMBER),
        (RNG.lognormal(5, 2, 120).round(), Kind.LOGARITHM),
        ([0] * 40 + list(RNG.lognormal(0, 3, 80) * 1e-6), Kind.LOGARITHM),
        *((pair, Kind.YES_OR_NO) for pair in (["Y", "N"], ["TRUE", "FALSE", ""], ["ja", "nein"])),
        (["yes", "No", "y", "0"], Kind.YES_OR_NO),
        *(
            ([form.format(k) for k in range(900, 5000, 37)], Kind.NUMBER)
            for form in ("${:,.2f}", "{} €", "{}%", "{} kg")
        ),
        ([f"{k}{'ab'[k % 2]}" for k in range(10)], Kind.CATEGORY),
        ([f"C{k}" for k in range(10)], Kind.CATEGORY),
        (["M", "F"], Kind.CATEGORY),
        (["N", "S"], Kind.CATEGORY),
        ([f"New Town {k}" for k in range(60)], Kind.CATEGORY),
        (["02134", "10115", "01067"], Kind.CATEGORY),
        (["10-20", "20-30", "30-40"], Kind.CATEGORY),
        (["Jan", "Feb", "Mar"], Kind.CATEGORY),
        *(
            (DAYS.strftime(format), Kind.DATE)
            for format in (
                "%Y-%m-%d",
                "%d.%m.%Y",
                "%m/%d/%Y",
                "%d/%m/%y",
                "%d %b %Y",
                "%Y/%m/%d %H:%M",
                "%m/%d/%y %H:%M",
                "%d-%m-%y",
            )
        ),
        ([f"called about bill {k}" for k in range(120)], Kind.TEXT),
        ([f"请求{k}号" for k in range(120)], Kind.TEXT),
        ([f"user{k}@example.org" for k in range(120)], None),
        ([f"A-{k:05}" for k in range(120)], None),
        (["the same"], None),
    ],
)
def test_a_column_is_read_as_what_it_looks_like(values, kind):
    assert kind_read(values) == kind


def test_the_user_can_change_a_kind_or_leave_a_column_out():
    assert kind_read([1, 2, 3], kinds="Column: category") == Kind.CATEGORY
    assert kind_read(DAYS.strftime("%Y%m%d"), kinds="column:date") == Kind.DATE
    assert kind_read([1.5, 2], kinds="column:none") is None
    assert kind_read([f"A-{k}" for k in range(120)], kinds="column:text") == Kind.TEXT


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("column:number", "'red', 'blue' in 'column', which is to be read as numbers"),
        ("column:date", "to be read as dates"),
        ("column:colour", "one of number, logarithm"),
        ("shade:text", "no node column 'shade'"),
    ],
)
def test_a_kind_that_cannot_be_had_is_refused_with_its_cause(choice, cause):
    with pytest.raises(UserError, match=cause):
        kind_read(["red", "blue"], kinds=choice)


def test_numbers_are_standardised_and_their_gaps_marked():
    values = np.array([[3.0], [np.nan], [10], [-4], [0]])
    expected = np.c_[
        np.nan_to_num(StandardScaler().fit_transform(values)),
        MissingIndicator().fit_transform(values),
    ]
    column = pd.Series(values[:, 0])
    assert fitted(column, Kind.NUMBER).encode(column) == pytest.approx(expected)


def test_a_logarithm_is_the_same_in_any_unit_and_keeps_the_order():
    column = pd.Series([-50.0, 0, 1, 10, 1e3, 1e6])
    one, other = (fitted(each, Kind.LOGARITHM).encode(each) for each in (column, column * 1e-9))
    assert one == pytest.approx(other)
    assert (np.diff(one[:, 0]) > 0).all()
    assert one[5] - one[4] == pytest.approx(1.5 * (one[4] - one[3]), rel=0.1)


def test_many_categories_share_one_feature_for_the_rare_ones():
    column = pd.Series([f"v{k}" for k in RNG.zipf(1.3, 3000)])
    expected = OneHotEncoder(min_frequency=3).fit_transform(column.to_frame()).toarray()
    assert column.nunique() > 3 * expected.shape[1]
    assert (fitted(column, Kind.CATEGORY).encode(column).toarray() == expected).all()


def test_a_date_is_the_same_however_it_is_written_and_a_week_later_is_the_same_weekday():
    iso = pd.Series(DAYS.strftime("%Y-%m-%d"))
    encoding = fitted(iso, Kind.DATE)
    features = pd.DataFrame(encoding.encode(iso), columns=encoding.names)
    seconds = DAYS.astype("int64").to_numpy()[:, None]
    assert features[["time"]].to_numpy() == pytest.approx(StandardScaler().fit_transform(seconds))
    assert features["weekday sin"].round(6).groupby(DAYS.day_of_week).nunique().max() == 1
    for format in ("%m/%d/%Y", "%d/%m/%Y", "%d %B %Y"):
        assert encoding.encode(pd.Series(DAYS.strftime(format))) == pytest.approx(
            features.to_numpy()
        )


@pytest.mark.parametrize("format", ["%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y. %m. %d."])
def test_the_first_of_each_month_is_not_taken_for_the_days_of_january(format):
    months = pd.Series(pd.date_range("2020-01-01", periods=30, freq="MS"))
    iso, other = months.dt.strftime("%Y-%m-%d"), months.dt.strftime(format)
    expected = fitted(iso, Kind.DATE).encode(iso)
    assert fitted(iso, Kind.DATE).encode(other) == pytest.approx(expected)
    assert fitted(other, Kind.DATE).encode(other) == pytest.approx(expected)


@pytest.mark.parametrize("placeholder", ["9999-12-31", "1900-01-01"])
def test_a_placeholder_for_no_date_is_a_gap_however_common(placeholder):
    dates = [*DAYS.strftime("%Y-%m-%d")[:40], *[placeholder] * 80]
    features, blank = (
        given_features(*opened(chain(120), with_columns(column=each)))
        for each in (dates, [*dates[:40], *[""] * 80])
    )
    assert (features != blank).nnz == 0


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,250", "-$3.50", "$12,000.25"], [1250, -3.5, 12000.25]),
        (["1.250 €", "950 €", "3,50 €"], [1250, 950, 3.5]),
        (["41%", "7.5 %", "-2%"], [0.41, 0.075, -0.02]),
        (["1,250 kg", "0,5 kg", "3 kg"], [1.25, 0.5, 3]),
    ],
)
def test_an_amount_is_read_without_its_unit(cells, numbers):
    graph, _ = opened(chain(120), with_columns(column=cells))
    assert graph.nodes["column"][:3].tolist() == pytest.approx(numbers)


def test_a_date_with_two_readings_is_read_as_in_training():
    for format, written in (
        ("%m/%d/%Y", "03/04/2025"),
        ("%m/%d/%Y", "03/04/25"),
        ("%d/%m/%Y", "04/03/2025"),
    ):
        encoding = fitted(pd.Series(DAYS.strftime(format)), Kind.DATE)
        assert encoding.encode(pd.Series([written])) == pytest.approx(
            encoding.encode(pd.Series(["2025-03-04"]))
        )


def test_alike_texts_get_alike_features_even_if_they_are_new():
    encoding = fitted(CUSTOMERS["note"], Kind.TEXT)
    texts = pd.Series(["The bill is too high!", "bills too high", "asked about roaming"])
    first, second, third = encoding.encode(texts)
    assert np.linalg.norm(first - second) < 0.6 * np.linalg.norm(first - third)


def test_text_is_fitted_alike_on_any_number_of_threads():
    directions = []
    for threads in (1, 2):
        Text._fitted.cache_clear()
        with threadpool_limits(threads):
            directions.append(fitted(CUSTOMERS["note"], Kind.TEXT).directions)
    assert np.array_equal(*directions)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("values", [[None, None], ["1", "1"], ["a", "A"], [" ", "1"]])
def test_a_column_with_next_to_nothing_in_it_gives_finite_features(kind, values):
    column = pd.Series(values, dtype="str")
    encoding = fitted(column, kind)
    features = encoding.encode(column)
    assert features.shape == (2, len(encoding.names))
    assert np.isfinite(features.sum())


def test_a_project_brings_its_encodings_and_never_fits_them_again(monkeypatch):
    graph, settings = opened(CALLS, CUSTOMERS, target="churned")
    features, content = given_features(graph, settings), project_bytes(Project(graph, settings))
    monkeypatch.setattr("gcnviz.graphs.features.fitted", None)
    assert (
        given_features(read_project(File("p.gcnviz", content)).data, settings) != features
    ).nnz == 0


@pytest.mark.parametrize("writer", WRITERS.values())
def test_an_export_keeps_what_each_column_is_read_as(writer):
    graph, settings = opened(CALLS, CUSTOMERS, target="churned", kinds="spend:number")
    back = Source(File(f"g{writer.suffix}", writer.write(graph))).load()
    assert (given_features(back, settings) != given_features(graph, settings)).nnz == 0
