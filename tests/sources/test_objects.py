"""Graphs and tables that a program holds in memory."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.utils import from_networkx

import gcnviz
from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of
from tests.examples import named_edges


def path_data(**attributes):
    return Data(edge_index=torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]]), num_nodes=3, **attributes)


@pytest.mark.parametrize("name", ["edge_weight", "weight", "edge_attr"])
@pytest.mark.parametrize("shape", [(4,), (4, 1)])
def test_weights_are_read_under_any_of_their_names(name, shape):
    graph = gcnviz.load(path_data(**{name: torch.tensor([2, 2, 0.5, 0.5]).reshape(shape)}))
    assert named_edges(graph) == {("0", "1"): 2, ("1", "2"): 0.5}


@pytest.mark.parametrize(
    "kinds", [torch.tensor([0, 0, 1, 1]), torch.tensor([0.0, 0, 1, 1]), torch.eye(4)]
)
def test_kinds_of_edge_are_no_weights_and_a_note_says_so(kinds):
    graph = gcnviz.load(path_data(edge_attr=kinds))
    assert (graph.weights.tolist(), graph.notes) == ([1, 1], ("Attributes not used: 'edge_attr'.",))


def test_from_networkx_gives_what_the_networkx_graph_does():
    club = nx.karate_club_graph()
    nx.set_node_attributes(club, {k: k / 3 for k in club}, "age")
    direct, converted = gcnviz.load(club), gcnviz.load(from_networkx(club))
    assert named_edges(converted) == named_edges(direct)
    assert (converted.target, converted.feature_columns) == ("club", ("age",))
    assert converted.nodes["club"].tolist() == direct.nodes["club"].tolist()


def test_y_is_the_target_and_x_the_only_input_whatever_else_the_nodes_have():
    graph = gcnviz.load(
        path_data(
            x=torch.eye(3), y=torch.tensor([1, 0, 1]), group=["a", "a", "b"], age=torch.rand(3)
        )
    )
    assert (graph.target, graph.feature_columns, {*graph.nodes}) == ("y", (), {"y", "group", "age"})


@pytest.mark.parametrize(
    ("y", "codes"),
    [
        ([1.0, 0.0, 1.0], [1, 0, 1]),
        ([[1.0], [np.nan], [0.0]], [1, -1, 0]),
        ([1.0, -1.0, 0.0], [1, -1, 0]),
        ([[0.0, 1], [-1, -1], [1, 0]], [1, -1, 0]),
        ([True, False, True], [1, 0, 1]),
        ([1, -1, 1], [1, 0, 1]),
        ([2, -1, 0], [2, -1, 0]),
        ([[0.0, 0, 1], [0, 0, 0], [1, 0, 0]], [2, -1, 0]),
    ],
)
def test_classes_are_read_in_any_of_their_forms(y, codes):
    graph = gcnviz.load(path_data(y=torch.tensor(y)))
    assert classes_of(graph.nodes, graph.target).codes.tolist() == codes


def test_other_attributes_cost_neither_the_graph_nor_its_masks():
    others = {
        "split": torch.tensor([0, 1, 2]),
        "emb": torch.ones(3, 2),
        "h": torch.ones(3).bfloat16(),
    }
    masks = {"train_mask": torch.tensor([1, 1, 0]) > 0, "test_mask": torch.tensor([0, 0, 1]) > 0}
    graph = gcnviz.load(path_data(**others, **masks))
    assert graph.nodes[graph.splits[0]].tolist() == ["train", "train", "test"]
    graph = gcnviz.load(path_data(**others))
    assert (graph.splits, "so it is not followed" in graph.notes[-1]) == ((), True)


def test_a_short_y_is_refused_and_a_graphs_own_label_is_noted():
    with pytest.raises(UserError, match="y has 2 entries for 3 nodes"):
        gcnviz.load(path_data(y=torch.tensor([0, 1])))
    assert gcnviz.load(path_data(y=torch.tensor([1]))).notes == ("Attributes not used: 'y'.",)


def test_a_batch_is_a_set_of_graphs():
    members = [from_networkx(nx.path_graph(size)) for size in (2, 4, 3)]
    for member, label in zip(members, (1, 0, 1), strict=True):
        member.x, member.y = torch.ones(member.num_nodes, 2), torch.tensor([label])
    graphs = gcnviz.load(Batch.from_data_list(members))
    assert [(graphs.member(k).node_count, graphs.member(k).edge_count) for k in range(3)] == [
        (2, 1),
        (4, 3),
        (3, 2),
    ]
    assert classes_of(graphs.table, graphs.target).codes.tolist() == [1, 0, 1]


@pytest.mark.parametrize("index", [None, [0, 1, 2], pd.Index([0, 1, 2], name="person")])
@pytest.mark.parametrize("values", [["a", "b", "a"], [0.5, 2, 7], [2, 0, 1]])
def test_a_table_of_one_column_keeps_its_title(index, values):
    graph = gcnviz.load(nx.path_graph(3), nodes=pd.DataFrame({"team": values}, index))
    assert graph.nodes.to_dict("list") == {"team": values}
