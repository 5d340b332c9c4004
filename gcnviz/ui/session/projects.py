"""A workspace into a project, and a project's runs and handwork back into a workspace."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gcnviz.graphs.graph import Graph
from gcnviz.live.learner import Learner
from gcnviz.project.extras import Extras, OtherData, SavedRace, SavedRun
from gcnviz.project.file import Project
from gcnviz.sources.recipes import natural_settings
from gcnviz.training.run import Checkpoint, Run
from gcnviz.training.sweeps.contestants import contestants
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.handwork import FIRST_RESPONSE, FIRST_THETAS, LARGEST_THETA
from gcnviz.ui.session.training.kept_runs import KeptRun
from gcnviz.ui.session.training.runs import Wanted

if TYPE_CHECKING:
    from gcnviz.ui.session.workspace import Workspace


def on_other_data(workspace: "Workspace") -> list[KeptRun]:
    """The runs that would put more of a user's files into the project than the open graph holds."""
    return [
        each for each in _worth_saving(workspace) if _adds_to(workspace.document, each.document)
    ]


def project_of(workspace: "Workspace", *, with_other_data: bool = False) -> Project:
    """All that there is to save. It changes nothing, as it runs on a download's thread."""
    document, runs, handwork = workspace.document, workspace.runs, workspace.handwork
    current, partner = runs.find(document, workspace.settings), runs.partner_on(document.data)
    left_out = [] if with_other_data else on_other_data(workspace)
    entries = [each for each in _worth_saving(workspace) if each not in left_out]

    project, saved = Project(document.data, workspace.settings.before_choosing), []
    if document.recording:
        project = Project(document.data, document.recording.settings, document.recording)
    for entry in entries:
        run, checkpoint = entry.learner.saved()
        details = SavedRun(
            "race" if entry.purpose == "race" else "train",
            name=entry.name,
            is_pinned=entry.is_pinned,
            is_beside=entry is partner,
            cursor=entry.learner.cursor,
        )
        if entry is current:
            project = Project(document.data, run.settings, run, checkpoint)
            saved.append(details)
        else:
            on = _unless_open(document, entry.document)
            saved.append(replace(details, on=on, run=run, checkpoint=checkpoint))

    race, names = None, workspace.graph.nodes.index
    if workspace.race.latest and any(each.purpose == "race" for each in entries):
        track, settings = workspace.race.latest
        race = SavedRace(_unless_open(document, track), settings, workspace.race.poolings)
    extras = Extras(
        saved,
        race,
        {name: sign for name, sign in dict(workspace.painted_signal).items() if name in names},
        () if handwork.response == FIRST_RESPONSE else handwork.response,
        () if handwork.thetas == FIRST_THETAS else handwork.thetas,
        workspace.viewpoint.threshold,
    )
    return replace(project, extras=extras)


def take_in(workspace: "Workspace", project: Project) -> None:
    """Add the runs and the handwork of the project whose data has just been opened."""
    extras, runs, own = project.extras or Extras(), workspace.runs, workspace.document
    documents: dict[OtherData | None, Document] = {None: own}
    for on in [each.on for each in extras.runs] + [extras.race.on if extras.race else None]:
        if on and on not in documents:
            documents[on] = _document_of(on, own)

    entries = list(extras.runs)
    lists_its_own_run = any(each.run is None for each in entries)
    if project.run and not lists_its_own_run:
        entries.append(SavedRun("train", cursor=project.run.epoch))
    runs.current = runs.beside = None
    for saved in entries:
        if saved.run:
            document = _showing(saved.run, documents[saved.on])
            entry = _entry_for(workspace, saved, document, saved.run, saved.checkpoint)
            runs.beside = entry if saved.is_beside else runs.beside
        elif project.run:
            runs.current = _entry_for(workspace, saved, own, project.run, project.checkpoint)

    if race := extras.race:
        workspace.race.poolings = tuple(name for name in race.poolings if name in contestants())
        workspace.race.latest = (documents[race.on], race.settings)
        if race.on:
            workspace.race.take_up(documents[race.on], race.settings)
    _take_handwork(workspace, extras)


def _worth_saving(workspace: "Workspace") -> list[KeptRun]:
    """The listed runs that have trained, and those on the set of the latest race."""
    latest = workspace.race.latest
    raced_on = latest[0].data.content_key if latest else None
    return [
        each
        for each in workspace.runs.kept.entries
        if each.run.epoch or each.run.is_recorded
        if each.purpose == "train" or (each.purpose == "race" and each.data.content_key == raced_on)
    ]


def _adds_to(opened: Document, other: Document) -> bool:
    """Whether the other has something from a user's file that the opened one has not."""
    if not other.is_private or other.was_public:
        return False
    if other.recording not in (None, opened.recording):
        return True
    one, whole = other.data, opened.data
    if one.content_key == whole.content_key:
        return False
    if not (other.family == opened.family and isinstance(one, Graph) and isinstance(whole, Graph)):
        return True
    places = whole.nodes.index.get_indexer(one.names)
    if (places < 0).any():
        return True
    theirs, ours = (
        np.sort(pairs) @ [whole.node_count, 1] for pairs in (places[one.pairs], whole.pairs)
    )
    return not np.isin(theirs, ours).all()


def _unless_open(opened: Document, other: Document) -> OtherData | None:
    if other.data.content_key == opened.data.content_key:
        return None
    is_public = other.was_public or not other.is_private
    return OtherData(other.title, other.data, is_public, other.lineage == opened.lineage)


def _document_of(other: OtherData, own: Document) -> Document:
    title = f"{other.title} in {own.title}"
    document = Document.made_of(title, other.data, natural_settings(other.data), None)
    if other.is_version:
        document = replace(document, family=own.family, defaults=own.defaults)
    return replace(document, was_public=other.is_public)


def _showing(run: Run, document: Document) -> Document:
    """A recording needs a document of its own, and so does a run of ours on a recording's graph."""
    if run.is_recorded:
        title = f"recording on {document.title}"
        return replace(document, title=title, source=None, recording=run, was_public=False)
    if document.recording:
        return replace(document, title=f"graph of {document.title}", source=None, recording=None)
    return document


def _entry_for(
    workspace: "Workspace",
    saved: SavedRun,
    document: Document,
    run: Run,
    checkpoint: Checkpoint | None,
) -> KeptRun:
    """A run that is in the list already, as when a project is opened twice, is not added again."""
    kept, wanted = workspace.runs.kept, Wanted.on(document, run.settings, saved.purpose)
    for entry in kept.entries:
        if wanted.is_met_by(entry) and entry.run.metrics == run.metrics:
            return entry
    # All visitors share the project that the server was started on, so each trains a copy.
    learner = Learner(run) if run.is_recorded else Learner(run.copy(), checkpoint, wanted.recipe)
    learner.cursor, learner.is_pinned = min(saved.cursor, run.epoch), saved.is_pinned
    return kept.add(KeptRun(saved.purpose, document, document.data, learner, name=saved.name))


def _take_handwork(workspace: "Workspace", extras: Extras) -> None:
    handwork = workspace.handwork
    workspace.painted_signal.update(extras.signal)
    workspace.viewpoint.threshold = extras.threshold
    if len(extras.response) == len(FIRST_RESPONSE):
        handwork.response = tuple(np.clip(extras.response, 0, 1).tolist())
    if len(extras.thetas) == len(FIRST_THETAS):
        handwork.thetas = tuple(np.clip(extras.thetas, -LARGEST_THETA, LARGEST_THETA).tolist())
