"""The dialog with a model's answers: for the nodes without a label, and for a new graph."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from gcnviz.analysis.outcomes.thresholds import has_a_threshold
from gcnviz.errors import UserError
from gcnviz.figures.training.precision_recall import threshold_chart
from gcnviz.project.exports import answers_table, likeliest_first
from gcnviz.project.file import open_source
from gcnviz.project.predicting import MAY_SCORE_LOWER, Predictions, TrainedModel
from gcnviz.sources.files.question import Question
from gcnviz.sources.source import Source
from gcnviz.sources.spreadsheets import table_bytes
from gcnviz.training.metrics import weighs_classes
from gcnviz.ui.components.text import plain, show_problem
from gcnviz.ui.session.state import remembered
from gcnviz.ui.sidebar.file_form import ask, ask_for_files
from gcnviz.wording import counted

_MOST_ROWS = 10_000


@st.dialog("Predictions", width="large", on_dismiss="rerun")
def predictions_dialog(model: TrainedModel, threshold: float) -> None:
    if not model.run.epoch:
        st.info("This model has learned nothing yet. Close this, and press Play.")
        return
    own, new = st.tabs(["This graph", "A new graph"])
    with own:
        _of_its_own_graph(model, threshold)
    with new:
        try:
            model.check_it_carries_over()
        except UserError as error:
            show_problem(str(error))
        else:
            _of_a_new_graph(model, threshold)


def _of_its_own_graph(model: TrainedModel, threshold: float) -> None:
    problem = model.run.problem
    table = answers_table(model.data, problem, model.run.chosen.output, threshold)
    if (is_unlabelled := problem.is_unlabelled).any():
        rows = np.flatnonzero(is_unlabelled)
        subject = f"The {counted(len(rows), 'node')} without a label"
    else:
        rows = np.setdiff1d(np.arange(len(table)), problem.split.train)
        subject = f"Every node has a label, so these are the {len(rows):,} that it did not train on"
    _show(model, table.iloc[rows], subject, threshold, "predictions.csv")


def _of_a_new_graph(model: TrainedModel, threshold: float) -> None:
    if (form := ask_for_files("prediction", "The new graph's edges", "Its node table")) is None:
        return
    scope = (form.identity, form.revision, model)
    with st.spinner("Predicting…"):
        outcome = remembered("predicted", partial(_outcome, model, form.source, threshold), scope)
    if isinstance(outcome, Question):
        ask(outcome, form)
    elif isinstance(outcome, UserError):
        show_problem(str(outcome))
    else:
        subject = f"The {counted(len(outcome.table), 'node')} of the new graph"
        _show(model, outcome.table, subject, threshold, "new-predictions.csv")
        st.caption(" ".join([*map(plain, outcome.notes), MAY_SCORE_LOWER]))


def _outcome(model: TrainedModel, source: Source, threshold: float) -> Predictions | UserError:
    try:
        return model.predict(open_source(replace(source, like=model.graph), None).data, threshold)
    except UserError as error:
        return error


def _show(
    model: TrainedModel, table: pd.DataFrame, subject: str, threshold: float, name: str
) -> None:
    run, problem = model.run, model.run.problem
    table = likeliest_first(table, problem)
    said = f"{subject}, by the model of epoch {run.chosen_epoch:,}, whose score is reported."
    if has_a_threshold(problem) and (
        drawn := threshold_chart(problem, run.chosen.output, threshold)
    ):
        said += f" In that epoch, {plain(drawn[1])}."
    if problem.targets is None and weighs_classes(problem.metric):
        said += " Training weighed all classes alike, so a rare one's probability is too high."
    if len(table) > _MOST_ROWS:
        said += f" The first {_MOST_ROWS:,} are listed, and the file has all."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        content = partial(table_bytes, table)
        st.download_button(
            "Download CSV", content, name, key=name, type="primary", on_click="ignore"
        )
        st.caption(said)
    numbers = {
        title: st.column_config.NumberColumn(format="%.3f")
        for title in table.select_dtypes("number")
    }
    st.dataframe(
        table.head(_MOST_ROWS), height=320, hide_index=True, row_height=26, column_config=numbers
    )
