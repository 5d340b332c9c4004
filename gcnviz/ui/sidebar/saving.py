"""Downloads: the project file, and a run's embeddings and predictions."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import GraphSet
from gcnviz.live.player import Player
from gcnviz.project import exports
from gcnviz.project.file import SUFFIX, project_bytes
from gcnviz.sources.files.formats.arrays.npy import array_bytes
from gcnviz.sources.writers import WRITERS
from gcnviz.training.run import Snapshot
from gcnviz.ui.components.take_home import pages
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.notices import Notices
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.sharing import link_button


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


def _file_stem(document: Document) -> str:
    return re.sub(r"[^\w-]+", "-", PurePath(document.title).stem).strip("-") or "graph"


def save_panel(workspace: Workspace) -> None:
    stem, title, graph = _file_stem(workspace.document), workspace.document.title, workspace.graph
    download = partial(_download, workspace.notices)

    def replay() -> bytes:
        runs = [run.copy() for run in workspace.training().runs]
        return pages.replay_page(title, runs, RunScenes(workspace.data, runs[0]).training)

    download("Project (.gcnviz)", lambda: project_bytes(workspace.project()), stem + SUFFIX)
    st.caption("The graph, its labels, the settings and the run. Upload it to carry on.")
    with st.container(horizontal=True, gap="xsmall"):
        for name, writer in WRITERS.items():
            download(name, partial(writer.write, workspace.data), stem + writer.suffix)
    if isinstance(workspace.data, GraphSet):
        st.caption("All the set's graphs, with each node's graph as a column, for other programs.")
    else:
        st.caption("The graph with its attributes, for other programs. CSV is a zip of tables.")
    download(
        "Replay of the run (HTML)", replay, f"{stem}-training.html", is_ready=workspace.has_run
    )
    download(
        "The graph as a page (HTML)",
        lambda: pages.pyvis_page(title, graph, classes_of(graph.nodes, workspace.target)),
        f"{stem}.html",
        is_ready=graph.node_count <= pages.MOST_NODES and graph.edge_count <= pages.MOST_EDGES,
    )
    st.caption(
        "Both open offline. The replay is of the Train page, and the page is for up to "
        f"{pages.MOST_NODES:,} nodes. "
        "Point at any figure to save it as PNG or SVG."
    )
    if workspace.document.is_private:
        link_button(workspace)
    else:
        st.caption("The address bar is a link to this view.")


def export_panel(document: Document, player: Player, notices: Notices) -> None:
    data, last = document.data, player.runs[0].snapshots[-1]
    layers = list(last.layers)
    layer = st.selectbox("Layer to export", layers, len(layers) - 1)
    st.caption("From the epoch on the screen.")

    def offer(label: str, ending: str, content: Callable[[Snapshot], bytes]) -> None:
        _download(
            notices,
            label,
            lambda: content(player.runs[0].snapshot_near(player.cursor)),
            f"{_file_stem(document)}-{ending}",
        )

    problem = player.runs[0].problem
    offer(
        "Embeddings (CSV)", "embeddings.csv", lambda s: exports.embedding_csv(data, s.layers[layer])
    )
    offer("Embeddings (.npy)", "embeddings.npy", lambda s: array_bytes(s.layers[layer]))
    if last.output.size:
        offer(
            "Predictions (CSV)",
            "predictions.csv",
            lambda s: exports.predictions_csv(data, problem, s),
        )
    if last.as_given.size:
        offer("Raw outputs (.npy)", "outputs.npy", lambda s: array_bytes(s.as_given))
    st.caption("For TensorBoard's projector:")
    offer("Vectors (TSV)", "vectors.tsv", lambda s: exports.projector_vectors(s.layers[layer]))
    offer("Metadata (TSV)", "metadata.tsv", lambda s: exports.projector_metadata(data, problem, s))
