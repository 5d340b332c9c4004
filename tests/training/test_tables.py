"""Validation's choice of model, telltale columns, and whether the graph helps."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from gcnviz.analysis.outcomes.graph_help import lead_and_margin
from gcnviz.graphs.features import given_features
from gcnviz.project.file import Project, project_bytes, read_archive
from gcnviz.settings import Settings
from gcnviz.sources.files.file import File
from gcnviz.training.scores import score_of_output, score_seed, summarize, train_to_the_end
from gcnviz.training.splits import seeds_of
from gcnviz.training.tables.choosing import choice_for
from gcnviz.training.tables.telltales import note_on_telltales
from gcnviz.training.tables.validation import problem_of, with_validation
from tests.tables import CALLS, CUSTOMERS, graph_help, opened, public, with_shuffled_edges

RNG = np.random.default_rng(0)
COUNT = 400
GROUPS = np.arange(COUNT) // 100
AT_RANDOM = pd.DataFrame(RNG.integers(COUNT, size=(2000, 2)), columns=["source", "target"])
IN_GROUPS = AT_RANDOM.assign(target=100 * GROUPS[AT_RANDOM["source"]] + AT_RANDOM["target"] % 100)


def nodes(**columns):
    return pd.DataFrame(
        {"id": range(COUNT), "class": GROUPS % 2, "noise": RNG.normal(size=COUNT), **columns}
    )


TELLING = nodes(signal=GROUPS % 2 + RNG.normal(0, 0.3, COUNT))
SILENT = nodes()


@pytest.mark.parametrize(
    ("edges", "table", "model", "inputs"),
    [(AT_RANDOM, TELLING, "sage", "given"), (IN_GROUPS, SILENT, "gcn", "identity")],
)
@pytest.mark.parametrize("has_validation", [True, False])
def test_validation_chooses_what_the_data_calls_for(edges, table, model, inputs, has_validation):
    if not has_validation:
        table = table.assign(split=np.resize(["train", "train", "train", "test"], COUNT))
    run = train_to_the_end(*opened(edges, table)).run
    assert (run.settings.model, run.settings.inputs, run.is_validated) == (
        model,
        inputs,
        has_validation,
    )
    assert run.test_score > 0.85


def test_a_column_that_says_nothing_costs_link_prediction_nothing():
    edges = IN_GROUPS.assign(target=20 * (IN_GROUPS["source"] // 20) + IN_GROUPS["target"] % 20)
    with_it, without = (
        score_seed(*opened(edges, table, task="link-prediction")).test
        for table in (SILENT, SILENT.drop(columns="noise"))
    )
    assert with_it == without > 0.9


@pytest.mark.parametrize("choice", [{"model": "gcn"}, {"inputs": "given"}])
def test_a_users_model_or_inputs_stand(choice):
    graph, settings = opened(IN_GROUPS, SILENT, epochs=1, **choice)
    assert choice_for(graph, settings) is None
    run = train_to_the_end(graph, settings).run
    assert (run.settings.model, run.settings.inputs) == ("gcn", "given")


def test_a_gat_keeps_its_papers_narrow_heads_on_a_table():
    widths = [opened(AT_RANDOM, SILENT, model=model)[1].hidden for model in ("gcn", "gat")]
    assert widths == [32, 8]


def test_the_edges_alone_need_a_clear_lead_as_their_model_cannot_be_taken_away():
    graph, settings = opened(CALLS, CUSTOMERS, target="churned")
    choices = [choice_for(graph, each) for each in seeds_of(settings, 4)]
    passed_over = [each for each in choices if each.is_best_passed_over]
    assert passed_over
    for choice in passed_over:
        assert choice.winner.inputs == "given"
        assert choice.scores[choice.winner] < max(choice.scores.values())
        assert "clear lead" in choice.reason


@pytest.mark.parametrize("target", ["churned", "spend"])
@pytest.mark.parametrize("parts", [["train"] * 3 + ["val", "test", "test"], ["train", "test"]])
def test_no_test_label_reaches_a_feature_a_transformer_or_a_choice(target, parts):
    """The other test labels are nearly all of the rare class, which would change the metric."""
    table = CUSTOMERS.assign(split=np.resize(parts, len(CUSTOMERS)), copy=CUSTOMERS[target])
    others = {
        "churned": np.resize(["yes"] * 22 + ["no"], len(table)),
        "spend": 1e6 * RNG.random(len(table)),
    }
    changed = table.assign(**{target: table[target].mask(table["split"] == "test", others[target])})

    def outcome(table):
        graph, settings = opened(CALLS, table, target=target, epochs=30)
        run = train_to_the_end(graph, settings).run
        stored = read_archive(File("p", project_bytes(Project(graph, settings))))[0]["graph"]
        del stored["encodings"][target]
        unchanged = (
            given_features(graph, settings).toarray().tolist(),
            stored["encodings"],
            choice_for(graph, settings),
            note_on_telltales(graph, settings),
            (run.problem.metric, run.chosen_epoch, run.chosen.output.tolist()),
        )
        return unchanged, run.test_score

    (before, score), (after, other_score) = outcome(table), outcome(changed)
    assert before == after
    assert score != other_score


def test_borrowed_validation_comes_from_the_training_labels_alone():
    graph, settings = opened(AT_RANDOM, TELLING.assign(split=np.resize(["train", "test"], COUNT)))
    before, after = (
        problem_of(*each).split for each in ((graph, settings), with_validation(graph, settings))
    )
    assert sorted(after.test) == sorted(before.test)
    assert sorted([*after.train, *after.validation]) == sorted(before.train)
    assert len(after.validation) == len(before.train) // 3


def test_a_column_that_predicts_the_target_almost_alone_is_named_and_stays_in():
    left = np.where(GROUPS % 2, "2026-03-" + pd.Series(RNG.integers(10, 28, COUNT)).astype(str), "")
    graph, settings = opened(AT_RANDOM, TELLING.assign(left_on=left))
    note = note_on_telltales(graph, settings)
    assert ("'signal' (AUC 0.9" in note, "'left_on' (AUC 1.000)" in note) == (True, True)
    assert "noise" not in note
    assert graph.feature_columns == ("noise", "signal", "left_on")
    assert note_on_telltales(*opened(AT_RANDOM, SILENT)) == ""


@pytest.mark.parametrize(
    ("edges", "table", "choices", "answer"),
    [
        (IN_GROUPS, SILENT, {}, "Yes: "),
        (
            AT_RANDOM,
            nodes(
                signal=GROUPS % 2 + RNG.normal(0, 0.1, COUNT),
                split=np.resize(["train", *["test"] * 4], COUNT),
            ),
            {},
            "No: ",
        ),
        (AT_RANDOM, SILENT, {}, "Cannot tell: "),
        (
            IN_GROUPS,
            nodes(size=GROUPS + RNG.random(COUNT)),
            {"target": "size", "metric": "mae"},
            "Yes: ",
        ),
    ],
)
def test_the_answer_is_yes_no_or_cannot_tell(edges, table, choices, answer):
    sentence, _ = graph_help(*opened(edges, table, **choices), seeds=2)
    assert sentence.startswith(answer)
    assert "±" in sentence


def test_logistic_regression_is_as_good_as_an_analysts_own():
    graph, settings = opened(AT_RANDOM, TELLING)
    _, summaries = graph_help(graph, settings, seeds=1)
    split, x, y = problem_of(graph, settings).split, TELLING[["noise", "signal"]], TELLING["class"]
    own = (
        LogisticRegression()
        .fit(x.iloc[split.train], y[split.train])
        .score(x.iloc[split.test], y[split.test])
    )
    assert summaries["logistic regression"].mean == pytest.approx(own, abs=0.03)
    assert summaries["boosted trees"].mean == pytest.approx(own, abs=0.05)
    assert summaries["majority"].mean == 0.5


def test_more_seeds_on_one_test_do_not_shrink_the_margin_below_that_of_its_nodes():
    problem = problem_of(*opened(AT_RANDOM, SILENT))
    test, truth = problem.split.test, problem.classes.codes
    right = np.eye(2)[truth]
    eight_wrong = right.copy()
    eight_wrong[test[:8]] = 1 - right[test[:8]]
    one, other = (
        summarize(Settings(), [score_of_output(problem, each)] * 20)
        for each in (right, eight_wrong)
    )
    share = 8 / len(test)
    margin = 2 * np.sqrt(share * (1 - share) / len(test))
    assert lead_and_margin(one, other) == pytest.approx((share, margin), rel=0.1)


def test_a_handful_of_test_nodes_cannot_tell():
    table = TELLING.assign(split=np.where(np.arange(COUNT) % 100, "train", "test"))
    assert graph_help(*opened(IN_GROUPS, table), seeds=1)[0].startswith("Cannot tell: ")


def mean_score(graph, settings, seeds, metric):
    return np.mean([score_seed(graph, each).scores[metric] for each in seeds_of(settings, seeds)])


@pytest.mark.parametrize(("target", "least"), [("mature", 0.59), ("partner", 0.97)])
def test_untouched_settings_suit_twitch(shared, target, least):
    graph, settings = public(shared / "tables", "ENGB", target=target)
    assert mean_score(graph, settings, 5, "auc") >= least
    assert ("'views'" in note_on_telltales(graph, settings)) == (target == "partner")


@pytest.mark.parametrize(
    ("seeds", "least"), [(1, 0.93), pytest.param(5, 0.94, marks=pytest.mark.exhaustive)]
)
def test_facebooks_names_cost_no_accuracy(shared, seeds, least):
    graph, settings = public(shared / "tables", "facebook")
    assert graph.feature_columns == ("page_name",)
    assert mean_score(graph, settings, seeds, "accuracy") >= least


@pytest.mark.parametrize(
    ("case", "seeds"),
    [
        ("facebook", 1),
        ("partner", 1),
        *(
            pytest.param(case, 5, marks=pytest.mark.exhaustive)
            for case in ("facebook", "shuffled", "partner")
        ),
    ],
)
def test_the_graph_helps_on_facebook_and_not_when_shuffled_or_for_partner(shared, case, seeds):
    choices = {"target": "partner"} if case == "partner" else {}
    graph, settings = public(shared / "tables", "ENGB" if choices else "facebook", **choices)
    graph = with_shuffled_edges(graph) if case == "shuffled" else graph
    sentence, summaries = graph_help(graph, settings, seeds)
    assert sentence.startswith("Yes" if case == "facebook" else ("No", "Cannot tell"))
    if case == "facebook":
        assert summaries["GraphSAGE"].mean >= 0.89
