"""Lessons: where do I start?"""

import math
from functools import partial

import streamlit as st

from gcnviz.ui.components.controls import showing
from gcnviz.ui.components.text import plain
from gcnviz.ui.lessons.card import word
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.format import in_language, page_of
from gcnviz.ui.session import state
from gcnviz.ui.session.workspace import Workspace

_LANGUAGES = {"en": "English", "ko": "한국어"}


def render(_: Workspace) -> None:
    course = state.course()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(word("about", course), width="stretch")
        st.segmented_control(
            "Language",
            course.languages,
            default=course.language,
            required=True,
            format_func=lambda code: _LANGUAGES.get(code, plain(code)),
            label_visibility="collapsed",
            **showing(course.language, "language", partial(setattr, course, "language")),
        )
    names = list(course.lessons)
    half = math.ceil(len(names) / 2)
    for column, part in zip(st.columns(2), (names[:half], names[half:]), strict=True):
        for name in part:
            with column.container(border=True, gap=None, key=f"listed {name}"):
                _lesson(course, name)
    _hand_in(course)


def _lesson(course: Course, name: str) -> None:
    lesson = course.lessons[name]
    title = plain(in_language(lesson.title, course.language))
    icon = "check" if course.progress.is_done(name) else "play_circle"
    start = partial(course.go, name)
    st.button(
        f"**{title}**", f"start {name}", on_click=start, type="tertiary", icon=f":material/{icon}:"
    )
    pages = " · ".join(dict.fromkeys(page_of(step.link).capitalize() for step in lesson.steps))
    parts = [f"{len(lesson.steps)} {word('steps', course)}", pages]
    right, asked = course.progress.tally(name)
    if right:
        parts.append(f"{right} / {asked} {word('questions_right', course)}")
    elif asked:
        parts.append(f"{word('questions', course)}: {asked}")
    st.caption(" &ensp; ".join(parts))


def _hand_in(course: Course) -> None:
    progress, label = course.progress, word("name", course)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            label,
            course.student,
            placeholder=label,
            label_visibility="collapsed",
            width=260,
            **showing(course.student, "student", partial(setattr, course, "student")),
        )
        st.download_button(
            word("sheet", course),
            lambda: progress.sheet(course.student, course.language),
            "answers.csv",
            "text/csv",
            on_click="ignore",
            disabled=not progress.has_begun,
        )
        if progress.has_begun:
            with st.popover(word("clear", course), type="tertiary"):
                st.button(word("really_clear", course), on_click=progress.clear)
