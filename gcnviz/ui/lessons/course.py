"""Where one visitor is in the lessons. It does not depend on Streamlit's state."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gcnviz.ui.lessons.files import Lesson, Step, page_of, query_of
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import PendingControls
from gcnviz.ui.session.presentation import Presentation
from gcnviz.ui.session.workspace import Workspace

PARAMETERS = ("lesson", "step", "lang", "projector")


@dataclass
class Course:
    """The lessons, and a visitor's place in them.

    Attributes:
        pending: what the last link or step has left for the page to apply.
        name, number: the open lesson, if any, and its step, from 1.
        is_revealed: whether what to notice is shown.
        destination: a page that has yet to be switched to.
        is_newcomer: whether to offer the first lesson.
        finished: the lessons that were taken to their end.
    """

    lessons: Mapping[str, Lesson]
    workspace: Workspace
    pending: PendingControls = field(default_factory=PendingControls)
    is_projecting: bool = False
    language: str = "en"
    name: str = ""
    number: int = 1
    is_revealed: bool = False
    destination: str = ""
    is_newcomer: bool = True
    finished: set[str] = field(default_factory=set)

    @property
    def step(self) -> Step:
        return self.lessons[self.name].steps[self.number - 1]

    @property
    def page(self) -> str:
        """The page that the card speaks of."""
        return page_of((self.is_revealed and self.step.answer_link) or self.step.link)

    @property
    def presentation(self) -> Presentation:
        has_card = bool(self.name)
        return Presentation(self.is_projecting, has_card, has_card and not self.is_revealed)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(code for each in self.lessons.values() for code in each.title))

    def go(self, name: str, number: int = 1) -> None:
        """Open a step, and set the app up as it says."""
        self.name, self.number, self.is_revealed, self.is_newcomer = name, number, False, False
        self._set_up(self.step.link)
        if not self.step.play:
            self.workspace.runs.forget()
        self.pending.starts_playing = self.step.play

    def reveal(self) -> None:
        if self.step.answer_link:
            self._set_up(self.step.answer_link)
        self.is_revealed, self.pending.starts_playing = True, self.step.answer_plays

    def finish(self) -> None:
        self.finished.add(self.name)
        self.name, self.destination = "", "lessons"

    def leave(self) -> None:
        self.name = ""

    def link(self) -> dict[str, str]:
        place = {"lesson": self.name, "step": str(self.number)} if self.name else {}
        language = {"lang": self.language} if self.language != "en" else {}
        return place | language | ({"projector": "yes"} if self.is_projecting else {})

    def follow(self, query: Mapping[str, str]) -> None:
        """A link with only a lesson and a step sets that step up. Any other has its own state."""
        rest, refusals = _without_place(query), []
        name, number, language = (
            query.get("lesson", ""),
            query.get("step", "1"),
            query.get("lang", "en"),
        )
        self.is_newcomer = not query
        self.is_projecting = query.get("projector", "no").lower() not in ("no", "false", "0")
        if language in self.languages:
            self.language = language
        else:
            refusals.append(f"No lesson is in the language {language!r}.")
        steps = self.lessons[name].steps if name in self.lessons else []
        if name and number in [str(k + 1) for k in range(len(steps))]:
            self.name, self.number = name, int(number)
        elif name:
            refusals.append(f"There is no step {number} of a lesson {name!r}.")
        if self.name and not rest:
            self.go(self.name, self.number)
        else:
            self.pending = links.follow(self.workspace, rest)
        self.pending.refusals[:0] = refusals

    def _set_up(self, link: str) -> None:
        self.pending = links.follow(self.workspace, _without_place(query_of(link)))
        self.destination = page_of(link)


def _without_place(query: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in query.items() if key not in PARAMETERS}
