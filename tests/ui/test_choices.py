"""In the app, the model is validation's until the visitor sets it."""

import pytest

from gcnviz.project.file import project_bytes
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.projects import project_of
from gcnviz.ui.session.training import choices
from gcnviz.ui.session.workspace import Workspace
from tests.training.test_tables import IN_GROUPS, RNG, SILENT

NOISE = SILENT["noise"]
TABLE = SILENT.assign(own=(NOISE + RNG.normal(0, 0.2, len(NOISE)) > 0) * 1)
FILES = [
    File(f"{k}.csv", each.to_csv(index=False).encode()) for k, each in enumerate((IN_GROUPS, TABLE))
]
DOCUMENT = Document.of(Source(*FILES), None)


def shown(workspace):
    """What Train does before it draws."""
    workspace.use(workspace.choices.applied(workspace.document, workspace.settings, lambda _: None))
    settings = workspace.training().runs[0].settings
    return settings.model, settings.inputs


def step(workspace):
    workspace.runs.current.learner.step()


def test_each_target_gets_its_own_choice_also_after_a_kept_run_is_brought_back():
    workspace = Workspace(DOCUMENT)
    assert shown(workspace) == ("gcn", "identity")
    step(workspace)
    first = workspace.runs.current
    workspace.configure({"target": "own"})
    assert shown(workspace) == ("sage", "given")
    workspace.choose_run(first)
    assert shown(workspace) == ("gcn", "identity")
    assert workspace.runs.current is first
    workspace.configure({"target": "own", "hidden": 8})
    assert shown(workspace) == ("sage", "given")


@pytest.mark.parametrize(
    ("model", "link", "expected"),
    [(None, {}, ("gcn", "identity")), ("gcn", {"model": "gcn"}, ("gcn", "given"))],
)
def test_a_link_and_a_project_give_a_second_person_the_same_model(model, link, expected):
    workspace, other = Workspace(DOCUMENT), Workspace(DOCUMENT)
    shown(workspace)
    if model:
        workspace.choose_model(model)
    assert shown(workspace) == expected
    assert links.link_to(workspace, ShownControls()) == link
    links.follow(other, link)
    assert shown(other) == expected
    for _ in range(2):
        other.open(Source(File("p.gcnviz", project_bytes(project_of(workspace)))))
        assert shown(other) == expected
        step(workspace)


def test_without_the_graph_reads_the_columns_even_where_the_model_does_not():
    workspace = Workspace(DOCUMENT)
    workspace.show_contrast(True)
    assert shown(workspace) == ("gcn", "identity")
    assert workspace.runs.beside.settings.inputs == "given"


def test_on_a_large_graph_the_short_runs_wait_to_be_asked_for(monkeypatch):
    monkeypatch.setattr(choices, "_MOST_UNASKED", 100)
    workspace = Workspace(DOCUMENT)
    assert shown(workspace) == ("gcn", "given")
    workspace.choices.ask_for(workspace.document, workspace.settings)
    assert shown(workspace) == ("gcn", "identity")


def test_cancel_holds_for_one_target_and_the_choice_can_be_handed_back():
    workspace = Workspace(DOCUMENT)
    workspace.choices.cancel(workspace.document, workspace.settings)
    assert shown(workspace) == ("gcn", "given")
    workspace.configure({"target": "own"})
    assert shown(workspace) == ("sage", "given")
    workspace.configure({"target": "", "model": "gat"})
    workspace.leave_the_model_to_validation()
    assert shown(workspace) == ("gcn", "identity")
    assert links.link_to(workspace, ShownControls()) == {}


def test_a_threshold_stays_with_its_graph_and_in_its_project():
    workspace, other = Workspace(DOCUMENT), Workspace(DOCUMENT)
    workspace.viewpoint.threshold = 0.9
    workspace.open(Source("karate"))
    assert workspace.viewpoint.threshold == 0.5
    workspace.switch_to(DOCUMENT)
    other.open(Source(File("p.gcnviz", project_bytes(project_of(workspace)))))
    assert (workspace.viewpoint.threshold, other.viewpoint.threshold) == (0.9, 0.9)
