"""What the views say of the GCN's relatives, against plain calculations."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.special import softmax

from gcnviz.analysis.layers.explanations import influence_on, rewired
from gcnviz.figures.layers.attention import AttentionScenes
from gcnviz.figures.layers.node_arithmetic import Beneath, node_arithmetic
from gcnviz.figures.layers.responses import fixed_filters
from gcnviz.figures.layers.why import why
from gcnviz.figures.telling_apart import telling_apart
from gcnviz.figures.training.pipeline import pipeline
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.pairs import PAIRS
from gcnviz.settings import Settings
from gcnviz.settings.models import MODELS
from gcnviz.sources.source import Source
from gcnviz.training.tasks.known import trainer_for
from tests.examples import graph_of, graphs


def trained(name="karate", **choices):
    source = Source(name, choices={"epochs": 40} | choices)
    graph = source.load()
    run = trainer_for(graph, source.settings(graph)).finish()
    return run, run.snapshots[-1], RunScenes(graph, run).inputs


def numbers(cells):
    return np.char.replace(cells, "−", "-").astype(float)


def test_attention_and_its_measures_are_those_of_the_papers_formula():
    run, snapshot, inputs = trained(model="gat", epochs=100)
    theta, a = (snapshot.weights[f"stack.layers.0.convolution.{name}"] for name in ("theta", "a"))
    values, linked = theta[:, 8:12], inputs.graph.adjacency.toarray() > 0
    scores = (values @ a[:4, 2])[:, None] + values @ a[4:, 2]
    looped = linked | np.eye(34, dtype=bool)
    alpha = softmax(np.where(looped, np.maximum(scores, 0.2 * scores), -np.inf), axis=1)

    scene = node_arithmetic(run, snapshot, inputs, 16, 0, 8)
    scene = AttentionScenes(inputs)(scene, run, snapshot, 16, 0, 2)
    (lines,), (table,) = scene.panels[0].lines, scene.tables
    assert lines.pairs.tolist() == [[16, 5], [16, 6]]
    assert_allclose(lines.values, alpha[16, [5, 6]], atol=1e-6)
    assert table.header[2:] == ("unit 9", "unit 10", "unit 11", "unit 12")
    for name, coefficient, *_ in table.rows[:3]:
        assert float(coefficient) == pytest.approx(alpha[16, int(name)], abs=6e-4)

    mean, codes = looped / looped.sum(axis=1, keepdims=True), run.problem.classes.codes
    is_own = linked & (codes[:, None] == codes)
    shares = [
        ((each * is_own).sum(axis=1) / (each * linked).sum(axis=1)).mean() for each in (alpha, mean)
    ]
    charted = [series.y[-1] for chart in scene.charts for series in chart.series]
    assert_allclose(charted, [np.abs(alpha - mean).sum(axis=1).mean() / 2, *shares], atol=1e-6)
    assert scene.facts["own_class_of_mean"] == f"{shares[1]:.1%}"


def test_attention_between_nodes_that_are_all_alike_is_said_to_have_learned_nothing():
    run, snapshot, inputs = trained(model="gat", inputs="constant")
    scene = node_arithmetic(run, snapshot, inputs, 0, 0, 0)
    said = AttentionScenes(inputs)(scene, run, snapshot, 0, 0, 0).readout
    assert said == "This head has learned next to nothing: it is within 0.0% of a plain mean."


@pytest.mark.parametrize("model", MODELS)
def test_the_table_the_formula_and_the_matrices_of_a_sum_agree(model):
    run, snapshot, inputs = trained(model=model, epochs=5)
    layer = len(snapshot.layers) - 1
    scene = node_arithmetic(run, snapshot, inputs, 16, layer, 0, Beneath.MATRICES)
    (table,), (first, *others, product) = scene.tables, scene.heatmaps
    total = [row[0] for row in table.rows].index("sum")
    cells = numbers([row[2:] for row in table.rows])
    assert_allclose(cells[:total].sum(axis=0), cells[total], atol=0.005, rtol=1e-3)
    assert_allclose(cells[-1], snapshot.layers[f"Layer {layer + 1}"][16], atol=1e-3, rtol=1e-3)

    assert first.framed_rows == product.framed_rows == (16,)
    multiplied = np.linalg.multi_dot([each.values for each in (first, *others)])
    assert_allclose(multiplied, product.values, atol=1e-4, rtol=1e-4)
    for name, row, symbols in zip(table.nodes, table.rows, table.symbols, strict=True):
        if name and symbols[1] == first.symbol and "ᵥᵤ" in first.symbol:
            assert first.values[16, int(name)] == pytest.approx(numbers(row[1]), abs=6e-4)
    in_formula = {piece.symbol for piece in scene.formula}
    assert {first.symbol, table.symbols[-1][-1]} - {""} <= in_formula


def test_influence_is_charted_by_hops_and_a_new_edge_carries_it_past_the_bottleneck():
    run, snapshot, inputs = trained("barbell", layers=6)
    scene = why(run, snapshot, inputs, 0, 17)
    hops = nx.single_source_shortest_path_length(nx.barbell_graph(8, 2), 0)
    before, _, after, _ = scene.charts[0].series
    for series, each in ((before, inputs), (after, rewired(inputs, (0, 17)))):
        sizes = np.abs(influence_on(each, snapshot, 0))
        means = [np.mean([sizes[k] for k in hops if hops[k] == ring]) for ring in range(6)]
        assert_allclose(series.y, means, rtol=1e-5)
    assert after.y[-1] > 3 * before.y[-1]
    assert "Adding 0 – 17 moves" in scene.readout


def test_the_responses_are_the_published_ones():
    (chart,) = fixed_filters(Settings(model="appnp", hops=100, teleport=0.2))
    gcn, sgc, appnp = chart.series
    inside = gcn.x < 1.9
    assert_allclose([gcn.y, sgc.y], [1 - gcn.x, (1 - gcn.x) ** 2])
    assert_allclose(appnp.y[inside], 0.2 / (1 - 0.8 * (1 - gcn.x[inside])), atol=1e-6)
    assert (appnp.name, appnp.style, sgc.style) == ("APPNP, K = 100", "line", "dashed")
    assert fixed_filters(Settings(model="gat")) == ()


@pytest.mark.parametrize(
    ("pair", "telling"),
    [
        ("Path and star", {"colours", "sum", "spectrum"}),
        ("Two painted cubes", {"colours", "sum", "mean"}),
        ("Hexagon and triangles", {"spectrum"}),
        ("Two molecules", {"spectrum"}),
    ],
)
@pytest.mark.parametrize("rounds", [1, 8])
def test_each_pair_is_told_apart_by_those_that_can(pair, telling, rounds):
    facts = telling_apart(PAIRS[pair], rounds).facts
    assert {name.removesuffix("_tells") for name in facts if facts[name] == "yes"} == telling


def test_the_hexagon_and_the_triangles_have_their_known_spectra():
    hexagon, triangles, _ = telling_apart(PAIRS["Hexagon and triangles"], 1).charts[-1].series
    assert_allclose(
        [hexagon.y, triangles.y], [[0, 0.5, 0.5, 1.5, 1.5, 2], [0, 0, *[1.5] * 4]], atol=1e-9
    )


@pytest.mark.filterwarnings("ignore:The hashes produced")
@given(graphs(6), graphs(6))
def test_colours_and_sums_tell_apart_what_networkx_s_hash_does(one, other):
    pair = [graph_of(each.pairs.tolist(), 6) for each in (one, other)]
    hashes = {
        nx.weisfeiler_lehman_graph_hash(nx.Graph(each.adjacency), iterations=3) for each in pair
    }
    facts = telling_apart(pair, 3).facts
    assert facts["colours_tells"] == facts["sum_tells"] == ("yes" if len(hashes) == 2 else "no")


@pytest.mark.parametrize(
    ("name", "choices", "start"),
    [
        ("karate", {}, r"\text{identity }X_{\,34 \times 34}"),
        ("karate", {"inputs": "degree"}, r"\text{degree }X_{\,34 \times 18}"),
        ("karate", {"inputs": "degree", "model": "mlp"}, r"\text{constant }X_{\,34 \times 1}"),
        ("karate", {"model": "label-propagation"}, r"\text{labels }Y_{\,34 \times 4}"),
        (
            "homophily",
            {"inputs": "eigenvectors"},
            r"\text{features, eigenvectors }X_{\,500 \times 8}",
        ),
    ],
)
def test_the_pipeline_says_what_the_nodes_start_from(name, choices, start):
    run, _, inputs = trained(name, epochs=1, **choices)
    assert pipeline(run, inputs.graph, inputs.features.shape[1])[0].startswith(start)


def test_a_pair_that_needs_another_round_is_not_said_to_be_beyond_message_passing():
    assert "it takes more rounds" in telling_apart(PAIRS["Path and star"], 0).readout
    assert "never differ" in telling_apart(PAIRS["Two molecules"], 0).readout


def test_weight_matrices_that_find_no_room_are_counted():
    run, snapshot, inputs = trained(model="chebyshev", order=8, epochs=1)
    scene = node_arithmetic(run, snapshot, inputs, 11, 2, 0)
    in_table = {row[0].partition(", ")[2] for row in scene.tables[0].rows} - {""}
    _, *thetas, _ = scene.heatmaps
    assert len(in_table) > len(thetas) == 3
    assert thetas[-1].note == f"and {len(in_table) - 3} more"
