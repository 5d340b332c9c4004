"""Why a graph got its answer: which nodes drove it, and the answer without a node or an edge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from gcnviz.analysis.demonstrations.stencil import neighbours
from gcnviz.analysis.layers.members import (
    SetInputs,
    batch_of,
    explained,
    planted_in,
    recovery,
    without,
)
from gcnviz.figures import palette
from gcnviz.figures.numbers import fixed, shortened
from gcnviz.figures.pooling.member import Member, answer_in_words
from gcnviz.figures.scene import ByValue, Drawing, Lines, Marks, Panel, Scene, Table
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.nn.batch import Batch
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.wording import counted

_STRONGEST, _MOST_EDGES = 5, 4


@dataclass(frozen=True, eq=False)
class _Case:
    """The graph as it is, or with something taken away, and what the network makes of it."""

    title: str
    graph: Graph
    output: Floats
    influence: Floats


def why_a_graph(
    inputs: SetInputs, run: Run, snapshot: Snapshot, member: Member, selected: Sequence[str]
) -> Scene:
    """What is taken away is the selected node, or else the most influential, and its edges."""
    graph, problem = member.graph, run.problem
    answer = int(snapshot.output[member.number].argmax())

    def case(title: str, own: Graph, batch: Batch) -> _Case:
        (output,), influence = explained(inputs, snapshot, batch, answer)
        if problem.targets is not None:
            mean, spread = problem.target_scales
            output, influence = mean + spread * output, spread[0] * influence
        return _Case(title, own, output, influence)

    def lacking(*ends: int) -> _Case:
        what = " – ".join(_name(graph, end) for end in ends)
        title = f"Without {'node' if len(ends) == 1 else 'edge'} {what}"
        return case(title, *without(inputs, member.number, graph, *ends))

    whole = case("As it is", graph, batch_of(inputs, member.number))
    node = int(np.abs(whole.influence).argmax())
    if selected and selected[0] in graph.nodes.index:
        node = graph.nodes.index.get_loc(selected[0])
    around = sorted(map(int, neighbours(graph, node)), key=lambda k: -abs(whole.influence[k]))
    no_node = [lacking(node)] if graph.node_count > 1 else []
    no_edge = {other: lacking(node, other) for other in around[:_MOST_EDGES]}

    limit = float(np.abs(whole.influence).max())
    planted = np.flatnonzero(planted_in(graph))
    first = replace(
        _panel(whole, problem, limit),
        title=f"Influence in graph {member.number}",
        rings=Marks("planted", planted) if len(planted) else None,
    )
    panels = [first, *(_panel(each, problem, limit) for each in no_node)]
    if no_edge:
        other = max(no_edge, key=lambda k: np.abs(no_edge[k].output - whole.output).max())
        cut = Lines("the removed edge", np.array([[node, other]]), palette.THIRD, is_dashed=True)
        panels.append(replace(_panel(no_edge[other], problem, limit), lines=(cut,)))
    said, facts = _against_the_truth(inputs, run, snapshot)
    raised = (
        "the prediction" if problem.targets is not None else f"“{problem.classes.names[answer]}”"
    )
    footnote = f"The truth is {member.truth(problem)}. Red raises {raised}."
    if len(around) > _MOST_EDGES:
        footnote += f" {_MOST_EDGES} of the node's {len(around):,} edges are tried."
    return Scene(
        tuple(panels),
        columns=len(panels),
        tables=(_strongest(whole), _answers([whole, *no_node, *no_edge.values()], problem)),
        readout=said,
        footnote=footnote,
        epoch=snapshot.epoch,
        facts={"epoch": f"{snapshot.epoch:,}"} | facts,
    )


def _name(graph: Graph, node: int) -> str:
    symbols = Drawing.of(graph).labels
    return f"{graph.names[node]} ({symbols[node]})" if symbols else graph.names[node]


def _panel(case: _Case, problem: Problem, limit: float) -> Panel:
    paint = ByValue.of("influence", case.influence, limit)
    note = f"predicts {answer_in_words(problem, case.output)}"
    return Panel(case.title, Drawing.of(case.graph), paint, note)


def _strongest(case: _Case) -> Table:
    sizes = np.abs(case.influence)
    listed, shares = np.argsort(-sizes, kind="stable")[:_STRONGEST], sizes / (sizes.sum() or 1)
    rows = tuple(
        (_name(case.graph, k), fixed(case.influence[k]), f"{shares[k]:.0%}") for k in listed
    )
    nodes = tuple(case.graph.names[k] for k in listed)
    return Table(("Most influence", "Effect", "Share"), rows, nodes)


def _answers(cases: Sequence[_Case], problem: Problem) -> Table:
    if problem.targets is not None:
        header = ("Graph", shortened(problem.targets.columns[0]))
        return Table(header, tuple((each.title, fixed(each.output[0])) for each in cases))
    names, first = [shortened(name) for name in problem.classes.names], cases[0].output.argmax()
    rows = tuple(
        (each.title, names[each.output.argmax()], f"{softmax(each.output)[first]:.1%}")
        for each in cases
    )
    return Table(("Graph", "Answer", f"p({names[first]})"), rows)


def _against_the_truth(
    inputs: SetInputs, run: Run, snapshot: Snapshot
) -> tuple[str, dict[str, str]]:
    found = recovery(inputs, snapshot, run.problem.split.test)
    if found is None:
        return "", {}
    own, chance = f"{found.by_influence:.2f}", f"{found.at_random:.2f}"
    said = (
        f"Influence finds the planted nodes of {counted(found.graphs, 'test graph')} with an AUC "
        f"of {own}. A random ranking has {chance}."
    )
    if not snapshot.epoch:
        said = f"The network is untrained, so this is only the graphs' shape at work. {said}"
    return said, {"planted_auc": own, "random_auc": chance}
