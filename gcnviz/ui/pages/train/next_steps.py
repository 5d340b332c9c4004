"""What to do with a model of nodes: doubt it, use it, or take its code."""

import io
import zipfile
from functools import partial

import streamlit as st

from gcnviz.analysis.outcomes.graph_help import GRAPH_HELP
from gcnviz.errors import UserError
from gcnviz.project.predicting import TrainedModel
from gcnviz.project.script import exported_files, script_of
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.text import show_problem
from gcnviz.ui.pages.train.predictions import predictions_dialog
from gcnviz.ui.session.state import course, presentation


def next_steps(shown: ShownRuns) -> None:
    run, look = shown.run, presentation()
    if run.is_recorded or look.has_card or look.is_projecting or not run.settings.task.is_on_nodes:
        return
    offer = partial(st.button, type="tertiary")
    with st.container(horizontal=True, horizontal_alignment="right", width="content", key="steps"):
        offer(GRAPH_HELP, on_click=course().start_on, args=("compare", {"Comparison": GRAPH_HELP}))
        wants_predictions, wants_code = offer("Predictions"), offer("Show the code")
    if wants_predictions or wants_code:
        # A copy stays as it is while the run plays on.
        model = TrainedModel(shown.entries[0].data, run.copy())
        if wants_code:
            _code_dialog(model)
        else:
            predictions_dialog(model, shown.workspace.viewpoint.threshold)


@st.dialog("This model in PyTorch Geometric", width="large", on_dismiss="rerun")
def _code_dialog(model: TrainedModel) -> None:
    try:
        script = script_of(model)
    except UserError as error:
        show_problem(str(error))
        return
    weights = f"the weights of epoch {model.run.chosen_epoch:,}, whose score is reported"
    if not model.run.epoch:
        weights = "weights that are not trained yet"
    with st.container(horizontal=True, vertical_alignment="center"):
        content = partial(_zipped, model)
        st.download_button("Download", content, "model.zip", type="primary", on_click="ignore")
        st.caption(f"The script, {weights}, and this graph's data. It runs without gcnviz.")
    st.code(script, "python", height=480)


def _zipped(model: TrainedModel) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in exported_files(model).items():
            archive.writestr(name, content)
    return stream.getvalue()
