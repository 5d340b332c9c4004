"""Message passing by hand: small whole numbers, and one round at a click."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from gcnviz.analysis.demonstrations.message_passing import Passing, Rule
from gcnviz.errors import UserError
from gcnviz.figures.message_passing import round_picture
from gcnviz.graphs.graph import Graph
from gcnviz.settings.option import Option
from gcnviz.sources.source import Source
from gcnviz.ui.components.controls import button, linked, one_of, tabs, toggle
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.messages import RoundEvent, RoundMessage
from gcnviz.ui.components.mount import mount
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.state import presentation, remembered, shown_facts
from gcnviz.ui.session.workspace import Workspace

_FIRST_NUMBERS = (3, 1, 4, 2, 5, 9, 6, 0, 8, 7)
_NUMBER, _ROUND = Option("A node's number", 0, -99, 99), Option("Round", 0, 0, 10)
_RULES = {
    Rule.SUM: (r"\textstyle\sum_{SENDERS} x_u", "adds up"),
    Rule.MEAN: (r"\mathrm{mean}_{SENDERS}\, x_u", "averages"),
    Rule.MAX: (r"\max_{SENDERS} x_u", "keeps the largest of"),
    Rule.GCN: (
        r"\textstyle\sum_{SENDERS} x_u / \sqrt{(d_u + 1)(d_v + 1)}",
        "blends, by degree,",
    ),
}


@dataclass
class _Board:
    """What the student has set. `node` is their choice in the small graph, while it stands in."""

    numbers: list[int] = field(default_factory=lambda: list(_FIRST_NUMBERS))
    round: int = 0
    node: str = ""


def render(workspace: Workspace) -> None:
    graph, board = workspace.graph, remembered("message passing", _Board)
    stands_in = not 2 <= graph.node_count <= len(_FIRST_NUMBERS)
    if stands_in:
        graph = _small_graph()
        first = graph.names[0]
        board.node = linked(
            board.node or first,
            first,
            lambda name: one_of("A node", graph.names, name),
            id="Node of tiny",
        )
        focus = graph.names.index(board.node)
    else:
        focus = workspace.selected_node or 0
    _link(board, graph.node_count)

    story = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        _rounds(board)
        st.space("stretch")
        if not presentation().hides("Combine by"):
            st.markdown("Combine by", width="content")
        rule = tabs("Combine by", list(Rule), id="Combine by", key="rule")
        label, is_gcn = "Own number too", rule is Rule.GCN
        with_own = is_gcn or toggle(label, True, id="Own number too", key="own number")
    with story:
        formula, verb = _RULES[rule]
        whose = "its own and its neighbours'" if with_own else "its neighbours'"
        said = f"In each round of message passing, every node {verb} {whose} numbers."
        if stands_in:
            said += (
                f" This example stands in until your graph has 2 to {len(_FIRST_NUMBERS)} nodes."
            )
        elif (graph.ties.weights != 1).any() and not is_gcn:
            said += " Only the GCN's rule heeds the edges' weights."
        senders = r"u \in N(v) \cup \{v\}" if with_own else r"u \in N(v)"
        lead(rf"x_v \leftarrow {formula.replace('SENDERS', senders)}", said)

    start = np.array(board.numbers[: graph.node_count], dtype=float)
    passing = Passing.on(graph, rule, with_own=with_own)
    picture = round_picture(graph, passing, start, board.round, focus)
    shown_facts().add(lambda: picture.facts)

    def receive(event: RoundEvent) -> None:
        if len(event.numbers) == graph.node_count:
            with workspace.notices.attempt():
                board.numbers[: graph.node_count] = [_number(str(n)) for n in event.numbers]
        if event.node in graph.names and stands_in:
            board.node = event.node
        elif event.node in graph.names:
            workspace.viewpoint.selection = [event.node]

    shows_tree = not presentation().hides_panel("Computation tree")
    mount("rounds", "rounds", RoundMessage(picture, shows_tree), RoundEvent, receive)


def _rounds(board: _Board) -> None:
    def go_to(round: int) -> None:
        board.round = round

    now = board.round
    button(
        "Next round",
        key="round",
        on_click=go_to,
        args=(now + 1,),
        type="primary",
        icon=":material/play_arrow:",
        disabled=now == _ROUND.high,
        is_movable=False,
    )
    st.button("Undo a round", on_click=go_to, args=(now - 1,), disabled=not now)
    st.button("Start again", on_click=go_to, args=(0,), disabled=not now)
    st.markdown(f"Round **{now}**", width="content")


def _link(board: _Board, count: int) -> None:
    def parse(text: str) -> list[int]:
        if len(words := text.split()) != count:
            raise UserError(f"Numbers must be {count} whole numbers, with spaces between them.")
        return list(map(_number, words))

    def written(numbers: list[int]) -> str:
        return " ".join(map(str, numbers))

    usual = list(_FIRST_NUMBERS[:count])
    board.numbers[:count] = linked(board.numbers[:count], usual, parse, written, id="Numbers")
    board.round = linked(board.round, 0, lambda text: int(_ROUND.parse("Round", text)), id="Round")


def _number(text: str) -> int:
    return int(_NUMBER.parse(_NUMBER.label, text))


def _small_graph() -> Graph:
    graph = Document.of(Source("tiny"), None).data
    assert isinstance(graph, Graph)
    return graph
