"""What is shown of one graph of a set, held against calculations of other kinds."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from gcnviz.analysis.layers.members import (
    SetInputs,
    batch_of,
    explained,
    passage,
    recovery,
    without,
)
from gcnviz.figures.layers.why_a_graph import why_a_graph
from gcnviz.figures.pooling.coarsening import CoarseningScenes
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.scene import Drawing
from gcnviz.figures.training.mistakes import mistake_scene
from gcnviz.graphs.columns import atom_symbols, classes_of
from gcnviz.graphs.layout import member_of
from gcnviz.settings.poolings import POOLINGS
from gcnviz.sources.source import Source
from gcnviz.spectral.clusters import spectral_clusters
from gcnviz.training.tasks.coarsening import COARSENING, Coarsening
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer
from gcnviz.ui.lessons.offers import OFFERS
from tests.examples import KARATE

HOUSE = nx.house_graph()


def trained(name, data_dir=None, **choices):
    source = Source(name, choices=choices)
    graphs = source.load(data_dir)
    run = trainer_for(graphs, source.settings(graphs)).finish()
    return SetInputs(graphs, run.settings), run


def few(**choices):
    return trained("motifs", graphs=20, nodes=8, epochs=2, **choices)


def as_networkx(graph):
    return nx.from_scipy_sparse_array(graph.adjacency)


def test_the_planted_nodes_are_a_house_and_only_graphs_of_that_class_have_one():
    graphs = Source("motifs", choices={"graphs": 12}).load()
    for k, label in enumerate(graphs.table["class"]):
        graph = graphs.member(k)
        whole, planted = as_networkx(graph), np.flatnonzero(graph.nodes["planted"])
        assert nx.is_connected(whole)
        assert any(nx.triangles(whole).values()) == (label == "house")
        assert nx.is_isomorphic(whole.subgraph(planted), HOUSE if label == "house" else nx.Graph())
    assert not graphs.union.feature_columns


@pytest.mark.parametrize("seed", [1, 2])
def test_influence_ranks_the_planted_nodes_first_and_a_random_ranking_does_not(seed):
    inputs, run = trained("motifs", seed=seed)
    snapshot, test = run.snapshot_near(run.chosen_epoch), run.problem.split.test
    houses = test[inputs.graphs.table["class"].iloc[test] == "house"]
    scores = [
        roc_auc_score(
            inputs.graphs.member(k).nodes["planted"],
            explained(inputs, snapshot, batch_of(inputs, k)).influence,
        )
        for k in houses
    ]
    found = recovery(inputs, snapshot, test)
    assert (found.graphs, found.by_influence) == (40, pytest.approx(np.mean(scores), abs=2e-3))
    assert found.by_influence >= 0.9
    assert abs(found.at_random - 0.5) < 0.1


@pytest.mark.parametrize("pooling", ["sum", "attention", "diffpool"])
def test_influence_is_how_the_answer_moves_as_a_node_s_embedding_grows(pooling):
    inputs, run = few(pooling=pooling)
    snapshot, batch = run.snapshots[-1], batch_of(inputs, 3)

    def answer(node, scale):
        network, scales = (
            inputs.network_at(snapshot),
            torch.where(torch.arange(13) == node, scale, 1),
        )
        network.stack.layers[-1].register_forward_hook(lambda _, __, out: scales[:, None] * out)
        (scores,) = network(batch).scores
        return (scores[snapshot.output[3].argmax()] - scores.mean()).item()

    slopes = [(answer(node, 1.01) - answer(node, 0.99)) / 0.02 for node in range(13)]
    influence = explained(inputs, snapshot, batch).influence
    assert_allclose(influence, slopes, atol=0.02 * np.abs(slopes).max())


@pytest.mark.parametrize("ends", [(2,), "an edge"])
@pytest.mark.parametrize(
    "choices",
    [{}, {"pooling": "spectral", "clusters": 2}, {"pooling": "mincut", "eigenvectors": 2}],
)
def test_the_answer_without_something_is_that_for_a_set_which_never_had_it(ends, choices):
    inputs, run = few(**choices)
    graphs, graph = inputs.graphs, inputs.graphs.member(0)
    union, offsets = graphs.union, graphs.offsets
    if ends == "an edge":
        ends, union = tuple(graph.pairs[0]), replace(union, edges=union.edges.iloc[1:])
    else:
        union = union.subgraph(np.delete(np.arange(union.node_count), 2))
        offsets = np.maximum(offsets - 1, 0)
    other = SetInputs(replace(graphs, union=union, offsets=offsets), run.settings)
    snapshot = run.snapshots[-1]
    scores = explained(inputs, snapshot, without(inputs, 0, graph, *ends)[1]).scores
    assert_allclose(scores, other.network_at(snapshot)(batch_of(other, 0)).scores, atol=1e-5)
    assert not np.allclose(scores, snapshot.output[0], atol=1e-5)


@pytest.mark.parametrize("pooling", POOLINGS)
def test_every_pooling_is_drawn_to_the_answer_that_the_run_gave(pooling):
    inputs, run = few(pooling=pooling, levels=2, inputs="degree")
    member, snapshot = Member(4, member_of(inputs.graphs, 4)), run.snapshots[-1]
    panels = member.all_the_way(passage(inputs, snapshot, 4), run, snapshot)
    assert [each.title for each in panels[:4]] == ["Graph 4", "Layer 1", "Layer 2", "Layer 3"]
    scene = why_a_graph(inputs, run, snapshot, member, ["5"])
    assert scene.panels[0].note == panels[-1].note
    assert scene.panels[1].title == "Without node 5"
    assert len(scene.tables[1].rows) == 2 + min(as_networkx(member.graph).degree[5], 4)


def test_the_vector_that_is_drawn_is_the_sum_itself_and_not_what_a_dense_layer_makes_of_it():
    inputs, run = few(pooling="sum", dense=True)
    found = passage(inputs, run.snapshots[-1], 4)
    assert_allclose(found.vector, found.layers["Layer 3"].sum(axis=0), atol=1e-5)


def test_the_node_that_is_taken_away_heads_the_table_whatever_its_sign(data_dir):
    inputs, run = trained("mutag", data_dir, epochs=15)
    member = Member(34, member_of(inputs.graphs, 34))
    scene = why_a_graph(inputs, run, run.snapshots[-1], member, [])
    name, effect, _ = scene.tables[0].rows[0]
    assert (scene.panels[1].title, effect[0]) == (f"Without node {name}", "−")


@pytest.mark.parametrize(("pooling", "title"), [("attention", "Weights"), ("top-k", "Kept")])
def test_a_lesson_can_name_the_picture_of_a_pooling_s_first_step(pooling, title):
    inputs, run = few(pooling=pooling)
    found = passage(inputs, run.snapshots[-1], 4)
    assert Member(4, member_of(inputs.graphs, 4)).first_step(found, run).title.startswith(title)
    assert title in OFFERS["pooling"]["Race"].panels


def test_top_k_s_picture_counts_the_pieces_that_it_leaves():
    inputs, run = few(pooling="top-k", levels=2)
    member = Member(1, member_of(inputs.graphs, 1))
    *_, first, second, _ = member.all_the_way(
        passage(inputs, run.snapshots[-1], 1), run, run.snapshots[-1]
    )
    for panel, count in ((first, 7), (second, 4)):
        left = as_networkx(member.graph).subgraph(np.flatnonzero(np.isfinite(panel.paint.values)))
        assert panel.note.startswith(f"{count} of 13, in {nx.number_connected_components(left)} ")
        assert len(panel.lines[0].pairs) == left.number_of_edges()


def test_the_worst_molecules_are_drawn_with_their_atoms_and_scored_by_size(data_dir):
    inputs, run = trained("mutag", data_dir, epochs=3)
    graphs, snapshot, test = inputs.graphs, run.snapshots[-1], run.problem.split.test
    scene = mistake_scene(run, snapshot, graphs)
    truth = run.problem.classes.codes
    chances = torch.tensor(snapshot.output).softmax(dim=1).numpy()[np.arange(188), truth]
    worst = test[np.argsort(chances[test])][:6]
    assert [panel.title for panel in scene.panels] == [f"Graph {k}" for k in worst]
    assert scene.panels[0].drawing.labels == list(graphs.member(worst[0]).nodes["atom"])
    (chart,), sizes = scene.charts, np.diff(graphs.offsets)[test]
    for label, shown in zip(chart.x.labels, chart.series[0].y, strict=True):
        low, high = map(int, label.split("–"))
        assert shown == np.mean(chances[test][(low <= sizes) & (sizes <= high)] > 0.5)


def test_only_a_column_of_chemical_symbols_labels_the_nodes():
    assert atom_symbols(pd.DataFrame({"Element": ["C", "Cl"]})) == ["C", "Cl"]
    assert atom_symbols(pd.DataFrame({"atom": [6, 17], "grade": ["C", "B"]})) is None
    assert Drawing.of(KARATE).labels is None


def test_the_cuts_on_my_graph_are_those_of_networkx():
    settings = COARSENING.updated({"pooling": "mincut", "clusters": 2, "epochs": 100})
    run = Trainer(lambda generator: Coarsening(KARATE, settings, generator), settings).finish()
    spectral, classes = spectral_clusters(KARATE, 2), classes_of(KARATE.nodes, KARATE.target)
    (table,) = CoarseningScenes(KARATE, classes, spectral, settings)([run], 100).tables
    assert table.header == ("", "Spectral", "MinCut")
    for column, codes in enumerate((spectral, run.snapshots[-1].output.argmax(axis=1)), 1):
        side, graph = set(np.flatnonzero(codes)), as_networkx(KARATE)
        assert table.rows[0][column] == str(nx.cut_size(graph, side))
        assert (
            table.rows[1][column] == f"{nx.normalized_cut_size(graph, side, weight='weight'):.3f}"
        )
