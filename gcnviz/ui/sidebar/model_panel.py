"""The model's settings in the sidebar."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gcnviz.graphs.columns import class_columns, is_quantity, numeric_columns
from gcnviz.graphs.graph import Graph
from gcnviz.settings import HEADS, METRICS, SETTINGS, Inputs, Metric, Task
from gcnviz.ui.components.controls import placed, showing
from gcnviz.ui.components.frame import folded
from gcnviz.ui.components.options import settings_widgets
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.training.setup import Setup
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.model_picker import model_picker

_FOLDED = ("activation", "residual", "embedding", "dropout", "weight_decay", "normalize_features")


def model_panel(workspace: Workspace, place: DeltaGenerator) -> None:
    if workspace.document.recording:
        place.caption("This is a recording of your own model, which gcnviz cannot train.")
        place.button("Train a GCN on this graph", on_click=workspace.leave_recording)
        return

    # Which column to predict is an analyst's first question, and anyone else's last.
    is_table = workspace.document.is_private and bool(workspace.graph.feature_columns)

    def show(*names: str) -> None:
        settings_widgets(
            workspace.setup, [name for name in names if name not in workspace.settings.idle]
        )

    def show_target() -> None:
        if isinstance(workspace.data, Graph):
            with placed("target"):
                _target(workspace, workspace.data)

    def show_more() -> None:
        if not is_table:
            show_target()
        task = workspace.settings.task
        if task is Task.NODE_CLASSIFICATION:
            show("labels_per_class")
        if task.is_on_nodes and "head" not in workspace.settings.idle:
            _one_of(workspace.setup, "head", HEADS[task])
        _one_of(workspace.setup, "metric", (Metric.AUTOMATIC, *METRICS[task]))
        if task.is_on_graphs:
            show(*workspace.settings.pooling_record.own_settings)
        show("inputs")
        pools_by_them = task.is_on_graphs and workspace.settings.pooling_record.reads_eigenvectors
        if pools_by_them or workspace.settings.inputs is Inputs.EIGENVECTORS:
            show("eigenvectors")
        if workspace.settings.allow_leaks or workspace.document.defaults.allow_leaks:
            show("allow_leaks")
        show(*_FOLDED, "epochs", "patience", "seed")

    with place:
        _task(workspace)
        if is_table:
            show_target()
        task = workspace.settings.task
        model_picker(workspace)
        show(*workspace.settings.model_record.own_settings, "layers", "hidden")
        if task.is_on_graphs:
            show("pooling")
        elif not task.is_on_nodes:
            _one_of(workspace.setup, "head", HEADS[task])
        show("learning_rate")
        with placed("Without the graph"):
            st.toggle(
                "Without the graph",
                workspace.setup.has_contrast,
                help="Show a second network beside this one, which is not told who is linked.",
                **showing(workspace.setup.has_contrast, "contrast", workspace.show_contrast),
            )
        # The target's widget also drops a name that this graph has no column for.
        folded(
            "More settings",
            "more",
            show_more,
            is_needed=bool(workspace.settings.target) and not is_table,
        )


def _task(workspace: Workspace) -> None:
    tasks = [task for task in Task if task.is_on_graphs != isinstance(workspace.data, Graph)]
    current = workspace.settings.task
    index = tasks.index(current) if current in tasks else 0
    with placed("task"):
        task = st.selectbox(
            "Task",
            tasks,
            index,
            lambda each: each.replace("-", " "),
            key=f"task {workspace.setup.revision}",
            help=help_for(f"Task: {current.replace('-', ' ').removeprefix('node ')}"),
        )
    if task != current:
        workspace.configure({"task": task})
        st.rerun()


def _one_of(setup: Setup, name: str, values: Sequence[str]) -> None:
    """A setting of which only some values suit the task."""
    option, key = SETTINGS[name], f"{name} {setup.revision}"
    index = values.index(getattr(setup.settings, name))
    with placed(name, option.label):
        chosen = st.selectbox(
            option.label, values, index, key=key, help=help_for(option.label, option.help)
        )
    setup.settings = setup.settings.updated({name: chosen})


def _target(workspace: Workspace, graph: Graph) -> None:
    settings, key = workspace.settings, f"target {workspace.setup.revision} {[*graph.nodes]}"
    if settings.task is Task.NODE_REGRESSION:
        usual, named = graph.numeric_target, settings.target or graph.numeric_target
        columns = numeric_columns(graph.nodes)
        with_case = {column.casefold(): column for column in columns}
        current = [with_case[name] for name in named.casefold().split(",") if name in with_case]
        chosen = ",".join(st.multiselect("Targets", columns, current, key=key))
    elif settings.task is Task.LINK_PREDICTION:
        return
    else:
        is_on_nodes = settings.task.is_on_nodes
        table = (
            graph.nodes.drop(columns=list(graph.splits)) if is_on_nodes else graph.edge_attributes
        )
        usual = graph.target if is_on_nodes else graph.edge_target
        named = workspace.target if is_on_nodes else settings.target or usual
        columns = list(
            dict.fromkeys(c for c in (usual, named, *class_columns(table)) if c in table)
        )
        index = columns.index(named) if named in columns else None

        def as_listed(column: str) -> str:
            if column == usual or not is_quantity(table[column]):
                return column
            return f"{column}, as {table[column].nunique()} classes"

        help = help_for("Target", "For an amount, choose the task node regression.")
        chosen = st.selectbox("Target", columns, index, as_listed, key=key, help=help) or ""
    workspace.setup.settings = settings.updated({"target": "" if chosen == usual else chosen})
