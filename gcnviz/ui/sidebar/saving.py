"""Downloads: the project file, and a run's embeddings and predictions."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

import streamlit as st

from gcnviz.analysis.embeddings.projection import Effort
from gcnviz.errors import UserError
from gcnviz.figures.scene import Scene
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import GraphSet
from gcnviz.live.player import Player
from gcnviz.project import exports
from gcnviz.project.file import SUFFIX, project_bytes
from gcnviz.sources.files.formats.arrays.npy import array_bytes
from gcnviz.sources.files.tables.cells import listed
from gcnviz.sources.writers import WRITERS
from gcnviz.training.run import Run
from gcnviz.ui.components.controls import choice_from_data
from gcnviz.ui.components.run_feed import Draw
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.stage import EFFORT
from gcnviz.ui.components.take_home import pages
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.notices import Notices
from gcnviz.ui.session.projects import on_other_data, project_of
from gcnviz.ui.session.state import screen
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.sharing import link_button

EXPORTED = "Layer to export"
"""The id of that control."""


def _download(
    notices: Notices, label: str, content: Callable[[], bytes], name: str, is_ready: bool = True
) -> None:
    """The content is made when the button is pressed, so it has the run as it is then."""

    def make() -> bytes:
        try:
            return content()
        except UserError as error:
            # Streamlit only says that it has failed. page.js sees that, and has the page redrawn.
            notices.problem = str(error)
            raise

    st.download_button(
        label,
        make,
        name,
        "application/octet-stream",
        disabled=not is_ready,
        on_click="ignore",
        width="stretch",
    )


def _file_stem(title: str) -> str:
    return _as_file_name(PurePath(title).stem) or "graph"


def _as_file_name(words: str) -> str:
    return re.sub(r"[^\w-]+", "-", words).strip("-")


def _project_button(workspace: Workspace, name: str) -> None:
    """A project may be handed on, so another file's data goes in only when that is asked for."""
    place, others, with_other_data = st.container(), on_other_data(workspace), False
    st.caption("The graph, the settings, the kept runs and any race. Upload it to carry on.")
    if others:
        titles = listed(list(dict.fromkeys(each.document.title for each in others)))
        label = f"With the runs on {plain(titles)}, and so with data that this graph does not hold"
        with_other_data = st.checkbox(label, key=f"with {titles}")

    def content() -> bytes:
        return project_bytes(project_of(workspace, with_other_data=with_other_data))

    with place:
        _download(workspace.notices, "Project (.gcnviz)", content, name)


def _replay(title: str, player: Player, draw: Draw) -> bytes:
    """Maps that were never on the screen are made in order, as in play, and the last settles."""
    runs, last = player.runs, player.last

    def film(runs: Sequence[Run], epoch: int) -> Scene:
        before = EFFORT.set(Effort(is_playing=epoch < last))
        try:
            while (scene := draw(runs, epoch)).is_settling:
                pass
            return scene
        finally:
            EFFORT.reset(before)

    return pages.replay_page(title, runs, film)


def save_panel(workspace: Workspace) -> None:
    title, graph = workspace.document.title, workspace.graph
    stem = _file_stem(title)
    download, film = partial(_download, workspace.notices), screen().film
    _project_button(workspace, stem + SUFFIX)
    with st.container(horizontal=True, gap="xsmall"):
        for name, writer in WRITERS.items():
            download(name, partial(writer.write, workspace.data), stem + writer.suffix)
    if isinstance(workspace.data, GraphSet):
        st.caption("All the set's graphs, with each node's graph as a column, for other programs.")
    else:
        st.caption("The graph with its attributes, for other programs. CSV is a zip of tables.")
    filmed = workspace.runs.title_of(film[0]) if film else title
    replay = partial(_replay, filmed, *film) if film else bytes
    download(
        "Replay of the run (HTML)",
        replay,
        f"{_file_stem(filmed)}-training.html",
        is_ready=bool(film),
    )
    download(
        "The graph as a page (HTML)",
        lambda: pages.pyvis_page(title, graph, classes_of(graph.nodes, workspace.target)),
        f"{stem}.html",
        is_ready=graph.node_count <= pages.MOST_NODES and graph.edge_count <= pages.MOST_EDGES,
    )
    st.caption(
        "Both open offline. The replay is of this view, if it has epochs, and the page is for "
        f"up to {pages.MOST_NODES:,} nodes. "
        "Point at any figure to save it as PNG or SVG."
    )
    if workspace.document.is_private:
        link_button(workspace)
    else:
        st.caption("The address bar is a link to this view.")


def export_panel(shown: ShownRuns) -> None:
    """The stage has the page run again when its epoch comes to rest, so this keeps up with it."""
    workspace, run, snapshot = shown.workspace, shown.run, shown.snapshot
    data, problem = workspace.data, run.problem
    layers = list(snapshot.layers)
    key, last = f"exported of {layers}", len(layers) - 1
    layer = choice_from_data("Layer to export", layers, id=EXPORTED, key=key, index=last)
    how = "which the slider chooses"
    if shown.player.is_moving:
        how = f"until you {'let go of Live' if shown.player.is_following else 'pause'}"
    st.caption(f"From epoch {snapshot.epoch:,}, {how}.")
    embedding, of_epoch = snapshot.layers[layer], f"epoch-{snapshot.epoch}"
    of_layer = f"{of_epoch}-{_as_file_name(layer)}"

    def offer(label: str, ending: str, content: Callable[..., bytes], *arguments: object) -> None:
        name = f"{_file_stem(workspace.document.title)}-{ending}"
        _download(workspace.notices, label, partial(content, *arguments), name)

    def coordinates() -> bytes:
        drawn = shown.scenes[0].projector.settled(run, snapshot, layer, workspace.viewpoint.way)
        return exports.coordinates_csv(data, drawn.points)

    offer("Embeddings (CSV)", f"{of_layer}-embeddings.csv", exports.embedding_csv, data, embedding)
    offer("Embeddings (.npy)", f"{of_layer}-embeddings.npy", array_bytes, embedding)
    offer("Picture's coordinates (CSV)", f"{of_layer}-coordinates.csv", coordinates)
    answers = (data, problem, snapshot)
    if snapshot.output.size:
        offer("Predictions (CSV)", f"{of_epoch}-predictions.csv", exports.predictions_csv, *answers)
    if snapshot.as_given.size:
        offer("Raw outputs (.npy)", f"{of_epoch}-outputs.npy", array_bytes, snapshot.as_given)
    st.caption("For TensorBoard's projector:")
    offer("Vectors (TSV)", f"{of_layer}-vectors.tsv", exports.projector_vectors, embedding)
    offer("Metadata (TSV)", f"{of_epoch}-metadata.tsv", exports.projector_metadata, *answers)
