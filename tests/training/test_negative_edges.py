"""A negative edge says that two nodes are unlike, so it must never act as a tie."""

from itertools import combinations

import numpy as np
import pytest

from gcnviz.analysis.outcomes.mistakes import local_homophily
from gcnviz.figures.scene import Drawing
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.project.file import Project, project_bytes, read_project
from gcnviz.settings import Settings, Task
from gcnviz.sources.files.file import File
from gcnviz.sources.recipes import recipe
from gcnviz.sources.writers import WRITERS
from gcnviz.spectral.signals import crossing_edges
from gcnviz.training.inputs import followed_graph
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.tasks.link_split import split_links
from tests.sources.samples import read

RNG = np.random.default_rng(0)
PAIRS = [pair for pair in combinations(range(40), 2) if RNG.random() < 0.3]
ROWS = [f"{u},{v},{0.8 if u % 2 == v % 2 else -0.8}\n" for u, v in PAIRS]
NODES = "id,class\n" + "".join(f"{k},{'ab'[k % 2]}\n" for k in range(40))
SIGNED = read("source,target,weight\n" + "".join(ROWS), nodes=NODES)
POSITIVE = read("source,target,weight\n" + "".join(r for r in ROWS if "-" not in r), nodes=NODES)


@pytest.mark.parametrize("task", [Task.NODE_CLASSIFICATION, Task.LINK_PREDICTION])
def test_training_is_as_without_the_negative_rows(task):
    outputs = []
    for graph in (SIGNED, POSITIVE):
        trainer = trainer_for(graph, recipe(task, graph))
        for _ in range(5):
            trainer.step()
        outputs.append(trainer.run.snapshots[-1].output)
    assert np.array_equal(*outputs)


def test_no_negative_edge_is_a_link_to_predict():
    links = split_links(SIGNED, 0)
    assert (links.pairs[links.is_edge == 1].sum(axis=1) % 2 == 0).all()


def test_edge_classification_passes_messages_along_all_edges_alike():
    messages = followed_graph(SIGNED, recipe(Task.EDGE_CLASSIFICATION, SIGNED))
    assert (messages.adjacency.nnz, np.ptp(messages.weights)) == (2 * len(PAIRS), 0)


def test_what_is_measured_along_edges_leaves_the_negative_ones_out():
    codes = classes_of(SIGNED.nodes, "class").codes
    assert (local_homophily(SIGNED, codes) == 1).all()
    assert len(crossing_edges(SIGNED, codes)) == 0


def test_a_negative_edge_is_drawn_as_one_and_cannot_be_drawn_again():
    drawing = Drawing.of(SIGNED)
    assert ((drawing.widths < 0) == (drawing.edges.sum(axis=1) % 2 == 1)).all()
    assert (bool(drawing.negative_colour), Drawing.of(POSITIVE).negative_colour) == (True, "")
    u, v = next(pair for pair in PAIRS if sum(pair) % 2)
    assert edits.connect(SIGNED, str(u), str(v)) is SIGNED


def test_a_project_and_every_export_keep_the_signs():
    copies = [read_project(File("p.gcnviz", project_bytes(Project(SIGNED, Settings())))).data]
    copies += [read(each.write(SIGNED), f"g{each.suffix}") for each in WRITERS.values()]
    assert all(np.array_equal(copy.weights, SIGNED.weights) for copy in copies)
