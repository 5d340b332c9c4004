"""The card above the page, with one step of a lesson."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from gcnviz.ui.components.text import plain
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.files import PLACEHOLDER, in_language
from gcnviz.ui.session.state import shown_facts

WORDS = {
    "back": {"en": "Back", "ko": "이전"},
    "again": {"en": "Set up again", "ko": "다시 설정"},
    "reveal": {"en": "What to notice", "ko": "해설 보기"},
    "next": {"en": "Next", "ko": "다음"},
    "finish": {"en": "Finish", "ko": "마치기"},
    "leave": {"en": "Leave", "ko": "나가기"},
    "steps": {"en": "steps", "ko": "단계"},
    "elsewhere": {
        "en": "The view of this step is not on the screen; press “Set up again”.",
        "ko": "이 단계의 화면이 열려 있지 않습니다. “다시 설정”을 누르세요.",
    },
}


def word(name: str, course: Course) -> str:
    return in_language(WORDS[name], course.language)


def lesson_card(course: Course, page: str) -> None:
    lesson, step, number = course.lessons[course.name], course.step, course.number
    with st.container(border=True, key="lesson"):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            title = plain(in_language(lesson.title, course.language))
            st.markdown(
                f"**{title}** &ensp; :gray[{number} / {len(lesson.steps)}]", width="stretch"
            )
            st.button(word("leave", course), type="tertiary", on_click=course.leave)
            st.button(
                word("again", course),
                type="tertiary",
                on_click=course.go,
                args=(course.name, number),
            )
            earlier = (course.name, number - 1)
            st.button(
                word("back", course), "back", on_click=course.go, args=earlier, disabled=number == 1
            )
            name, move = _onward(course)
            st.button(word(name, course), "next", on_click=move, type="primary")
        texts = [in_language(step.ask, course.language)]
        if course.is_revealed:
            texts.append(in_language(step.notice, course.language))
        # A slider in the stage, or a run, changes the picture without running the page.
        st.fragment(_texts, run_every=1 if any(map(PLACEHOLDER.search, texts)) else None)(
            course, texts, is_elsewhere=page != course.page
        )


def _onward(course: Course) -> tuple[str, Callable[[], None]]:
    """A click that coincides with a refresh of the texts can arrive twice, and must move once."""
    if not course.is_revealed:
        return "reveal", course.reveal
    if course.number < len(course.lessons[course.name].steps):
        return "next", partial(course.go, course.name, course.number + 1)
    return "finish", course.finish


def _texts(course: Course, texts: list[str], *, is_elsewhere: bool) -> None:
    quoted = {name for text in texts for name in PLACEHOLDER.findall(text)}
    facts = _graph_facts(course) | shown_facts().read() if quoted else {}

    def fill(found: re.Match[str]) -> str:
        return f":primary[**{plain(facts[found[1]])}**]" if found[1] in facts else "…"

    ask, *notice = (PLACEHOLDER.sub(fill, text) for text in texts)
    lines = [f":material/lightbulb: {text}" for text in notice]
    # In large type, the question and the answer together would hide the picture.
    if not (lines and course.is_projecting):
        lines.insert(0, ask)
    if is_elsewhere or quoted - facts.keys():
        lines.append(f":gray[{word('elsewhere', course)}]")
    st.markdown("  \n".join(line.strip() for line in lines))


def _graph_facts(course: Course) -> dict[str, str]:
    graph = course.workspace.graph
    degrees = np.diff(graph.adjacency.indptr) if graph.node_count else np.zeros(1, int)
    counts = {
        "nodes": graph.node_count,
        "edges": graph.edge_count,
        "components": len(graph.components),
        "min_degree": degrees.min(),
        "max_degree": degrees.max(),
    }
    return {name: f"{count:,}" for name, count in counts.items()}
