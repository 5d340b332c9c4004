"""The card above the page, with one step of a lesson."""

import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gcnviz.graphs.graph import Graph
from gcnviz.ui.components.text import plain
from gcnviz.ui.lessons import marking
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.format import PLACEHOLDER, as_number, in_language
from gcnviz.ui.manual.glossary import explained
from gcnviz.ui.session.state import screen, set_widget, shown_facts, widget_value

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def word(name: str, course: Course) -> str:
    return str(in_language(_WORDS[name], course.language))


class Card:
    """Laid out before the page, which puts controls in it, and filled after, with its numbers."""

    def __init__(self, course: Course, place: DeltaGenerator) -> None:
        self._course, card = course, place.container(border=True, key="lesson")
        shown_facts().add(lambda: _counts(course.workspace.graph))
        self._heading = card.container(horizontal=True, vertical_alignment="center", gap="small")
        row = card.container(horizontal=True, vertical_alignment="center", key="card-row")
        self._texts = row.container(key="texts")
        screen().in_card = row.container(
            horizontal=True, vertical_alignment="bottom", width="content", key="controls"
        )
        self._question = row.container(
            horizontal=True, vertical_alignment="bottom", width="content", key="question"
        )

    def fill(self) -> None:
        course = self._course
        with self._heading:
            _heading(course)
        with self._texts:
            _with_numbers(course, _texts(course))
        if course.step.is_checked and not course.is_revealed:
            with self._question:
                _question(course)


def _heading(course: Course) -> None:
    lesson, name, number = course.lessons[course.name], course.name, course.number
    title = plain(in_language(lesson.title, course.language))
    tick = " :green[:material/check:]" if course.progress.of(name, number).is_right else ""
    st.markdown(f"**{title}** &ensp; :gray[{number} / {len(lesson.steps)}]{tick}", width="stretch")
    st.button(word("leave", course), type="tertiary", on_click=course.leave)
    st.button(word("again", course), type="tertiary", on_click=course.go, args=(name, number))
    earlier = partial(course.go, name, number - 1)
    st.button(word("back", course), "back", on_click=earlier, disabled=number == 1)
    label, move = _onward(course)
    kind = "secondary" if label == "give_up" else "primary"
    st.button(word(label, course), "next", on_click=move, type=kind)  # type: ignore[arg-type]


def _onward(course: Course) -> tuple[str, Callable[[], None]]:
    if not course.is_revealed:
        return "give_up" if course.step.is_checked else "reveal", course.reveal
    if course.number < len(course.lessons[course.name].steps):
        return "next", partial(course.go, course.name, course.number + 1)
    return "finish", course.finish


def _texts(course: Course) -> list[str]:
    step, mark, language = course.step, course.mark, course.language
    texts = [explained(in_language(step.ask, language))]
    if course.is_revealed:
        opening = ":material/lightbulb:"
        if mark and mark.is_right:
            met = f" ({plain(mark.answer)})" if step.goal else ""
            opening = f":green[:material/check_circle: **{word('right', course)}**{met}]"
        elif step.choices:
            opening += f" **{in_language(step.choices, language)[step.right_choice - 1]}.**"
        # In large type, the question and the answer together would hide the picture.
        texts = [] if course.is_projecting else texts
        texts.append(f"{opening} {explained(in_language(step.notice, language))}")
    elif mark and not course.has_strayed:
        hint = in_language(step.hint, language) if step.hint else word("try_again", course)
        # A hint may quote the view as it is now, which the last try's numbers would contradict.
        tried = "" if step.goal and step.hint else f" ({plain(mark.answer)})"
        verdict = f"**{word('wrong', course)}**{tried}"
        texts.append(f":orange[:material/error: {verdict}] {explained(hint)}")
    return texts


def _with_numbers(course: Course, texts: list[str]) -> None:
    """Each number is a link to its source, from which quotes.js keeps it up to date."""
    quoted = {name for text in texts for name in PLACEHOLDER.findall(text)}
    facts = shown_facts().read() if quoted else {}

    def fill(found: re.Match[str]) -> str:
        return f"[{plain(facts.get(found[1], '…'))}]({shown_facts().address}#{found[1]})"

    lines = [PLACEHOLDER.sub(fill, text) for text in texts]
    if not course.is_on_its_view or quoted - facts.keys():
        lines.append(f":gray[{word('elsewhere', course)}]")
    elif course.has_strayed:
        lines.append(f":gray[{word('strayed', course)}]")
    st.markdown("  \n".join(line.strip() for line in lines))


def _question(course: Course) -> None:
    step, key = course.step, f"answer to {course.name} {course.number} in {course.language}"
    label, check = word("your_answer", course), word("check", course)

    def hand_in(mark: marking.Mark) -> None:
        facts, question = shown_facts().read(), in_language(step.ask, course.language)
        course.answer(mark, PLACEHOLDER.sub(lambda found: facts.get(found[1], "…"), question))

    def choose() -> None:
        if place := widget_value(key):
            set_widget(key, None)
            hand_in(marking.of_choice(step, place, course.language))

    def check_number() -> None:
        typed = widget_value(key) or ""
        if as_number(typed) is None:
            course.workspace.notices.problem = word("no_number", course)
        elif mark := marking.of_number(step, typed, shown_facts().read()):
            hand_in(mark)

    def check_goal() -> None:
        if mark := marking.of_goal(step, shown_facts().read()):
            hand_in(mark)

    # The view's numbers count only while it is the step's own.
    is_off = not course.is_on_its_view or course.has_strayed
    if step.choices:
        options = dict(enumerate(in_language(step.choices, course.language), 1))
        st.pills(
            label,
            options,
            format_func=options.__getitem__,
            key=key,
            on_change=choose,
            label_visibility="collapsed",
        )
    elif step.goal:
        st.button(check, "check", on_click=check_goal, type="primary", disabled=is_off)
    else:
        with (
            st.form(f"form of {key}", border=False, width="content"),
            st.container(horizontal=True),
        ):
            st.text_input(
                label,
                key=key,
                max_chars=30,
                placeholder=label,
                label_visibility="collapsed",
                width=170,
            )
            is_off = is_off and bool(step.numbers_checked)
            st.form_submit_button(check, on_click=check_number, type="primary", disabled=is_off)


def _counts(graph: Graph) -> dict[str, str]:
    degrees = np.diff(graph.adjacency.indptr) if graph.node_count else np.zeros(1, int)
    counts = {
        "nodes": graph.node_count,
        "edges": graph.edge_count,
        "components": len(graph.components),
        "min_degree": degrees.min(),
        "max_degree": degrees.max(),
    }
    return {name: f"{count:,}" for name, count in counts.items()}
