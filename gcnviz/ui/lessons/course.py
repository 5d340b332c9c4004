"""Where one visitor is in the lessons. It does not depend on Streamlit's state."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gcnviz.ui.lessons.files import own_graph
from gcnviz.ui.lessons.fit import Picture, differences, is_on_the_graph
from gcnviz.ui.lessons.format import Lesson, Step, page_of, query_of
from gcnviz.ui.lessons.marking import Mark
from gcnviz.ui.lessons.progress import Progress
from gcnviz.ui.navigation import OF_A_LESSON, migrated
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import PendingControls
from gcnviz.ui.session.presentation import Presentation
from gcnviz.ui.session.workspace import Workspace

_ALWAYS_FREE = ("Speed", "Projection", "also", "places")
"""These change how a picture looks, and not what is true of it."""


@dataclass
class Course:
    """The lessons, and a visitor's place in them.

    Attributes:
        pending: what the last link or step has left for the page to apply.
        name, number: the open lesson, if any, and its step, from 1.
        is_revealed: whether what to notice is shown.
        mark: that of the last answer to this step.
        destination: a page that has yet to be switched to.
        is_newcomer: whether to offer the first lesson.
        student: the name that goes on the sheet of answers.
    """

    lessons: Mapping[str, Lesson]
    workspace: Workspace
    pending: PendingControls = field(default_factory=PendingControls)
    is_projecting: bool = False
    language: str = "en"
    name: str = ""
    number: int = 1
    is_revealed: bool = False
    mark: Mark | None = None
    destination: str = ""
    is_newcomer: bool = True
    student: str = ""
    _shown: Picture | None = None

    def __post_init__(self) -> None:
        self.progress = Progress(self.lessons)

    @property
    def step(self) -> Step:
        return self.lessons[self.name].steps[self.number - 1]

    @property
    def presentation(self) -> Presentation:
        if not self.name:
            return Presentation(self.is_projecting)
        step, is_asking = self.step, not self.is_revealed
        hidden = [*step.hide, *(step.hide_until_answer if is_asking else [])]
        return Presentation(self.is_projecting, True, is_asking, hidden, step.named_controls)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(code for each in self.lessons.values() for code in each.title))

    @property
    def is_on_its_view(self) -> bool:
        """Whether the page, the view and the graph are those that the card speaks of."""
        _, link = _today(self._links[0])
        is_on_graph = is_on_the_graph(self.workspace.document, link, own_graph(self.step))
        is_on_view = self._changed.isdisjoint(("page", "View"))
        return is_on_view and (is_on_graph or "graph" in self._free)

    @property
    def has_strayed(self) -> bool:
        """Whether the picture differs from the step's in more than it says `may_vary`."""
        return self.step.may_vary is not None and bool(self._changed - self._free)

    @property
    def _links(self) -> list[str]:
        """Those that the picture may follow. A student may well get to the answer's by hand."""
        answered = self.step.answer_link or self.step.link
        return [answered] if self.is_revealed else [self.step.link, answered]

    @property
    def _changed(self) -> set[str]:
        if self._shown is None:
            return set()
        own, shown = own_graph(self.step), self._shown
        found = [differences(self.workspace, shown, *_today(link), own) for link in self._links]
        # An answer on another page says nothing about the controls of this one.
        on_this_page = [each for each in found if "page" not in each]
        return set.intersection(*on_this_page) if on_this_page else {"page"}

    @property
    def _free(self) -> set[str]:
        selection = () if "node" in query_of(self.step.link) else ("node",)
        return {*(self.step.may_vary or ()), *_ALWAYS_FREE, *selection}

    def go(self, name: str, number: int = 1) -> None:
        """Open a step, and set the app up as it says."""
        self.name, self.number, self.is_revealed, self.is_newcomer = name, number, False, False
        self.mark = None
        self._set_up(*_today(self.step.link))
        if not self.step.play:
            self.workspace.runs.set_aside()
        self.pending.starts_playing = self.step.play

    def answer(self, mark: Mark, question: str = "") -> None:
        """`question` is as the student read it, with the view's numbers."""
        self.mark = mark
        self.progress.note_answer(self.name, self.number, mark, question)
        if mark.is_right:
            self.reveal()

    def reveal(self) -> None:
        """Show the answer, over a picture that it is true of."""
        step = self.step
        if step.answer_link or self.has_strayed:
            page, query = _today(step.answer_link or step.link)
            self._set_up(page, self._with_what_may_stay(query))
        self.is_revealed, self.pending.starts_playing = True, step.answer_plays
        self.progress.note_reveal(self.name, self.number)

    def _with_what_may_stay(self, query: Mapping[str, str]) -> dict[str, str]:
        """What may vary is as the student has it, unless the answer's link changes it."""
        if self.step.may_vary is None or self._shown is None or not self.is_on_its_view:
            return dict(query)
        (_, asked), shown = _today(self.step.link), {**self._shown.set_up, **self._shown.view}
        staying = {name for name in self._free if asked.get(name) == query.get(name)}
        theirs = {name: value for name, value in shown.items() if name in staying}
        return {name: value for name, value in query.items() if name not in staying} | theirs

    def see(self, picture: Picture) -> None:
        """Note what the page has come to show. An answer that does not fit it is taken back."""
        self._shown = picture
        if self.name and self.is_revealed and self.has_strayed:
            self.is_revealed, self.mark = False, None

    def finish(self) -> None:
        self.leave()
        self.destination = "lessons"

    def leave(self) -> None:
        self.name = ""
        self.workspace.runs.take_back()

    def start_on(self, page: str, controls: Mapping[str, str]) -> None:
        """Go to another page, set some of its controls, and start what it shows."""
        self.destination = page
        self.pending = PendingControls(dict(controls), starts_playing=True)

    def link(self) -> dict[str, str]:
        place = {"lesson": self.name, "step": str(self.number)} if self.name else {}
        if self.name and self.is_revealed:
            place["answer"] = "yes"
        language = {"lang": self.language} if self.language != "en" else {}
        return place | language | ({"projector": "yes"} if self.is_projecting else {})

    def settings_on_own_graph(self) -> dict[str, str]:
        """A link names no file, but with its step it stands for the lesson's own."""
        own, document = own_graph(self.step) if self.name else None, self.workspace.document
        if own is None or document.source is not own.source:
            return {}
        choices = document.choices_for(self.workspace.settings)
        return {name: value for name, value in choices.items() if name not in ("target", "device")}

    def follow(self, page: str, query: Mapping[str, str]) -> None:
        """A link with only a lesson and a step sets that step up. Any other has its own state."""
        self.is_newcomer = self.is_newcomer and not query
        refusals, state = self.take_place(query), _without_place(query)
        if self.name and not state:
            is_answered = self.is_revealed
            self.go(self.name, self.number)
            if is_answered:
                self.reveal()
        else:
            if self.name and self.step.graph_file:  # The address leaves out a file's own names.
                asked = query_of(self._links[0])
                state = {name: asked[name] for name in ("node", "target") if name in asked} | state
            self._set_up(*migrated(page, state))
            self.pending.starts_playing = bool(self.name) and self._has_played
        self.pending.refusals[:0] = refusals

    @property
    def _has_played(self) -> bool:
        return self.is_revealed and (self.step.answer_plays or self.step.play)

    def take_place(self, query: Mapping[str, str]) -> list[str]:
        """Go to a link's lesson, language and projector, and return why any was refused."""
        name, number = query.get("lesson", ""), query.get("step", "1")
        language, refusals = query.get("lang", "en"), []
        self.is_projecting = _is_on(query, "projector")
        if language in self.languages:
            self.language = language
        else:
            refusals.append(f"No lesson is in the language {language!r}.")
        steps = self.lessons[name].steps if name in self.lessons else []
        if number in [str(k + 1) for k in range(len(steps))]:
            place = (name, int(number), _is_on(query, "answer"))
            if place != (self.name, self.number, self.is_revealed):
                self.mark = None
            self.name, self.number, self.is_revealed = place
            if self.is_revealed:
                self.progress.note_reveal(self.name, self.number)
        else:
            self.leave()
            if name:
                refusals.append(f"There is no step {number} of a lesson {name!r}.")
        return refusals

    def _set_up(self, page: str, query: Mapping[str, str]) -> None:
        own = own_graph(self.step) if self.name else None
        if own and not ("graph" in query or "drawing" in query):
            if self.workspace.document.source is not own.source:
                self.workspace.open_document(own)
            self.workspace.use(own.defaults)
        self.destination, self._shown = page, None
        self.pending = links.follow(self.workspace, query)


def _today(link: str) -> tuple[str, dict[str, str]]:
    return migrated(page_of(link), _without_place(query_of(link)))


def _is_on(query: Mapping[str, str], name: str) -> bool:
    return query.get(name, "no").lower() not in ("no", "false", "0")


def _without_place(query: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in query.items() if key not in (*OF_A_LESSON, "token")}
