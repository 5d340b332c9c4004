"""Lessons: where do I start?"""

import math

import streamlit as st

from gcnviz.ui.components.text import plain
from gcnviz.ui.lessons.card import word
from gcnviz.ui.lessons.files import in_language, page_of
from gcnviz.ui.session import state
from gcnviz.ui.session.state import widget_value
from gcnviz.ui.session.workspace import Workspace

_LANGUAGES = {"en": "English", "ko": "한국어"}
_ABOUT = {
    "en": "Each step sets the real app up and asks you to try one thing. Every control stays live.",
    "ko": "각 단계는 실제 앱을 설정한 뒤 한 가지를 해 보게 합니다. 컨트롤은 그대로 쓸 수 있습니다.",
}


def render(_: Workspace) -> None:
    course = state.course()

    def translate() -> None:
        course.language = widget_value("language")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":gray[{in_language(_ABOUT, course.language)}]", width="stretch")
        st.segmented_control(
            "Language",
            course.languages,
            default=course.language,
            required=True,
            format_func=lambda code: _LANGUAGES.get(code, plain(code)),
            key="language",
            on_change=translate,
            label_visibility="collapsed",
        )
    lessons = list(course.lessons.items())
    half = math.ceil(len(lessons) / 2)
    for column, part in zip(st.columns(2), (lessons[:half], lessons[half:]), strict=True):
        for name, lesson in part:
            title = plain(in_language(lesson.title, course.language))
            pages = " · ".join(dict.fromkeys(page_of(s.link).capitalize() for s in lesson.steps))
            icon = "check" if name in course.finished else "play_circle"
            with column.container(border=True):
                st.button(
                    f"**{title}**",
                    f"start {name}",
                    on_click=course.go,
                    args=(name,),
                    type="tertiary",
                    icon=f":material/{icon}:",
                )
                st.caption(f"{len(lesson.steps)} {word('steps', course)} &ensp; {pages}")
