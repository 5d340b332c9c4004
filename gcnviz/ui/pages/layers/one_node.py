"""Explaining the selected node: its arithmetic, its nearest, its influences, and what if."""

from gcnviz.analysis.stencil import neighbours
from gcnviz.errors import UserError
from gcnviz.figures.layers import node_context
from gcnviz.figures.layers.node_arithmetic import UNITS_IN_TABLE, node_arithmetic
from gcnviz.ui.components.controls import choice_from_data
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import Pointer
from gcnviz.ui.pages.layers.inspected_run import InspectedRun
from gcnviz.ui.session.state import set_widget

_MOST_EDGES_LISTED = 200


def arithmetic(inspected: InspectedRun) -> None:
    lead(
        rf"H' = \sigma({inspected.run.settings.model_record.formula})",
        "One node's row of it, term by term. Click a node, or a row of the table.",
        help="Node u sends hᵤΘ, times a coefficient c: for the GCN, 1/√((dᵤ + 1)(dᵥ + 1)). "
        "The largest terms are listed, and the rest are gathered in one row.",
    )
    layer, first = inspected.choose_units(UNITS_IN_TABLE, -1)
    inputs = inspected.scenes.inputs
    inspected.explain(lambda run, at, node: node_arithmetic(run, at, inputs, node, layer, first))


def nearest(inspected: InspectedRun) -> None:
    lead(
        r"\|h_u - h_v\|",
        "Is a node near its neighbours, or near nodes that it has never met? Click one.",
    )
    graph, scenes = inspected.graph, inspected.scenes
    inspected.explain(
        lambda run, at, node: node_context.nearest_nodes(run, at, graph, scenes, node)
    )


def influence(inspected: InspectedRun) -> None:
    lead(
        r"x_u^\top\, \partial y_v / \partial x_u",
        "Whose features does this node's answer rest on? Click a node.",
        help="Gradient × input. y is the predicted class's logit less the mean logit; for "
        "regression, the first target; for a task on edges, half the embedding's squared length.",
    )
    inputs = inspected.scenes.inputs
    inspected.explain(lambda run, at, node: node_context.influence(run, at, inputs, node))


def what_if(inspected: InspectedRun) -> None:
    lead(
        r"f_\Theta(A - uv) - f_\Theta(A)",
        "Click a node and then a neighbour to remove their edge. The weights stay as trained.",
    )
    graph, inputs, node = inspected.graph, inspected.scenes.inputs, inspected.focus()
    if not graph.ties.edge_count:
        raise UserError("This graph has no edge to remove; connect some nodes on the Graph page.")
    node = node if graph.degrees[node] else int(graph.degrees.argmax())
    others = {graph.names[k]: int(k) for k in neighbours(graph, node)[:_MOST_EDGES_LISTED]}
    key = f"cut from {node} in {graph.structure_key}"
    with inspected.controls:
        edge = (
            node,
            others[
                choice_from_data("Remove its edge to", others, id="Remove its edge to", key=key)
            ],
        )

    def pick(names: list[str]) -> None:
        if names[0] in others:
            set_widget(key, names[0])
        else:
            inspected.viewpoint.selection = names[:1]

    inspected.show(lambda run, at: node_context.without_edge(run, at, inputs, edge), Pointer(pick))
